"""The parts of a `Project`. Each reads and changes one kind of thing that is stored."""
