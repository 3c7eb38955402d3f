"""How soon a keep or a drop shows its counts, on the example with ten categories of 100 entries.

    python -m benchmarks.dictionary

"Shown" is from the key to the next frame with the new count, and "confirmed" to the server's saved counts.
The peer is a search of the texts for the category's entries with one regular expression in RE2.
"""

from __future__ import annotations

import re
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pyarrow.compute as pc

from benchmarks.driving import opened
from catelab.codebook.categories import Categories
from catelab.coder.lists.lists import term_lists
from catelab.ingest.table import strings
from catelab.project.library import Library
from catelab.project.running import runner
from catelab.project.starting import start_example

NAMES = ["economy", "education", "health", "energy", "agriculture", "military", "crime", "tariff", "railroad", "treaty"]
_PRESS = """async (key) => {
  const find = (root) => root.querySelector(".review") ??
    [...root.querySelectorAll("*")].map((each) => each.shadowRoot && find(each.shadowRoot)).find(Boolean);
  const [review, frame] = [find(document), () => new Promise(requestAnimationFrame)];
  const [before, start] = [review.textContent, performance.now()];
  dispatchEvent(new KeyboardEvent("keydown", { key }));
  do await frame(); while (review.textContent === before);
  const shown = performance.now() - start;
  while (review.ariaBusy === "true") await frame();
  return [shown / 1000, (performance.now() - start) / 1000];
}"""


def main() -> None:
    with TemporaryDirectory() as home:
        library = Library(Path(home))
        project = library.open(id := start_example(library))
        name = project.sets.add("Ten", Categories.of(NAMES))
        with project.store.working():
            model = project.rounds.model(runner.run(project, project.rounds.new(name)))
        for own in term_lists(model, 400, "similarity"):
            for _ in range(9):  # in steps, so that the undo history is full too
                free = [term.text for term in own.terms if term.text not in project.sets.categories(name).seeds]
                project.sets.edit(name, lambda old, own=own, free=free: old.add_seeds(own.label, free[:11]))
        categories, texts = project.sets.categories(name), strings(list(project.texts.table().iter_texts()))
        start = time.perf_counter()
        pattern = rf"\b({'|'.join(map(re.escape, categories[NAMES[0]].entries))})\b"
        pc.match_substring_regex(texts, pattern, ignore_case=True)
        peer = time.perf_counter() - start
        with opened(Path(home)) as (server, page):
            page.goto(f"{server.url}/dictionary?project={id}")
            page.locator("tr.current").wait_for()
            server.settle()
            print(f"{len(categories.seeds):,} entries. The search takes {peer:.2f} s.")
            for kind, key in ("keep", "k"), ("drop", "d"):
                times = []
                for _ in range(15):
                    times.append(page.evaluate(_PRESS, key))
                    time.sleep(1)
                shown, confirmed = map(median, zip(*times, strict=True))
                print(f"{kind}: shown {shown:.3f} s, confirmed {confirmed:.3f} s, {confirmed / peer:.1f}x the search")


if __name__ == "__main__":
    main()
