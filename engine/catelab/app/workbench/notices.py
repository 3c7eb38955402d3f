"""How far the result can be trusted, each matter with what the analyst can do about it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from catelab.app.workbench.counting import Count
from catelab.app.workbench.seeds import SeedBook
from catelab.embedding.pretrained.passages import MOST_TEXTS
from catelab.findings.signs import is_short
from catelab.findings.snapshot import Snapshot
from catelab.project.edits import some
from catelab.project.project import Project
from catelab.project.running.jobs import Status
from catelab.project.storage.state import Round
from catelab.text.building import COMFORTABLE_TOKENS, size_advice

_ABSENT_SEEDS, _SUGGESTIONS = 10, 3

Level = Literal["error", "warning", "hint", "good"]
Remedy = dict[str, Any]
"""A button's `title`, with an `operation` to send, a category to `focus` on or `ask` about, or a page to `open`."""

_STANDINGS: dict[str, tuple[Level, str]] = {
    "poor": ("warning", "The codes of {} can't be trusted yet. Add seeds, change the reach, or answer more questions."),
    "unchecked": ("hint", "The codes of {} are unchecked. Five answers to the questions under the map settle each."),
    "unsure": ("hint", "Your answers leave the codes of {} in doubt. More will tell, and will teach the coder."),
    "sound": ("good", "By your answers, most codes of {} are right."),
}


@dataclass(frozen=True)
class Notice:
    level: Level
    text: str
    remedies: list[Remedy] = field(default_factory=list)


def notices(project: Project, set_name: str, seeds: SeedBook, status: Status, shown: Snapshot | None) -> list[Notice]:
    found = _absent_seeds(seeds)
    if status.error and status.task == "train" and not found:
        found.append(Notice("error", status.error, [{"title": "Try again", "operation": {"kind": "train"}}]))
    found += _small_text(project, len(project.sets.categories(set_name)))
    if shown:
        if not status.running or project.state.latest(set_name, finished=True):
            found += _standing(shown) + _alike(shown)
        found += [Notice("hint", warning) for warning in shown.warnings]
    return found


def about_codes(round: Round, count: Count) -> list[Notice]:
    again = {"title": "Train again", "operation": {"kind": "train"}}
    remedy: Remedy = again if round.upgraded else {"title": "Read the codes", "open": "documents"}
    failures = [Notice("warning", text, [{"title": "Teach the coder", "open": "teach"}]) for text in count.failures]
    return failures + [Notice("hint", text, [remedy]) for text in count.cautions]


def gravest_first(found: list[Notice]) -> list[Notice]:
    return sorted(found, key=lambda notice: get_args(Level).index(notice.level))


def _absent_seeds(seeds: SeedBook) -> list[Notice]:
    found = []
    for category, seed, others in seeds.absent()[:_ABSENT_SEEDS]:
        without = {"kind": "reseed", "label": category.label, "picks": [(seed, category.label)]}
        remedies: list[Remedy] = [
            {"title": f"Use “{other}”", "operation": without | {"kind": "respell", "text": other}}
            for other in others[:_SUGGESTIONS]
        ]
        if len(category.seeds) > 1:
            remedies.append({"title": "Remove it", "operation": without})
        else:
            remedies.append({"title": "Type another seed", "focus": category.label})
        found.append(Notice("error", f"{seeds.why_absent(seed)} Training waits for that to be put right.", remedies))
    return found


def _small_text(project: Project, n_categories: int) -> list[Notice]:
    corpus, found, is_pretrained = project.texts.corpus(), [], bool(project.state.settings.pretrained)
    offer = {"title": "Use a pretrained model", "open": "pretrained"}
    if corpus.n_tokens < COMFORTABLE_TOKENS and not is_pretrained:
        text = (
            f"This text is small: {corpus.n_tokens:,} words are too few to learn meanings from, "
            "so results will be unreliable. A pretrained model knows them already."
        )
        found.append(Notice("warning", text, [offer]))
    elif is_short(corpus) and corpus.n_documents <= MOST_TEXTS and not is_pretrained:
        text = "These texts are short, so their words alone miss some. A pretrained model also reads their meaning."
        found.append(Notice("hint", text, [offer]))
    if (advice := size_advice(corpus, n_categories)) and advice != size_advice(corpus, 0):
        found.append(Notice("warning", advice, [{"title": "Add text", "open": "text"}]))
    return found


def _standing(shown: Snapshot) -> list[Notice]:
    """What the answers say of the categories, the worst first."""
    by_level = {level: [label for label, own in shown.signs.items() if own.level == level] for level in _STANDINGS}
    for level, labels in by_level.items():
        if labels:
            kind, text = _STANDINGS[level]
            names = some([f"“{label}”" for label in labels]) if len(labels) < len(shown.signs) else "the categories"
            return [
                Notice(
                    kind, text.format(names), [{"title": f"Check “{labels[0]}”", "ask": labels[0]}] * (kind != "good")
                )
            ]
    return []


def _alike(shown: Snapshot) -> list[Notice]:
    text = "“{}” and “{}” are used alike in this text. If they mean the same, merge them."
    return [
        Notice("hint", text.format(*pair), [{"title": "Show", "focus": pair[0]}]) for pair in shown.separation.alike[:3]
    ]
