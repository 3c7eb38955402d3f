"""Take the README's picture: the example's workbench after one edit, with a word picked.

python -m benchmarks.screenshot [FILE.png]
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from benchmarks.driving import button, finished, open_example, opened

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "train.png"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=PICTURE)
    file = parser.parse_args().file
    with tempfile.TemporaryDirectory() as home, opened(Path(home)) as (server, page):
        open_example(server, page)
        button(page, "Train").click()
        page.get_by_text(finished(1)).wait_for()
        server.settle()
        page.get_by_label("Add a seed to economy").fill("jobs")
        page.keyboard.press("Enter")
        page.get_by_text(finished(2)).wait_for()
        page.get_by_role("group", name="energy").locator(".chip.term > .text").nth(2).click()
        page.locator(".inspector blockquote:not(.question *)").first.wait_for()
        page.mouse.move(0, 0)
        page.wait_for_function("slider => !slider.disabled", arg=page.get_by_label("Replay").element_handle())
        server.settle()
        page.screenshot(path=file)


if __name__ == "__main__":
    main()
