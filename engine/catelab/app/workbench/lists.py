"""A round's words, map and separation, with what changed marked. Categories go by key, which outlives a rename."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Any

from msgspec import Struct

from catelab.app.workbench.charts import map_figure, separation_figure
from catelab.coder.lists.lists import Band, Term
from catelab.errors import InputError
from catelab.findings.changes import changes_between, newcomers
from catelab.findings.maps.projection import Frame, Point
from catelab.findings.separation import MEANING, UNMEASURED
from catelab.findings.signs import Sign
from catelab.findings.snapshot import SNAPSHOT_TERMS, Snapshot
from catelab.project.edits import cause_of
from catelab.project.project import Project
from catelab.project.running.results import Results
from catelab.project.storage.state import Round

_PAIRS = 3


class View(Struct, frozen=True):
    """How the analyst wants the results shown."""

    count: int = 10
    ranking: str | None = None
    banded: bool = False
    by_kappa: bool = False
    projection: str = "UMAP"
    iteration: int | None = None
    of_round: int | None = None  # the round that `iteration` was chosen in; a later one shows its own last


def shown_snapshot(results: Results, view: View) -> Snapshot:
    wanted = view.iteration if view.of_round == results.round.number else None
    return next((each for each in results.snapshots if each.iteration == wanted), results.snapshot)


def round_before(project: Project, round: Round) -> tuple[Round, Snapshot] | None:
    """The last finished one. A damaged earlier round is no reason to hide this one."""
    for earlier in reversed(project.state.history(round.set_name)):
        if earlier.number < round.number and earlier.finished:
            with suppress(InputError):
                return earlier, project.rounds.snapshot(earlier)
    return None


def round_part(project: Project, results: Results, view: View) -> dict[str, Any]:
    round, shown = results.round, shown_snapshot(results, view)
    keys, (ranking, count) = round.draft.keys, _listing(shown, view)
    before, cause = _before(project, results, shown)
    new = newcomers(before, shown, ranking, count)
    went = changes_between(before, shown, ranking, count).went if before else {}
    is_final = round.finished and shown is results.snapshot  # earlier, every category is still finding its words
    bands = {label: _bands(shown, label, view) for label in shown.nearest} if view.banded else {}
    lists = {
        keys.get(own.label): {
            "terms": [_term(term) | {"new": term.text in new[own.label]} for term in own.terms],
            "went": went.get(own.label, ()),
            "bands": bands.get(own.label, []),
            "note": own.note,
            "sign": _sign(shown.signs[own.label]) if is_final and own.label in shown.signs else None,
        }
        for own in shown.lists(ranking, count)
    }
    return {
        "number": round.number,
        "iteration": shown.iteration,
        "planned": round.plan.iterations,
        "curve": [_separation(each) for each in results.snapshots],
        "chart": separation_figure(results, shown),
        "meaning": MEANING if shown.separation.overall is not None else UNMEASURED,
        "pairs": shown.separation.pairs[:_PAIRS],
        "ranking": ranking,
        "rankings": shown.rankings,
        "lists": lists,
        "banded": bool(bands),
        "specificity": any(scale.measure == "specificity" for scale in shown.scales.values()),
        "cause": cause,
        "changes": before and changes_between(before, shown).summary,
    }


def map_part(project: Project, results: Results, view: View, frame: Frame, picked: Point | None) -> dict[str, Any]:
    round, shown = results.round, shown_snapshot(results, view)
    new = set().union(*newcomers(_before(project, results, shown)[0], shown, *_listing(shown, view)).values())
    details = {term.text: term_hint(term) for own in shown.lists(count=SNAPSHOT_TERMS) for term in own.terms}
    now = project.state.set(round.set_name).draft
    return {"method": frame.method, "figure": map_figure(frame, round.draft, now, new, details, picked)}


def term_hint(term: Term) -> str:
    figures = {"similarity": term.similarity, "specificity": term.specificity, "kappa": term.kappa}
    return ", ".join([f"{term.count:,} uses", *(f"{name} {x:.2f}" for name, x in figures.items() if x is not None)])


def _bands(shown: Snapshot, label: str, view: View) -> list[dict[str, Any]]:
    scale = shown.scale(label, view.by_kappa)

    def numbers(band: Band) -> str:
        low, high = band.low * scale.name, band.high * scale.name
        if not band.low:
            return f"under its own {high:.2f}"
        return f"over {low:.2f}" if math.isinf(high) else f"{low:.2f} to {high:.2f}"

    bands = scale.bands(shown.nearest[label])
    return [{"range": numbers(band), "terms": [_term(term) for term in band.terms]} for band in bands]


def _listing(shown: Snapshot, view: View) -> tuple[str, int]:
    return view.ranking if view.ranking in shown.rankings else shown.ranking, min(max(view.count, 1), SNAPSHOT_TERMS)


def _before(project: Project, results: Results, shown: Snapshot) -> tuple[Snapshot | None, str]:
    """What changes are counted from: the iteration before, but at a round's end the round before."""
    if shown.iteration < results.round.plan.iterations:
        earlier = [each for each in results.snapshots if each.iteration < shown.iteration]
        return (earlier[-1], f"Since iteration {earlier[-1].iteration}.") if earlier else (None, "")
    if not (found := round_before(project, results.round)):
        return None, ""
    return found[1], cause_of(project.state, found[0], results.round)


def _separation(snapshot: Snapshot) -> dict[str, Any]:
    return {"at": snapshot.iteration, "overall": snapshot.separation.overall}


def _sign(sign: Sign) -> dict[str, Any]:
    return {"reach": sign.reach, "level": sign.level, "text": sign.text, "answers": sign.answers}


def _term(term: Term) -> dict[str, Any]:
    return {"text": term.text, "hint": term_hint(term)}
