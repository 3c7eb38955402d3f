"""catelab train"""

from __future__ import annotations

import shutil
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from catelab.codebook.categories import Categories
from catelab.codebook.seeds import without_absent_seeds
from catelab.coder.labels import Codes, read_labels
from catelab.commands.ask import read_answers
from catelab.commands.codebooks import read_codebook
from catelab.commands.console import progress_bars, tell
from catelab.commands.files import read_corpus, tell_non_answers
from catelab.embedding.loop import check_categories
from catelab.embedding.passes import compile_kernels
from catelab.embedding.settings import Settings
from catelab.errors import InputError
from catelab.findings.signs import REACHES
from catelab.ingest.reading import decode_text
from catelab.ingest.reading.speakers import without_speakers
from catelab.ingest.table import Table, counted, listing
from catelab.project.example import example_category_sets, example_table
from catelab.project.project import Project
from catelab.project.running import runner
from catelab.project.running.pacing import duration, estimate_round
from catelab.project.storage.state import Round, checked_name
from catelab.text.building import size_advice
from catelab.text.corpus import NEW_TEXT, Corpus, RowStatus, TextSettings
from catelab.text.non_answers import with_verdicts

_LEFT_OUT = {
    RowStatus.NOTHING: 'that answer "nothing"',
    RowStatus.BLANK: "blank",
    RowStatus.NON_ANSWER: "without an answer",
    RowStatus.DUPLICATE: "repeated",
    RowStatus.NO_WORDS: "without usable words",
}


def run(options: Namespace) -> None:
    if options.example and options.corpus:
        raise InputError("Both --example and a CORPUS are given. Choose one of them.")
    has_text = options.example or options.corpus
    if not has_text and not options.out.exists():
        raise InputError(f"There is no text to train on, and no project in {options.out}. Name a CORPUS file.")
    with _project(options.out, may_be_new=has_text) as project, project.store.working():
        if options.resume and not has_text:
            round = _interrupted_round(project, options)
        else:
            round = project.rounds.new(_set_up(project, options))
            project.inputs.add(
                filter(None, (*options.corpus, options.categories, options.answered, options.stop_words))
            )
            if options.label_column:
                labels = _labels(project.texts.table(), round.draft.categories, options.label_column)
                project.answers.correct(round, labels)
                tell(f'The coder learns from {counted(len(labels), "row")} labelled in "{options.label_column}".')
            if options.answered:
                answers = read_answers(options.answered, round.draft.categories, project.texts.table())
                project.answers.judge(round, answers)
                tell(f"The coder learns from {counted(sum(map(len, answers.values())), 'more answer')}.")
            latest = project.state.latest(round.set_name)
            if latest and not latest.finished and latest.model and _recipe(latest) == _recipe(round):
                round = latest
        place = project.state.place_of(round)
        if round.iteration:
            tell(f"Continuing round {place} after iteration {round.iteration} of {round.plan.iterations}.")
        tell(f"Training should take roughly {duration(estimate_round(project, round).seconds)}.")
        if not round.plan.repeatable:
            tell(f"Training on {round.plan.threads} threads, so this run won't repeat exactly. --repeatable would.")
        # A snapshot is taken on two threads, and BLAS's own would only get in their way.
        with progress_bars() as progress, threadpool_limits(1, "blas"):
            progress("Starting the engine", 0)  # the first time, this compiles it
            compile_kernels(round.plan.objective)
            round = runner.run(project, round, progress)
        snapshot = project.rounds.snapshot(round)
    tell(*snapshot.warnings, *(listed.note for listed in snapshot.lists()))
    tell(*(f'"{label}" takes {REACHES[sign.reach]}. {sign.text}.' for label, sign in snapshot.signs.items()))
    tell(f"Saved round {place} ({round.plan.method.title}, to iteration {round.iteration}) in {options.out}.")
    if round.draft.categories:
        tell("Next: `catelab terms` prints its word lists, `catelab ask` checks it, and `catelab code` codes the rows.")


@contextmanager
def _project(folder: Path, may_be_new: bool) -> Iterator[Project]:
    """A new project that is refused its first text leaves no folder behind."""
    is_new = not folder.exists()
    project = Project.create(folder) if may_be_new else Project.open(folder)
    try:
        yield project
    except (InputError, OSError):
        if is_new:
            with project.store.working():
                if not project.state.text:
                    shutil.rmtree(project.folder, ignore_errors=True)
            if project.store.changed() is None:  # Windows kept the lock's file while it was held
                shutil.rmtree(project.folder, ignore_errors=True)
        raise


def _interrupted_round(project: Project, options: Namespace) -> Round:
    changes_text = options.non_answer or options.answer or options.without_speaker or _given(options, TextSettings)
    teaches = options.label_column or options.answered or options.by_words or options.by_topic
    if options.categories or teaches or changes_text or _given(options, Settings):
        raise InputError("--resume continues a run as it was set up. Leave out either --resume or the other settings.")
    round = runner.continued_round(project, options.set or project.state.active_set)
    if round.finished:
        raise InputError("The latest run is finished, so there is nothing to resume. Leave out --resume to add a run.")
    return round


