"""Lines of a CSV file to rows, minding the stray quotation marks and separators that merge or split them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Any

from catelab.errors import InputError
from catelab.text.reading.columns import Row
from catelab.text.reading.survey_headers import is_value
from catelab.text.table import places

_LAST_NUMBER = re.compile(r"\d{1,18}$")
_INCH_MARK = re.compile(r' \d\d?"$')


def _counts_up(ids: Sequence[str]) -> bool:
    numbers = [int(found[0]) for each in ids if (found := _LAST_NUMBER.search(each))]
    return len(numbers) == len(ids) > 1 and all(after == before + 1 for before, after in pairwise(numbers))


class _Lines:
    """Remembers the lines of the row being read, and can take back all but the first."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.of_row: list[str] = []
        self._rest, self._again = iter(lines), deque[str]()

    def __iter__(self) -> Iterator[str]:
        while line := self._again.popleft() if self._again else next(self._rest, ""):
            self.of_row.append(line)
            yield line

    def keep_first(self) -> None:
        self._again.extendleft(reversed(self.of_row[1:]))
        del self.of_row[1:]


@dataclass
class RowReader:
    """`width` is the number of cells that a row should have, and rows are held to it after `header_end` rows."""

    separator: str
    style: dict[str, Any]
    width: int
    header_end: int
    mend: bool
    _flaws: dict[str, list[int]] = field(default_factory=dict)

    def rows(self, text: Iterable[str], first_line: int = 1) -> Iterator[Row]:
        lines, line, count = _Lines(text), first_line, 0
        reader = self._reader(lines)
        while True:
            try:
                row = next(reader)
                is_broken = len(lines.of_row) > 1 and self._has_swallowed_rows(lines.of_row, line)
            except StopIteration:
                return
            except csv.Error as error:
                if not self.mend or not all(map(self._could_be_a_row, lines.of_row[1:2])):
                    raise InputError(
                        f"The row that starts at line {line:,} has a quotation mark that is not closed or not doubled. "
                        'Correct it (write "" for a quotation mark in a quoted cell), or choose another separator.'
                    ) from error
                is_broken = True
            if is_broken:
                lines.keep_first()
                row, reader = self._loosely(lines.of_row[0]), self._reader(lines)
                self._note("stray quote", line)
            count += 1
            yield row if len(row) == self.width or not 0 < self.header_end < count else self._uneven(row, line)
            line += len(lines.of_row)
            lines.of_row.clear()

    @property
    def could_mend(self) -> bool:
        return not self._flaws.keys().isdisjoint(("stray quote", "rejoined", "swallowed", "rejoinable"))

    def warnings(self) -> Iterator[str]:
        merged = "A quoted cell that starts in {} runs over lines that look like rows, so rows may have been merged. "
        extra = "There are more cells than the header has in {}, so a text may be cut at a separator. "
        wording = {
            "stray quote": "A quotation mark in {} is not closed or not doubled. It was kept as text, and the lines "
            "after it are rows of their own (--no-mend reads it as written).",
            "rejoined": "A text in {} holds a separator but no quotes, and was joined again (--no-mend leaves it cut).",
            "swallowed": merged + "If so, correct the quotation mark there.",
            "suspect": merged + "If so, correct the quotation mark there.",
            "rejoinable": extra + "Put it in quotes.",
            "long": extra + "The rest is in extra columns: choose those as text too, or put the text in quotes.",
            "short": "There are fewer cells than the header has in {}. A line break may have split a row, or the file "
            "is cut short. Check there, and put any text with a line break in quotes.",
        }
        return (wording[flaw].format(places("line", lines)) for flaw, lines in self._flaws.items())

    def _reader(self, lines: _Lines) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, strict=True, **self.style)

    def _note(self, flaw: str, line: int) -> None:
        self._flaws.setdefault(flaw, []).append(line)

    def _could_be_a_row(self, line: str) -> bool:
        return not line.strip() or len(self._loosely(line)) >= self.width

    def _has_swallowed_rows(self, lines: list[str], line: int) -> bool:
        """Lines that each make a row are rows if their ids count up. With less to go on, it is only a suspicion."""
        if self.width > 1 and not all(self.separator in each or each.isspace() for each in reversed(lines)):
            return False
        filled = [each for each in lines if each.strip()]
        if self.width <= 2 and not (_INCH_MARK.search(lines[-1]) or any(map(is_value, self._loosely(filled[0])))):
            return False  # nothing below could find a sign, so a column of long texts isn't parsed line by line
        rows = list(takewhile(lambda row: len(row) == self.width, map(self._loosely, filled)))
        if len(rows) < len(filled):
            return False
        columns = [column for column in zip(*rows, strict=True) if all(map(is_value, column))]
        if any(map(_counts_up, columns)):
            if not self.mend:
                self._note("swallowed", line)
            return self.mend
        has_ids = any(len(set(map(len, column))) == 1 and column[0].isalnum() for column in columns)
        is_likely = self.width > 3 or (len(rows) > 2 and (has_ids or self.width > 2 or _INCH_MARK.search(lines[-1])))
        if is_likely and len(filled) == len(lines):
            self._note("suspect", line)
        return False

    def _loosely(self, line: str) -> list[str]:
        """One line's cells, where quotes count only in pairs around a whole cell."""
        line, separator = line.rstrip("\n"), re.escape(self.separator)
        pattern = rf'{separator}(?:"(.{{0,20000}}?)"(?={separator}|$)|([^{separator}]*))'
        cells = [quoted.replace('""', '"') or bare for quoted, bare in re.findall(pattern, self.separator + line)]
        if len(cells) < self.width and line.count(self.separator) == self.width - 1:
            return line.split(self.separator)
        opener = next((at for at, cell in enumerate(cells) if cell.startswith('"')), None)
        if opener is not None and (surplus := len(cells) - self.width) > 0:
            cells[opener : opener + surplus + 1] = [self.separator.join(cells[opener : opener + surplus + 1])]
        return cells

    def _uneven(self, row: list[str], line: int) -> list[str]:
        if len(row) < self.width:
            if any(map(str.strip, row)):
                self._note("short", line)
        elif any(map(str.strip, row[self.width :])):
            joined = row[:1]
            for cell in row[1:]:  # people put a space after a comma, and software doesn't
                if cell.startswith(" "):
                    joined[-1] += self.separator + cell
                else:
                    joined.append(cell)
            if len(joined) == self.width:
                self._note("rejoined" if self.mend else "rejoinable", line)
                return joined if self.mend else row
            self._note("long", line)
        return row
