"""What was detected in the user's files, with a control to change each guess."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.frame import friendly
from catelab.app.shell.waiting import awaited
from catelab.errors import InputError
from catelab.ingest.reading import Upload, read_table
from catelab.ingest.reading.decoding import ENCODINGS
from catelab.ingest.reading.delimited import ONE_COLUMN
from catelab.ingest.reading.speakers import speakers
from catelab.ingest.table import LAYOUTS, ReadOptions, Table, counted
from catelab.tasks import task_for

_READING = "reading"
_ROWS, _OTHER_COLUMNS, _CHARACTERS, _NOTES = 5, 6, 400, 3
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", ONE_COLUMN: "None: one column"}
_UNITS = {"line": "A line", "paragraph": "A paragraph", "file": "A file"}
_SPOKEN_UNITS = {"line": "A turn or a cue", "paragraph": "A speaker's run of them", "file": "All that a speaker says"}
_FLAG = re.compile(r" \(--[a-z-]+[^()]*\)")  # the page has a control where the command line has a flag
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][^\r\n]{0,36}")
_WORDS_BEFORE = re.compile(rb"[A-Za-z ]*\Z")


@dataclass(eq=False)
class _Reading:
    uploads: list[Upload]
    usual: ReadOptions
    chosen: ReadOptions = field(default_factory=ReadOptions)
    tried: ReadOptions | None = None
    table: Table | None = None  # the last that could be read, so that the controls outlast a wrong choice
    error: str | None = None
    is_cleared: bool = False  # of text columns, on the way to choosing another
    doubtful: bytes | None = None  # a few words to try encodings on, if the detected one was not Unicode
    has_header_doubt: bool = False  # whether a note has pointed to the header's controls, which then stay in view
    turns: dict[str, int] = field(default_factory=dict)  # by speaker, with nobody left out
    layouts: set[str | None] = field(default_factory=lambda: {"prose", "table", "transcript"})  # and any detected

    def read(self) -> None:
        if self.tried == self.chosen:
            return
        work = partial(read_table, self.uploads, self.chosen, self.usual)
        try:
            table = awaited("Reading", lambda: task_for(self, self.chosen, work))
        except InputError as error:
            self.tried, self.error = self.chosen, str(error)
            return
        self.tried, self.table, self.error = self.chosen, table, None
        self.layouts.add(self.table.options.layout)
        self.has_header_doubt |= any("(--header" in note for note in table.notes)
        if not self.chosen.without_speakers:
            self.turns = speakers(self.table)
        if self.doubtful is None:
            is_guess = self.table.warnings and not (self.table.options.encoding or "utf").startswith("utf")
            self.doubtful = _first_words_beyond_ascii(self.uploads) if is_guess else b""

    def choose(self, option: str, value: Any) -> None:
        self.is_cleared = option in ("text_columns", "questions") and not value
        kept = self.chosen
        if option in ("sheet", "layout"):  # each has its own header, columns and speakers
            kept = ReadOptions(encoding=kept.encoding)
        elif option == "unit" and self.table:  # a unit alone would ask for prose
            kept = replace(kept, layout=self.table.options.layout)
        elif option in ("text_columns", "questions"):
            kept = replace(kept, text_columns=(), questions=())
        elif option not in ("without_speakers", "mend"):
            kept = replace(kept, text_columns=(), questions=(), without_speakers=())
        value = tuple(value) if isinstance(value, list) else value
        self.chosen = replace(kept, **{option: value})


def reading_preview(uploads: list[Upload], usual: ReadOptions | None = None) -> Table | None:
    """The table as the user has chosen to read it, or None if it can't be read that way."""
    if _READING not in st.session_state or st.session_state[_READING].uploads != uploads:
        st.session_state[_READING] = _Reading(uploads, usual or ReadOptions())
    reading: _Reading = st.session_state[_READING]
    with friendly(), st.container():  # always there, so that what follows keeps its place
        reading.read()
    if reading.table is not None:
        st.subheader("Check how it was read", anchor=False)
        _Controls(reading, reading.table).draw()
    if reading.error:
        st.error(_for_the_page(reading.error))
    if reading.error or reading.table is None:
        return None
    if reading.is_cleared:
        st.info("Choose the column that holds the text.")
        return None
    show_warnings(reading.table.warnings)
    return reading.table


def forget_reading() -> None:
    st.session_state.pop(_READING, None)


def column_namer(table: Table) -> Callable[[str], str]:
    """Names a column with its survey question."""
    return lambda name: f"{name}: {table.questions[name][:80]}" if name in table.questions else name


def show_warnings(warnings: tuple[str, ...]) -> None:
    _first_few(warnings, st.warning, "warning")


def show_notes(notes: tuple[str, ...]) -> None:
    _first_few(notes, st.caption, "note")


def first_rows(table: Table) -> None:
    """The text, and then any columns that a note points to, such as a rival for the text."""
    said = " ".join([*table.warnings, *table.notes])
    others = [name for name in table.columns if name not in table.text_columns]
    others.sort(key=lambda name: f'"{name[:60]}"' not in said)
    shown = table.data.slice(0, _ROWS).select([*table.text_columns, *others[:_OTHER_COLUMNS]]).to_pydict()
    st.dataframe(
        {name: [cell[:_CHARACTERS] for cell in cells] for name, cells in shown.items()},
        hide_index=True,
        column_config={name: st.column_config.TextColumn(width="large") for name in table.text_columns},
    )
    unseen = f" {len(others) - _OTHER_COLUMNS:,} more columns are kept too." if others[_OTHER_COLUMNS:] else ""
    st.caption(f"The first {min(_ROWS, len(table))} of {len(table):,} rows.{unseen}")


