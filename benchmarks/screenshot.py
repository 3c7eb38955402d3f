"""Take the README's pictures: the example's workbench after one edit, with a word picked, and Compare.

python -m benchmarks.screenshot [FOLDER]
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from benchmarks.driving import button, finished, open_example, opened

PICTURES = Path(__file__).parents[1] / "docs" / "images"
WRONG = ["france", "naples", "japan", "south korea", "saudi", "roumania", "arabia", "persia", "switzerland"]
WRONG += ["yugoslavia", "germany", "belgium", "rumania", "finland", "sardinia", "nicaragua"]
"""Countries that the example doesn't name, which the picture crosses out on both sides."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=PICTURES)
    folder = parser.parse_args().folder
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
        page.screenshot(path=folder / "train.png")
        page.get_by_role("combobox", name="Category set").click()
        page.get_by_role("option", name="Countries").click()
        page.get_by_role("link", name="Compare", exact=True).click()
        page.locator(".difference", has_text="word2vec").wait_for()
        for word in WRONG:
            while (listed := page.locator(f'.list li[data-text="{word}"]:not(.crossed)')).count():
                listed.first.click()
        page.mouse.move(0, 0)
        server.settle()
        page.screenshot(path=folder / "compare.png")


if __name__ == "__main__":
    main()
