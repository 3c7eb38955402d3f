"""All that runs in the browser: plain JavaScript modules, with no build step."""

from __future__ import annotations

import re
from pathlib import Path

FOLDER = Path(__file__).parent

_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (default )?", re.MULTILINE)


def style(name: str) -> str:
    """The style sheet of this name, or all in the folder of this name. The dictionary has the workbench's frame."""
    paths = (*FOLDER.glob(f"{name}.css"), *sorted(FOLDER.glob(f"{name}/*.css")))
    paths = (FOLDER / "workbench" / "frame.css", *paths) if name == "dictionary" else paths
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def inlined(name: str) -> str:
    """A module and those that it imports as one script, for a page that must work as a single file."""
    done: set[Path] = set()

    def source(path: Path) -> str:
        if path in done:
            return ""
        done.add(path)
        text = _EXPORT.sub("", path.read_text(encoding="utf-8"))
        return _IMPORT.sub(lambda found: source((path.parent / found[1]).resolve()), text)

    return source(FOLDER / f"{name}.js")
