"""What the screens and the exported pages share in the browser: plain JavaScript modules, with no build step."""

from __future__ import annotations

import re
from pathlib import Path

FOLDER = Path(__file__).parent

_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (default )?", re.MULTILINE)


def style(name: str) -> str:
    return (FOLDER / f"{name}.css").read_text(encoding="utf-8")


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
