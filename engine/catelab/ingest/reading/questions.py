"""Several open questions in one file: from a row for each respondent to a row for each answer."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from catelab.ingest.reading import limits
from catelab.ingest.table import Table, counted, strings, unique_names


def stacked(table: Table) -> Table:
    """Its text columns are the questions. A respondent's answers follow one another, blank ones too."""
    questions, n_rows = table.text_columns, len(table)
    limits.CELLS.check(n_rows * len(questions) * len(table.columns))
    rows, asked = np.divmod(np.arange(n_rows * len(questions)), len(questions))
    others = table.data.drop_columns(list(questions))
    answers = pa.chunked_array([chunk for name in questions for chunk in table.data[name].chunks])
    wording = unique_names(table.questions.get(name, name) for name in questions)
    added = (
        strings(list(map(str, range(1, n_rows + 1)))).take(rows),
        strings(wording).take(asked),
        answers.take(asked * n_rows + rows),
    )
    names = unique_names([*table.columns, "respondent", "question", "answer"])[-3:]
    data = pa.table([*(column.take(rows) for column in others.columns), *added], [*others.column_names, *names])
    long = replace(table, data=data, wide_columns=tuple(table.columns))
    note = f"Each answer to the {len(questions)} questions is a text. There are {counted(n_rows, 'respondent')}."
    return long.with_options(questions=questions, text_columns=(names[-1],)).with_notes(note)
