"""Lines of a CSV file to rows, minding the stray quotation marks and separators that merge or split them."""

import csv
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, pairwise, takewhile
from typing import Any

from catelab.errors import InputError
from catelab.ingest.reading.columns import Row
from catelab.ingest.reading.survey_headers import is_value
from catelab.ingest.table import places

_LAST_NUMBER = re.compile(r"\d{1,18}$")
_INCH_MARK = re.compile(r' \d\d?"$')

_STRAY_QUOTE = (
    "A quotation mark in {} is not closed or not doubled. It was kept as text (--no-mend reads it as written)."
)
_REJOINED = "A text in {} holds a separator but no quotes, and was joined again (--no-mend leaves it cut)."
_MERGED = (
    "A quoted cell that starts in {} runs over lines that look like rows. If they are, correct its quotation mark."
)
_LONG = (
    "There are more cells than the header has in {}. Choose the extra columns as text too, or put the text in quotes."
)
_SHORT = "There are fewer cells than the header has in {}. If a line break has split a text there, put it in quotes."


def _counts_up(ids: Sequence[str]) -> bool:
    numbers = [int(found[0]) for each in ids if (found := _LAST_NUMBER.search(each))]
    return len(numbers) == len(ids) > 1 and all(after == before + 1 for before, after in pairwise(numbers))


@dataclass
class RowReader:
    """`width` is the number of cells that a row should have, and rows are held to it after `header_end` rows."""

    separator: str
    style: dict[str, Any]
    width: int
    header_end: int
    mend: bool
    could_mend: bool = False
    _flaws: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def rows(self, text: Iterable[str], first_line: int = 1) -> Iterator[Row]:
        rest, again, of_row, line = iter(text), deque[str](), list[str](), first_line

        def lines() -> Iterator[str]:
            while each := again.popleft() if again else next(rest, ""):
                of_row.append(each)
                yield each

        start = partial(csv.reader, delimiter=self.separator, strict=True, **self.style)
        reader = start(lines())
        for number in count(1):
            try:
                row = next(reader)
                is_broken = len(of_row) > 1 and self._has_swallowed_rows(of_row, line)
            except StopIteration:
                return
            except csv.Error as error:
                goes_on = any(each.strip() and len(self._loosely(each)) < self.width for each in of_row[1:2])
                if not (is_broken := self.mend and not goes_on):
                    raise InputError(
                        f"The row that starts at line {line:,} has a quotation mark that is not closed or not doubled. "
                        'Correct it (write "" for a quotation mark in a quoted cell), or choose another separator.'
                    ) from error
            if is_broken:  # its first line is a row, and the others are read again
                again.extendleft(reversed(of_row[1:]))
                row, reader, self.could_mend = self._loosely(of_row[0]), start(lines()), True
                self._flaws[_STRAY_QUOTE].append(line)
            yield row if len(row) == self.width or not 0 < self.header_end < number else self._uneven(row, line)
            line += 1 if is_broken else len(of_row)
            of_row.clear()

    def warnings(self) -> Iterator[str]:
        return (flaw.format(places("line", lines)) for flaw, lines in self._flaws.items())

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
        is_sure = any(map(_counts_up, columns))
        has_ids = any(len(set(map(len, column))) == 1 and column[0].isalnum() for column in columns)
        is_likely = self.width > 3 or (len(rows) > 2 and (has_ids or self.width > 2 or _INCH_MARK.search(lines[-1])))
        if (not self.mend) if is_sure else is_likely and len(filled) == len(lines):
            self._flaws[_MERGED].append(line)
        self.could_mend |= is_sure
        return is_sure and self.mend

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
        if len(row) < self.width and any(map(str.strip, row)):
            self._flaws[_SHORT].append(line)
        elif any(map(str.strip, row[self.width :])):
            # People put a space after a comma, and software doesn't.
            starts = [at for at, cell in enumerate(row) if not (at and cell.startswith(" "))]
            is_joinable = len(starts) == self.width
            self.could_mend |= is_joinable
            self._flaws[_REJOINED if is_joinable and self.mend else _LONG].append(line)
            if is_joinable and self.mend:
                return [self.separator.join(row[start:end]) for start, end in pairwise([*starts, len(row)])]
        return row
