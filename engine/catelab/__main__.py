from catelab.cli import main

raise SystemExit(main())
