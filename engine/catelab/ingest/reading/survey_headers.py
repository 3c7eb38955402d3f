"""Headers of several rows, as survey and statistics tools write them, in whatever language."""

import re
from collections.abc import Sequence
from itertools import dropwhile, zip_longest

from catelab.ingest.reading.columns import Row
from catelab.ingest.table import name_key

_DEEPEST = 4
_NUMBER = re.compile(r"[-+$€£(]?\s?\d[\d\s.,:/TZ+-]*([%€)]|[AP]M)?")
_SERIAL = re.compile(r"R_\w{3,}|[A-Za-z]{1,5}[-_]?\d+|(?=.*\d)[0-9a-f-]{12,}")
_QUESTION = re.compile(r"[?？؟]\W*$")
_QUALTRICS_ID = re.compile(r"(Q|QID|V)\d+([_.]\w+)*|StartDate|EndDate|ResponseI[dD]")
_QUALTRICS_LABELS = {"responseid", "response id", "start date", "startdate", "end date", "recorded date"}
_OPEN_ENDED = {"open-ended response", "offene antwort", "réponse ouverte", "respuesta abierta", "resposta aberta"}
_OPEN_ENDED |= {"risposta aperta", "open antwoord"}
_CLOSED = {"response", "antwort", "beantwortung", "réponse", "respuesta", "resposta", "risposta", "reactie"}
_ORANGE_TYPES = {"discrete", "continuous", "string", "text", "time", "d", "c", "s", "t"}
_ORANGE_ROLES = re.compile(r"((class|meta|ignore|weight|[cmiw]|\w+=\S+)( |$))*")


def is_number(cell: str) -> bool:
    """Or a date, a time or an amount."""
    return bool(_NUMBER.fullmatch(cell))


def is_value(cell: str) -> bool:
    """A number or an id."""
    return is_number(cell) or bool(_SERIAL.fullmatch(cell))


def header_depth(rows: Sequence[Row]) -> int:
    """How many of these rows are the header, if the first one is."""
    first, second, third = [*rows[:3], (), (), ()][:3]
    if _is_import_ids(third) or (_is_orange(second) and third and all(map(_ORANGE_ROLES.fullmatch, third))):
        return 3
    is_known = _is_import_ids(second) or _is_orange(second) or _is_qualtrics(first, second, rows[2:])
    if is_known or _is_survey_monkey(second, rows[2:]) or (_is_grouped(first, second) and stands_out(rows[1:])):
        return 2
    return next((depth for depth in range(1, _DEEPEST) if not _labels_values(rows, depth)), _DEEPEST)


def labels_and_questions(header: Sequence[Row]) -> tuple[list[str], list[str]]:
    """Each column's name and its question."""
    if len(header) < 2 or _is_orange(header[1]):
        return [cell for row in header[:1] for cell in row], []
    first, second = zip(*zip_longest(header[0], header[1], fillvalue=""), strict=True)
    if _has_monkey_labels(second) or (first[0] and not second[0]) or _is_grouped(first, second):
        return _grouped_labels(first, second), []
    if all(second) and " " not in "".join(second) and " " in "".join(first):  # LimeSurvey puts the codes below
        first, second = second, first
    pairs = list(zip(first, second, strict=True))
    questions = ["" if below == above or below.startswith("{") else below for above, below in pairs]
    return [above or below for above, below in pairs], questions


def stands_out(rows: Sequence[Row]) -> bool:
    """Whether the first row has other words in all the columns where the rest give the same few answers, or numbers."""
    verdicts = []
    for first, *cells in zip_longest(*rows, fillvalue=""):
        below = list(filter(None, cells))
        is_typed = len(below) > 1 and all(map(is_value, below))
        if first and (is_typed or (len(below) > 2 and len(set(below)) < 0.7 * len(below))):
            verdicts.append(first not in below and not is_value(first))
    return len(verdicts) > 1 and all(verdicts)


def _is_grouped(first: Row, second: Row) -> bool:
    """Whether a question stands over several columns, which the second row names."""
    pairs = dropwhile(lambda pair: not pair[0], zip_longest(first, second, fillvalue=""))
    spanned = sum(bool(below) and not above for above, below in pairs)
    return sum(map(bool, first)) > 1 and spanned >= (1 if any(map(_QUESTION.search, first)) else 2)


def _grouped_labels(first: Row, second: Row) -> list[str]:
    names, question = [], ""
    for above, below in zip(first, second, strict=True):
        question = above or question  # a question stands only over the first of its columns
        is_generic = name_key(below) in ("", *_CLOSED, *_OPEN_ENDED)
        names.append(above if is_generic else f"{question} - {below}")
    return names


def _is_import_ids(row: Row) -> bool:
    return any("ImportId" in cell and cell.startswith("{") for cell in row)


def _is_orange(types: Row) -> bool:
    """A column of text is a "string". The type of a discrete column may be a list of its values."""
    known = [cell for cell in types if cell in _ORANGE_TYPES]
    return "string" in known and 2 * len(known) >= sum(map(bool, types)) and not any(map(is_value, types))


def _is_qualtrics(first: Row, second: Row, below: Sequence[Row]) -> bool:
    coded = [at for at, code in enumerate(first[: len(second)]) if _QUALTRICS_ID.fullmatch(code)]
    if any(name_key(second[at]) in _QUALTRICS_LABELS for at in coded):
        return True
    asked = [at for at in coded if _QUESTION.search(second[at])]
    answers = [row[at] for row in below for at in asked if at < len(row)]
    is_all_asked = len(asked) == len(coded) or (len(asked) > 1 and all(second))
    ask_back = 4 * sum(map(bool, map(_QUESTION.search, answers))) > len(answers)
    return bool(asked) and is_all_asked and not ask_back and not any(map(is_value, second))


def _has_monkey_labels(second: Row) -> bool:
    cells = set(map(name_key, second))
    return bool(cells & _OPEN_ENDED) or (bool(cells & {*_CLOSED, "other (please specify)"}) and not second[0])


def _is_survey_monkey(second: Row, below: Sequence[Row]) -> bool:
    """In any language, its second row is empty under the respondent's id, the collector's and the dates."""
    has_ids = bool(below) and all(len(row) > 4 and all(map(is_number, row[:4])) for row in below if any(row))
    return _has_monkey_labels(second) or (has_ids and not any(second[:4]) and any(second))


def _labels_values(rows: Sequence[Row], at: int) -> bool:
    """Whether a row holds labels in all the columns where the rows under the header hold numbers, dates or ids."""
    below = [row for row in rows[at + 1 :] if any(row)]
    if len(below) < 2 or not any(rows[at]):
        return False
    row, typed = rows[at], []
    for name, label, *cells in zip_longest(rows[0], row, *below, fillvalue=""):
        filled = [cell for cell in cells[_DEEPEST - at - 1 :] or cells[-1:] if cell]
        if name and not label and 2 * len(filled) > len(cells):
            return False
        if filled and label and sum(map(is_value, filled)) >= 0.9 * len(filled):
            if is_value(name) and is_value(label):
                return False
            typed.append(label)
    if not typed or any(is_value(label) or not any(map(str.isalpha, label)) for label in typed):
        return False
    # One word in place of one number may be a respondent's slip, and "NA" in several is a row of missing values.
    return len(set(typed)) > 1 or any(map(_QUESTION.search, row)) or name_key(typed[0]) == name_key(rows[0][0])
