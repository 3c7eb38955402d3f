"""How far the result can be trusted, each matter with what the analyst can do about it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from catelab.analysis.coding.cautions import is_short
from catelab.analysis.snapshot import Snapshot
from catelab.project.edits import some
from catelab.project.project import Project
from catelab.project.running.jobs import Status
from catelab.project.storage.state import Round
from catelab.project.workbench.counting import Count
from catelab.project.workbench.seeds import SeedBook
from catelab.text.building import COMFORTABLE_TOKENS, size_advice
from catelab.training.pretrained.passages import MOST_TEXTS
from catelab.training.settings import EDITION

_ABSENT_SEEDS, _SUGGESTIONS = 10, 3

Level = Literal["error", "warning", "hint", "good"]
Remedy = dict[str, Any]
"""A button's `title`, with an `operation` to send, a category to `focus` on, or a page or dialog to `open`."""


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
        found += [] if status.running and not project.state.latest(set_name, finished=True) else _ailing(shown)
        found += [_verdict(shown), *(Notice("hint", warning) for warning in shown.warnings)]
    return found


def about_codes(round: Round, count: Count) -> list[Notice]:
    again = {"title": "Train again", "operation": {"kind": "train"}}
    remedy: Remedy = again if round.plan.edition < EDITION else {"title": "Read the codes", "open": "documents"}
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
    elif is_short(corpus.n_tokens, corpus.n_documents) and corpus.n_documents <= MOST_TEXTS and not is_pretrained:
        text = "These texts are short, so their words alone miss some. A pretrained model also reads their meaning."
        found.append(Notice("hint", text, [offer]))
    if (advice := size_advice(corpus, n_categories)) and advice != size_advice(corpus, 0):
        found.append(Notice("warning", advice, [{"title": "Add text", "open": "text"}]))
    return found


def _ailing(shown: Snapshot) -> list[Notice]:
    """So that no green verdict on the whole stands alone above a category that has gone wrong."""
    if not (poor := [label for label, health in shown.health.items() if health.level == "poor"]):
        return []
    names, verb = some([f"“{label}”" for label in poor]), "needs" if len(poor) == 1 else "need"
    text = f"{names} {verb} your help before the codes can be trusted. The reason stands under the name."
    return [Notice("warning", text, [{"title": f"Go to “{poor[0]}”", "focus": poor[0]}])]


def _verdict(shown: Snapshot) -> Notice:
    separation = shown.separation
    if separation.lead == 1:
        return Notice("good", separation.verdict)
    if separation.lead is None:
        return Notice("hint", separation.verdict)
    weakest = separation.pairs[0][:2] if separation.pairs else shown.labels[:1]
    remedies: list[Remedy] = [{"title": f"Add seeds to “{label}”", "focus": label} for label in weakest[:1]]
    return Notice("warning" if separation.lead == -1 else "hint", separation.verdict, remedies)
