"""A profile's parts as HTML, the same on the page and in the report."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

from catelab.export.figures.tone_chart import TONE_COLOURS
from catelab.findings.checks.accuracy import percent
from catelab.findings.profiles.tone import NEGATIVE, TONES
from catelab.findings.profiles.wording import FEWEST_TEXTS, MOST_CHANCE
from catelab.findings.shares.tally import share_text

_FOLDER = Path(__file__).parent


@cache
def template(name: str) -> Any:
    """Everything that goes into one is escaped."""
    import jinja2

    loader = jinja2.FileSystemLoader(_FOLDER)
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {"number": "{:,}".format, "share": share_text, "percent": percent}
    environment.globals |= {"TONES": TONES, "TONE_COLOURS": TONE_COLOURS, "NEGATIVE": NEGATIVE}
    environment.globals |= {"FEWEST_TEXTS": FEWEST_TEXTS, "MOST_CHANCE": MOST_CHANCE}
    return environment.get_template(name)


def part(name: str, *values: object) -> str:
    """One of the macros in profile.html."""
    return str(getattr(template("profile.html").module, name)(*values))


@cache
def profile_style() -> str:
    return (_FOLDER / "profile.css").read_text(encoding="utf-8")
