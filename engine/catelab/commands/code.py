"""catelab code"""

from __future__ import annotations

from argparse import Namespace
from collections import Counter

from catelab.commands.console import progress_bars, tell
from catelab.commands.export import report_on
from catelab.commands.files import read_corpus
from catelab.errors import InputError
from catelab.project.exports import write_coded
from catelab.project.exports.files import check_place, suffix_of
from catelab.project.exports.sheets import SHEET_SUFFIXES
from catelab.project.parts.codes import checked_strictness
from catelab.project.project import Project


def run(options: Namespace) -> None:
    project = Project.open(options.project)
    round = project.rounds.result(options.set)
    strictness = project.codes.strictness if options.strictness is None else checked_strictness(options.strictness)
    suffix_of(options.out, SHEET_SUFFIXES)  # now, and not after minutes of coding
    for output in filter(None, (options.out, options.report)):
        check_place(output)
        if output.resolve() in [path.resolve() for path in options.corpus]:
            raise InputError(f"{output} is also an input, and would be overwritten. Give it another name.")
    table = read_corpus(options, round.text.columns) if options.corpus else project.texts.table(round)
    with progress_bars() as progress:
        if options.corpus:
            coding, unknown_share = project.codings.other(round, table, progress)
        else:
            coding, unknown_share = project.codings.own(round, progress), None
    if unknown_share is not None:
        tell(f"{unknown_share:.1%} of the words are unknown to the model.")
    tell(*write_coded(options.out, table, coding, project.rounds.model(round), strictness, options.guard))
    counts = Counter(coding.categories(strictness).tolist()).most_common()
    tell(f"Wrote {len(table):,} rows to {options.out}: {', '.join(f'{code} {n:,}' for code, n in counts)}.")
    if options.report:
        tell(*report_on(options.report, project, round, table, coding, strictness), f"Wrote {options.report}.")