def _first_few(messages: tuple[str, ...], show: Callable[[str], object], kind: str) -> None:
    for message in messages[:_NOTES]:
        show(_for_the_page(message))
    if more := [_FLAG.sub("", message) for message in messages[_NOTES:]]:
        st.expander(counted(len(more), f"more {kind}")).dataframe({kind.capitalize(): more}, hide_index=True)


def _for_the_page(message: str) -> str:
    return markdown_text(_FLAG.sub("", message))


def _first_words_beyond_ascii(uploads: list[Upload]) -> bytes:
    for content in (upload.content for upload in uploads if not upload.content.startswith(b"PK")):
        if found := _BEYOND_ASCII.search(content):
            before = _WORDS_BEFORE.search(content[max(0, found.start() - 16) : found.start()])
            return (before[0] if before else b"") + found[0]
    return b" "


@dataclass(frozen=True)
class _Controls:
    """In view, the choices that an analyst has to make for this file. Folded away, those that are seldom wrong."""

    reading: _Reading
    table: Table

    def draw(self) -> None:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            self._usual()
        found = self.table.options
        if found.header_row is not None or ((found.encoding or self._has_several_files) and not self.reading.doubtful):
            with (
                st.expander("More reading options", self.reading.has_header_doubt, type="compact"),
                st.container(horizontal=True),
            ):
                self._expert()

    def _usual(self) -> None:
        table, found, turns = self.table, self.table.options, self.reading.turns
        layouts = {layout: name for layout, name in LAYOUTS.items() if layout in self.reading.layouts}
        self._select("Read as", "layout", layouts)
        self._select("One document is", "unit", _SPOKEN_UNITS if found.layout == "transcript" else _UNITS)
        if len(table.sheets) > 1:
            self._select("Sheet", "sheet", {sheet: sheet for sheet in table.sheets})
        if len(table.columns) > 1 and found.layout != "transcript":
            self._text_columns()
        if len(turns) > 1:
            st.multiselect(
                "Leave out speakers",
                list(turns),
                format_func=lambda name: f"{name} ({turns[name]:,})",
                placeholder="Such as the interviewer",
                help="Their turns are neither trained on nor coded.",
                width=340,
                **self._bound("without_speakers"),
            )
        if sample := self.reading.doubtful:
            previews = {each: f"{name}: {sample.decode(each, 'replace')}" for each, name in ENCODINGS.items()}
            self._select("Encoding", "encoding", previews if sample.strip() else ENCODINGS, width=460)
        if found.mend is not None:
            about = "Off, the file is read exactly as its quotation marks and separators say."
            st.toggle("Mend broken rows", help=about, **self._bound("mend"))

    def _text_columns(self) -> None:
        table, about = self.table, "The text to analyse. The other columns are kept for grouping and export."
        option, other = ("questions", "text_columns") if table.wide_columns else ("text_columns", "questions")
        names, bound = table.wide_columns or table.columns, self._bound(option)
        chosen = st.multiselect("Text columns", names, None, column_namer(table), help=about, width=420, **bound)
        if len(chosen) > 1:
            st.session_state["read apart"] = option == "questions"
            about = "Each answer is then a text, and its codes are written beside it. Otherwise the columns are joined."
            switch = partial(self.reading.choose, other, chosen)
            st.toggle("They are separate questions", key="read apart", help=about, on_change=switch)

    def _expert(self) -> None:
        found = self.table.options
        if found.header_row is not None:
            about = "The row with the columns' names. 0 means that there is none."
            st.number_input("Header row", 0, step=1, help=about, width=130, **self._bound("header_row"))
        if found.header_row and found.header_rows:
            about = "Survey exports often have two or three rows: a code, the question and an id."
            st.number_input("Header depth", 1, step=1, help=about, width=130, **self._bound("header_rows"))
        self._select("Separator", "separator", _SEPARATORS)
        if not self.reading.doubtful:
            self._select("Encoding", "encoding", ENCODINGS)

    def _bound(self, option: str) -> dict[str, Any]:
        """Arguments for a widget that shows the user's choice, or else what was detected."""
        key, chosen = f"read {option}", getattr(self.reading.chosen, option)
        value = getattr(self.table.options, option) if chosen in (None, ()) else chosen
        if isinstance(value, tuple):
            value = [] if option != "without_speakers" and self.reading.is_cleared else list(value)
        st.session_state[key] = value
        return {"key": key, "on_change": lambda: self.reading.choose(option, st.session_state[key])}

    def _select(self, label: str, option: str, names: Mapping[str, str], width: int = 210) -> None:
        found = getattr(self.table.options, option)
        if found or (option in ("layout", "encoding") and self._has_several_files):
            values = list(dict.fromkeys([*names, *filter(None, [found])]))
            shown: dict[str, Any] = {"format_func": lambda v: names.get(v, v), "placeholder": "Detected for each file"}
            st.selectbox(label, values, None if found is None else 0, width=width, **shown, **self._bound(option))

    @property
    def _has_several_files(self) -> bool:
        return len(self.table.names) > 1 or self.table.names[0].lower().endswith(".zip")
