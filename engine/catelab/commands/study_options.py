"""What `catelab code`, `export` and `profile` share: the codes and their study, under the options given."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from catelab.coder.labels import read_labels
from catelab.commands.console import progress_bars, tell
from catelab.errors import InputError
from catelab.export.share_tables import write_shares
from catelab.findings.checks.truth import checkable
from catelab.findings.profiles.breakdown import design_of
from catelab.findings.profiles.study import Study
from catelab.findings.profiles.tone import fetch_tone_models
from catelab.ingest.columns.dates import AmbiguousDates, date_columns
from catelab.ingest.columns.groups import Groups, by_column, crossed
from catelab.ingest.columns.periods import over_time
from catelab.project.parts.answers import checked_strictness
from catelab.project.project import Project
from catelab.project.views.coded import Coded, Counted, coding_round


def chosen_set(project: Project, options: Namespace) -> str:
    latest = project.state.latest(finished=True)
    return options.set or (latest.set_name if latest else project.state.active_set)


def chosen_codes(project: Project, options: Namespace, place: int | None = None) -> Coded:
    """Of the project's own text, in the round at this place or else the latest."""
    name = chosen_set(project, options)
    exact = project.state.set(name).exact if options.exact is None else options.exact
    round = project.rounds.new(name) if exact and place is None else project.rounds.result(options.set, place)
    with progress_bars() as progress:
        return (Counted if exact else Coded).of(project, round, progress)


def with_options(coded: Coded, options: Namespace) -> Coded:
    """No option is stored. Prints any warning about the codes."""
    if options.strictness is not None:
        if coded.coding.is_exact:
            raise InputError("A dictionary matches a text or doesn't. Leave out --strictness, or give --no-exact.")
        coded = replace(coded, strictness=checked_strictness(options.strictness))
    if column := options.sample_column:
        sample = read_labels(coded.table.column(column), coded.coding.labels, f'the column "{column}"')
        if not checkable(coded.coding)[list(sample)].any():
            cause = "only rows that the model was taught" if sample else "no labels"
            raise InputError(f'"{column}" holds {cause}. Code 100 or more other rows, picked at random, in it.')
        coded = replace(coded, sample=sample)
    given: dict[str, Any] = {
        name: column and coded.table.spelling(column)
        for name in ("source", "weight")
        if (column := getattr(options, name)) is not None
    }
    coded = replace(
        coded, chosen=replace(coded.choices, **given, date_order=options.date_order or coded.choices.date_order)
    )
    design_of(coded.table, coded.choices, find_sources=False)
    _splits(coded, options)  # a mistake shows now, and not after the tone has been read
    tell(*(f"Warning: {warning}" for warning in coded.quality().warnings))
    if options.tone:
        with progress_bars() as progress:
            notes = fetch_tone_models(coded.model, progress)
        tell(*(f"Warning: {note}" for note in notes))
    return coded


def check_grouping(options: Namespace, is_used: bool) -> None:
    if (options.by or options.by_set) and not is_used:
        raise InputError("--by splits the shares and the report. Name a file too: --shares shares.xlsx")
    if options.period and not options.by:
        raise InputError("--period needs a column of dates. Name it: --by COLUMN")
    if len(options.by) + bool(options.by_set) > 2:
        raise InputError("Rows can be split two ways at once, such as by date and by group. Leave out a --by.")


def study_of(coded: Coded, options: Namespace) -> Study:
    """What the options leave open is as it was chosen in the app. A column of dates is read as such."""
    choices, splits = coded.choices, _splits(coded, options)
    dated = date_columns(coded.table)
    times = [each for each in splits if each.period] or [each for each in splits if each.column in dated]
    if times:
        period = times[0].period or (choices.period if choices.dates in (None, times[0].column) else None)
        choices = replace(choices, dates=times[0].column, period=period)
    groups = _together([each for each in splits if each not in times[:1]])
    choices = replace(choices, tone=options.tone or choices.tone, row_name=options.rows_are or choices.row_name)
    with progress_bars() as progress:
        return coded.study(choices, progress, groups, insist=options.tone)


def export_shares(path: Path, coded: Coded, options: Namespace) -> list[str]:
    shares = coded.shares(_together(_splits(coded, options)))
    remedy = [] if shares.corrected else ["To correct them, code a random sample: on Check, or with --sample-column."]
    return [
        *write_shares(path, shares, coded.quality()),
        shares.method,
        *shares.notes[: 1 + len(shares.groups.notes)],
        *remedy,
    ]


def _splits(coded: Coded, options: Namespace) -> list[Groups]:
    """One for each --by and --by-set, the periods first."""
    table = coded.table
    columns = list(dict.fromkeys(map(table.spelling, options.by)))
    splits = []
    if options.period:
        dated = date_columns(table)
        columns.remove(dates := next((name for name in columns if name in dated), columns[0]))
        try:
            splits.append(over_time(table, dates, options.period, coded.choices.date_order))
        except AmbiguousDates as question:
            raise InputError(f"{question} Answer with --date-order {' or '.join(question.choices)}.") from question
    splits += [by_column(table, name) for name in columns]
    if options.by_set:
        with progress_bars() as progress:
            round = coding_round(coded.project, options.by_set) or coded.project.rounds.result(options.by_set)
            splits.append(coded.groups_by(round, progress))
    return splits


def _together(splits: list[Groups]) -> Groups | None:
    return crossed(*splits) if len(splits) == 2 else next(iter(splits), None)
