"""The answers to a closed question as people mean them: their spellings, several choices, and the order of a scale."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from catelab.ingest.table import name_key

EMPTY = "(empty)"

_STEPS = {
    -2: "never|terrible|worst|none|nie|jamais|nunca|detractor",
    -1: "dis\\w+|un(?!sure|dec|der|known|emp|ited|iv)\\w+|insatis\\w+|bad|poor|rarely|seldom|worse|difficult|low"
    "|negative|oppose|small|selten|schlecht|rarement|mauvais|desacuerdo",
    0: "neutral|neither|fair|average|ok|okay|sometimes|same|medium|moderate|undecided|passive|teils|weder|manchmal"
    "|neutre|ni|parfois|mittel",
    1: "agree|satisfied|likely|important|helpful|useful|happy|confident|interested|good|often|usually|better|easy|high"
    "|positive|support|large|promoter|zu|zufrieden|gut|oft|satisfaite?|satisfech[oa]|accord|acuerdo|bon|souvent",
    2: "always|excellent|best|immer|toujours|siempre",
}
_DEGREES = {
    "not at all|(überhaupt|gar) nicht|pas du tout": -2.0,
    "not (very|so)|eher nicht|plutôt pas": -0.5,
    "not|nicht|pas": -1.0,
    "extremely|completely|totally|voll": 1.9,
    "strongly|very|much|highly|sehr|très|tout à fait|muy|totalmente": 1.5,
    "slightly|a little": 0.3,
    "somewhat|fairly|quite|moderately|tend|mostly|eher|plutôt": 0.6,
}


def choices_in(cells: Mapping[str, int]) -> dict[str, list[str]]:
    """From each cell's number of rows to its choices, each in its commonest spelling."""
    parts = next(filter(None, (_split(list(cells), marks) for marks in (r"[;|\n]", ","))), None)
    parts = parts or {cell: [" ".join(cell.split())] for cell in cells}
    uses: Counter[str] = Counter()
    for cell, own in parts.items():
        uses.update(dict.fromkeys(own, cells[cell]))
    spellings = {_key(part): part or EMPTY for part, _ in reversed(uses.most_common())}
    return {cell: list(dict.fromkeys(spellings[_key(part)] for part in own)) for cell, own in parts.items()}


def in_order(names: Sequence[str], levels: Sequence[str] = ()) -> list[str]:
    """From low to high if most are steps of a scale, with "don't know" last. `levels` is the file's own order."""
    for place_of in (lambda name: levels.index(name) if name in levels else None, _number, _step):
        places = {name: place for name in names if (place := place_of(name)) is not None}
        if 3 * len(places) >= 2 * len(names):
            return sorted(names, key=lambda name: places.get(name, float("inf")))
    return list(names)


def _key(choice: str) -> str:
    return re.sub(r"\s|\.(?!\d)|(?<=\d)\.0+$", "", name_key(choice))


def _split(cells: list[str], marks: str) -> dict[str, list[str]] | None:
    """If the parts are choices, which come in several combinations. Those of "Paris, France" are not."""
    parts = {cell: [" ".join(part.split()) for part in re.split(marks, cell) if part.strip()] or [""] for cell in cells}
    combinations = {frozenset(map(_key, own)) for own in parts.values()}
    uses = Counter(part for own in combinations for part in own)
    joined = {part for own in combinations if len(own) > 1 for part in own}
    # Commas are in names and numbers too, so there the parts must be chosen alone as well.
    known = [part for part in joined if (frozenset([part]) in combinations if marks == "," else uses[part] > 1)]
    return parts if 2 * len(known) >= len(joined) > 0 else None


def _number(name: str) -> float | None:
    """As in "7", "1 - Poor", "£20,000 to £30,000" or "Under 18"."""
    name = re.sub(r"(?<=\d),(?=\d{3})", "", name.lower()).replace(",", ".")
    found = re.match(r"(under|less than|up to|<)?(?:over|more than|[\s>$£€])*(-?\d+(?:\.\d+)?)", name)
    return float(found[2]) - 1e-6 * bool(found[1]) if found else None


def _step(name: str) -> float | None:
    def says(words: str) -> bool:
        return bool(re.search(rf"\b({words})\b", name.lower()))

    step = next((step for step in sorted(_STEPS, key=abs) if says(_STEPS[step])), None)
    return step and step * next((degree for words, degree in _DEGREES.items() if says(words)), 1)
