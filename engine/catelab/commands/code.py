"""catelab code"""

from __future__ import annotations

from argparse import Namespace
from collections import Counter

from catelab.analysis.profiles.tone import tone_encoder
from catelab.commands.coded import check_grouping, study_of, with_options, write_shares
from catelab.commands.console import progress_bars, tell
from catelab.commands.files import read_corpus
from catelab.errors import InputError
from catelab.project.exports.files import check_place, suffix_of
from catelab.project.exports.sheets import SHEET_SUFFIXES
from catelab.project.project import Project
from catelab.project.views.coded import Coded


def run(options: Namespace) -> None:
    project = Project.open(options.project)
    round = project.rounds.result(options.set, options.round)
    check_grouping(options, is_used=bool(options.shares or options.report))
    if options.tone:
        tone_encoder(project.rounds.model(round))
    suffix_of(options.out, SHEET_SUFFIXES)  # now, and not after minutes of coding
    for output in filter(None, (options.out, options.report, options.shares)):
        check_place(output)
        if output.resolve() in [path.resolve() for path in options.corpus]:
            raise InputError(f"{output} is also an input, and would be overwritten. Give it another name.")
    table = read_corpus(options, round.text.columns) if options.corpus else None
    with progress_bars() as progress:
        coded, unknown_share = Coded.of(project, round, progress), None
        if table is not None:
            coded, unknown_share = coded.applied_to(table, "given files", progress)
    if unknown_share is not None:
        tell(f"{unknown_share:.1%} of the words are unknown to the model.")
    coded = with_options(coded, options)
    with progress_bars() as progress:
        notes = coded.write_table(options.out, options.guard, progress, options.tone)
    tell(*notes)
    counts = Counter(coded.coding.categories(coded.strictness).tolist()).most_common()
    tell(f"Wrote {len(coded.table):,} rows to {options.out}: {', '.join(f'{code} {n:,}' for code, n in counts)}.")
    if options.report:
        tell(
            *coded.write_report(options.report, project.state.name, study_of(coded, options)),
            f"Wrote {options.report}.",
        )
    if options.shares:
        tell(*write_shares(options.shares, coded, options), f"Wrote {options.shares}.")
