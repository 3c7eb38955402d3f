"""A comparison as one HTML file, which moves as it does in the app and needs no network."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from catelab import browser
from catelab.export.files import drafting, suffix_of

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<link rel="icon" href="data:,">
<title>{{ title }}</title>
<style>
  html { color-scheme: light dark; background: light-dark(#fff, #181716); font-family: system-ui, sans-serif; }
  main { max-width: 1700px; margin: auto; padding: 12px 16px 48px; }
  h1 { margin: 0 0 12px; font-size: 24px; overflow-wrap: anywhere; }
  {{ style | safe }}
</style>
<main><h1>{{ title }}</h1></main>
<script>{{ plotly | safe }}</script>
<script type="module">
{{ script | safe }}
compare({ data: {{ comparison | tojson }}, parentElement: document.querySelector("main") });
</script>
</html>
"""


def write_comparison(path: Path, title: str, comparison: dict[str, Any]) -> list[str]:
    """It holds words and figures, and no document."""
    import jinja2
    from plotly.offline import get_plotlyjs

    from catelab.export.figures.style import CONFIG, DARKER

    suffix_of(path, (".html", ".htm"))
    page = jinja2.Template(_PAGE, autoescape=True).render(
        title=title,
        comparison=comparison | {"plotting": {"config": CONFIG, "darker": DARKER}},
        plotly=get_plotlyjs(),
        script=browser.inlined("comparison"),
        style=browser.style("comparison"),
    )
    with drafting(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")
    return []
