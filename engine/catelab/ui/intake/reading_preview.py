"""What was detected in the user's files, with a control to change each guess."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from catelab.errors import InputError
from catelab.text.reading import Upload, read_table
from catelab.text.reading.delimited import ONE_COLUMN
from catelab.text.table import ReadOptions, Table
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import friendly

_READING = "reading"
_ROWS, _OTHER_COLUMNS, _CHARACTERS, _NOTES = 5, 6, 400, 3
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", ONE_COLUMN: "None: one column"}
_UNITS = {"line": "A line", "paragraph": "A paragraph", "file": "A file"}


@dataclass
class _Reading:
    uploads: list[Upload]
    usual_columns: tuple[str, ...]
    chosen: ReadOptions = field(default_factory=ReadOptions)
    tried: ReadOptions | None = None
    table: Table | None = None  # the last that could be read, so that the controls outlast a wrong choice
    error: str | None = None
    is_cleared: bool = False  # of text columns, on the way to choosing another

    def read(self) -> None:
        if self.tried != self.chosen:
            try:
                self.table, self.error = read_table(self.uploads, self.chosen, self.usual_columns), None
            except InputError as error:
                self.error = str(error)
            self.tried = self.chosen

    def choose(self, option: str, value: Any) -> None:
        self.is_cleared = value == []
        # Other options change the columns, and another sheet has its own header too.
        kept = ReadOptions() if option == "sheet" else replace(self.chosen, text_columns=())
        value = tuple(value) if option == "text_columns" else value
        self.chosen = replace(kept, **{option: value})


def reading_preview(uploads: list[Upload], usual_columns: tuple[str, ...] = ()) -> Table | None:
    """The table as the user has chosen to read it, or None if it can't be read that way."""
    if _READING not in st.session_state or st.session_state[_READING].uploads != uploads:
        st.session_state[_READING] = _Reading(uploads, usual_columns)
    reading: _Reading = st.session_state[_READING]
    with friendly(), st.spinner("Reading"):
        reading.read()
    if reading.table is not None:
        st.subheader("Check how it was read", anchor=False)
        _controls(reading, reading.table)
    if reading.error:
        st.error(markdown_text(reading.error))
    if reading.error or reading.table is None:
        return None
    if reading.is_cleared:
        st.info("Choose the column that holds the text.")
        return None
    return reading.table


def forget_reading() -> None:
    st.session_state.pop(_READING, None)


def column_namer(table: Table) -> Callable[[str], str]:
    """Names a column with its survey question."""
    return lambda name: f"{name}: {table.questions[name][:80]}" if name in table.questions else name


def show_notes(notes: tuple[str, ...]) -> None:
    for note in notes[:_NOTES]:
        st.info(markdown_text(note))
    if more := notes[_NOTES:]:
        st.expander(f"{len(more):,} more notes").dataframe({"Note": more}, hide_index=True)


def first_rows(table: Table) -> None:
    others = [name for name in table.columns if name not in table.text_columns]
    shown = table.data.slice(0, _ROWS).select([*table.text_columns, *others[:_OTHER_COLUMNS]]).to_pydict()
    st.dataframe(
        {name: [cell[:_CHARACTERS] for cell in cells] for name, cells in shown.items()},
        hide_index=True,
        column_config={name: st.column_config.TextColumn(width="large") for name in table.text_columns},
    )
    unseen = f" {len(others) - _OTHER_COLUMNS:,} more columns are kept too." if others[_OTHER_COLUMNS:] else ""
    st.caption(f"The first {min(_ROWS, len(table))} of {len(table):,} rows.{unseen}")


def _controls(reading: _Reading, table: Table) -> None:
    def bound(option: str) -> dict[str, Any]:
        """Arguments for a widget that shows the user's choice, or else what was detected."""
        key, chosen = f"read {option}", getattr(reading.chosen, option)
        value = getattr(table.options, option) if chosen in (None, ()) else chosen
        if option == "text_columns":
            value = [] if reading.is_cleared else list(value)
        st.session_state[key] = value
        return {"key": key, "on_change": lambda: reading.choose(option, st.session_state[key])}

    def select(label: str, option: str, names: Mapping[str, str]) -> None:
        if found := getattr(table.options, option):
            values = list(dict.fromkeys([*names, found]))
            st.selectbox(label, values, format_func=lambda v: names.get(v, v), width=210, **bound(option))

    with st.container(horizontal=True):
        if len(table.columns) > 1:
            about = "The text to analyse. Several columns are joined. The others are kept for grouping and export."
            st.multiselect(
                "Text columns",
                table.columns,
                format_func=column_namer(table),
                help=about,
                width=420,
                **bound("text_columns"),
            )
        select("Sheet", "sheet", {sheet: sheet for sheet in table.sheets})
        select("One document is", "unit", _UNITS)
        if table.options.header_row is not None:
            about = "The row with the columns' names. 0 means that there is none."
            st.number_input("Header row", 0, step=1, help=about, width=130, **bound("header_row"))
        if table.options.header_row and table.options.header_rows:
            about = "Survey exports often have two or three: a code, the question and an id."
            st.number_input("Header lines", 1, step=1, help=about, width=130, **bound("header_rows"))
        select("Separator", "separator", _SEPARATORS)
        select("Encoding", "encoding", _ENCODINGS)