def _set_up(project: Project, options: Namespace) -> str:
    """Store the text, categories and settings, once they are known to fit together. Returns the set's name."""
    before = project.state
    settings = _settings(options, before.settings if options.answered else Settings())
    ready = example_category_sets() if options.example else {}
    sets = ready | {name: each.categories for name, each in before.sets.items() if each.categories}
    name = checked_name(options.set or (before.active_set if before.text else next(iter(ready), before.active_set)))
    if options.set and not options.categories and name not in (*sets, *before.sets):
        raise InputError(f'There is no category set "{name}". Give --categories, or one of: {", ".join(sets)}.')
    categories = read_codebook(options) or sets.get(name, Categories())
    for label in options.by_words + options.by_topic:
        categories = categories.set_reach(label, "topic" if label in options.by_topic else "words")
    if settings.method.takes_guidance and not categories:
        raise InputError("CatE needs at least one category. Give --categories FILE, or --model word2vec or jose.")

    def check(corpus: Corpus) -> None:
        nonlocal categories
        if options.skip_absent_seeds:
            categories, absent = without_absent_seeds(corpus, categories)
            tell(
                f"Left out {counted(len(absent), 'seed')} that the text never uses: {listing(absent, 10)}. "
                "The dictionary keeps them."
                if absent
                else None
            )
        check_categories(corpus, categories, settings.resolve(corpus.n_tokens))

    def checked_table() -> Table | None:
        table = _table(project, options)
        if options.label_column:
            _labels(project.texts.table() if table is None else table, categories, options.label_column)
        if options.answered:
            read_answers(options.answered, categories, project.texts.table() if table is None else table)
        return table

    with progress_bars() as progress:
        project.texts.change(checked_table(), _text_settings(project, options), progress, check)
    if before.text and before.text.table != project.texts.current.table:
        tell("This text differs from the project's, and now takes its place. Earlier rounds keep their own text.")
    tell(_accounting(project.texts.corpus()), *project.texts.corpus().notes)
    tell_non_answers(project.texts.table(), project.texts.corpus())
    tell(None if settings.pretrained else size_advice(project.texts.corpus(), len(categories)))

    for new, members in (ready | {name: categories}).items():
        if new not in project.state.sets:
            project.sets.add(new, members)
    project.sets.edit(name, lambda _: categories)
    project.sets.choose(name)
    project.change_settings(**vars(settings))
    return name


def _table(project: Project, options: Namespace) -> Table | None:
    if options.corpus:
        return read_corpus(options, project.texts.table() if project.state.text else None)
    if options.example:
        return example_table()
    if options.question:
        raise InputError("--question says how to read a file. Name the CORPUS again.")
    if not (options.text_column or options.without_speaker):
        return None
    table = project.texts.table().with_text_columns(options.text_column or project.texts.current.columns)
    return without_speakers(table, options.without_speaker) if options.without_speaker else table


def _labels(table: Table, categories: Categories, column: str) -> dict[int, Codes]:
    cells = table.column(column)
    if not categories:
        raise InputError("--label-column needs the categories that its labels name. Give --categories FILE too.")
    if column in table.text_columns:
        raise InputError(f'"{column}" is both the text and the labels. Name the text with --text-column.')
    if not (labels := read_labels(cells, categories.labels, f'the column "{column}" (not counting the header)')):
        tell(f'The column "{column}" is empty, so the coder has the names alone.')
    return labels


def _settings(options: Namespace, usual: Settings) -> Settings:
    settings = replace(usual, **_given(options, Settings))
    if settings.pretrained and (path := Path(settings.pretrained).expanduser()).exists():
        return replace(settings, pretrained=str(path.resolve()))  # the project may be opened from anywhere
    return settings


def _text_settings(project: Project, options: Namespace) -> TextSettings:
    given = _given(options, TextSettings)
    if options.stop_words:
        lines = decode_text(options.stop_words.read_bytes()).splitlines()
        given["stop_words"] = tuple(filter(None, map(str.strip, lines)))
    before = NEW_TEXT if options.corpus or options.example else project.texts.current.settings
    return with_verdicts(replace(before, **given), options.non_answer, options.answer)


def _given(options: Namespace, kind: type[Settings | TextSettings]) -> dict[str, Any]:
    return {each.name: value for each in fields(kind) if (value := getattr(options, each.name, None)) is not None}


def _recipe(round: Round) -> object:
    return round.text, round.draft.categories, round.plan


def _accounting(corpus: Corpus) -> str:
    counts = corpus.row_counts()
    left_out = "".join(f", {counts[status]:,} {kind}" for status, kind in _LEFT_OUT.items() if counts[status])
    return (
        f"{len(corpus.row_status):,} rows: {counts[RowStatus.USED]:,} to train on{left_out}. "
        f"{corpus.n_tokens:,} tokens, {len(corpus.terms):,} terms."
    )
