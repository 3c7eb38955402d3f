"""Interviews, meetings and chats: a row for each turn, with its speaker and its time in columns of their own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from catelab.text.reading.columns import named_rows
from catelab.text.reading.plain import SENTENCE_END, WRAPPED_WIDTHS
from catelab.text.reading.speakers import INTERVIEWER, ROLE, SPEAKER, is_name
from catelab.text.table import TEXT, Table, Unit, counted

_CLOCK = r"\d{1,2}:\d{1,2}(?::\d{1,2})?(?:[.,-]\d{1,3})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_SPAN = rf"(?P<time>{_CLOCK})(?:\s*(?:-->|->|[-–])\s*{_CLOCK})?"
_TIME = rf"[\[(#]?{_SPAN}[\])#]?"
_DAY = r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4}"
_NAME = r"(?P<name>[^\W\d][^:：\t\[\]]{0,49}?)"
_SAID = r"(?P<said>.*)"
_COLON = r"\s?(?::(?:\s+|$)|：\s*)"

# How a turn opens.
_OPENERS = [
    re.compile(pattern)
    for pattern in (
        rf"\[?(?P<day>{_DAY}),? (?P<time>{_CLOCK})(?:\] | - )(?:~\s?)?(?P<name>[^:]{{1,50}}): {_SAID}",  # WhatsApp
        rf"(?:{_DAY} )?{_TIME}\s+From\s+{_NAME}(?:\s+[Tt]o\s+[^:]{{1,60}})?{_COLON}{_SAID}",  # Zoom's chat
        rf"{_TIME}\s*(?:[-–]\s*)?{_NAME}{_COLON}{_SAID}",
        rf"{_NAME}\s*[\[(]{_SPAN}[\])](?:{_COLON}|\s*){_SAID}",  # Rev
        rf"{_NAME}\s+{_TIME}{_COLON}{_SAID}",
        rf"\[{_NAME}\]\s*{_TIME}:?\s*{_SAID}",  # Zoom's captions
        rf"{_NAME}\s+(?:[-–|•]\s+)?{_TIME}(?P<said>)",  # Otter, Teams
        rf"{_TIME}\s+(?:[-–]\s+)?\[?{_NAME}\]?(?P<said>)",  # Word's Transcribe
        rf"(?:\d{{1,4}}\.?\s+)?{_NAME}{_COLON}(?:{_TIME}(?<=[\])#])\s*)?{_SAID}",  # the lines may be numbered
    )
]
# A name alone, or before a tab, could be anything. It opens a turn only among names such as "Interviewer".
_BARE_OPENER = re.compile(rf"(?P<time>){_NAME}(?:\t+|$|(?<=^[QA])\.\s+){_SAID}")
# "10:30 was too late" starts with a time too, so a bare one must stand alone, or have seconds or an end.
_TIMED_LINE = re.compile(
    rf"(?=[\[(#][^\])#]+[\])#]|[\d:.,]+(?:$|\t|\s*-->)|\d+:\d\d:\d\d\b){_TIME}\s*(?:[-–] )?{_SAID}"
)
_INNER_TIME = re.compile(rf" ?(?:\[{_CLOCK}\]|#{_CLOCK}#|\(\d+:\d\d:\d\d(?:\.\d+)?\))")
_EMPHASIS = re.compile(r"^(?:>>\s*|- )?\*\*([^*]{1,80})\*\*|^>>\s*")
_TOOLS_LINE = re.compile(
    r"Transcribed by https?://otter\.ai|.{1,60} (?:started|stopped) transcription|Transcription ended after [\d:]+"
    r"|This editable transcript was computer generated.*"
)
_LONGEST_OPENER = 200
_FEWEST_TURNS = 3
_LONGEST_HEADING = 600
_HEADING_LINES = 80


@dataclass
class Turn:
    speaker: str = ""
    time: str = ""
    lines: list[str] = field(default_factory=list)
    day: str = ""

    @property
    def text(self) -> str:
        blocks = (" ".join(block) for has_text, block in groupby(self.lines, bool) if has_text)
        return _INNER_TIME.sub("", "\n\n".join(blocks)).strip()


def is_transcript(lines: Sequence[str]) -> bool:
    """Whether a few speakers take turns, or times mark most passages. Lines such as "Note: ..." are neither."""
    lines = _tidied(lines)
    openers = _best_openers(lines)
    opened, passages = list(filter(None, openers)), _passages(lines, openers)
    if len(opened) < _FEWEST_TURNS or not any(openers[:_HEADING_LINES]):
        return sum(bool(_TIMED_LINE.fullmatch(line)) for line in lines) >= max(_FEWEST_TURNS, 0.3 * passages)
    if sum(bool(turn.text) for turn in _turns(lines, openers)) < 0.8 * len(opened):
        return False
    names = [match["name"].strip() for match in opened]
    counts = Counter(names)
    recurring = sum(count for count in counts.values() if count > 1) / len(names)
    alternates = len(counts) > 1 and 3 * sum(a != b for a, b in pairwise(names)) >= len(names)
    times = [match["time"] for match in opened if match["time"]]
    labelled = len(names) / passages
    if 2 * len(times) > len(opened):
        is_clock = len(counts) > 1 or times[0].startswith("0")  # unlike "John 3:16"
        return is_clock and recurring >= 0.3 and labelled >= 0.1
    if alternates and sum(bool(ROLE.fullmatch(name)) for name in names) >= 0.2 * len(names) and labelled >= 0.1:
        return recurring >= 0.5 or labelled >= 0.8
    return recurring >= 0.7 and labelled >= (0.6 if alternates else 0.95)


def read_transcript(lines: Iterable[str], unit: Unit | None) -> Table | None:
    tidy = _tidied(lines)
    heading, *turns = _turns(tidy, _best_openers(tidy))
    if not turns:
        return None
    if len(heading.text) > _LONGEST_HEADING:
        return from_turns([heading, *turns], unit)
    table = from_turns(turns, unit)
    if left_out := list(filter(None, heading.lines)):
        return table.with_notes(
            f'Left out {counted(len(left_out), "line")} above the first turn: "{left_out[0][:60]}".'
        )
    return table


def from_turns(turns: Iterable[Turn], unit: Unit | None) -> Table:
    """A row for each turn as it is written, for each run of turns by one speaker, or for each speaker."""
    groups: dict[object, list[Turn]] = {}
    spoken = (turn for turn in turns if turn.text)
    for run, (speaker, members) in enumerate(groupby(spoken, lambda turn: turn.speaker)):
        for number, turn in enumerate(members):
            groups.setdefault({"paragraph": run, "file": speaker}.get(unit or "", (run, number)), []).append(turn)
    rows = (
        (group[0].speaker, group[0].day, group[0].time, " ".join(turn.text for turn in group))
        for group in groups.values()
    )
    return named_rows((SPEAKER, "date", "time", TEXT), rows).with_options(layout="transcript", unit=unit or "line")


def _passages(lines: Sequence[str], openers: Sequence[re.Match[str] | None]) -> int:
    """How many turns there are, and other lines that start afresh, being neither wrapped nor a turn's first words."""
    count, goes_on, awaits_words = 0, False, False
    for line, opener in zip(lines, openers, strict=True):
        if line and not ((timed := _TIMED_LINE.fullmatch(line)) and not timed["said"]):
            count += bool(opener) or not (goes_on or awaits_words)
            awaits_words = bool(opener and not opener["said"])
        goes_on = len(line) in WRAPPED_WIDTHS and not SENTENCE_END.search(line)
    return count


def _tidied(lines: Iterable[str]) -> list[str]:
    stripped = (_EMPHASIS.sub(r"\1", line.replace("\u200e", "").replace("\xa0", " ").strip()) for line in lines)
    kept = [line for line in stripped if not _TOOLS_LINE.fullmatch(line)]
    filled = (at for at, line in enumerate(kept) if line)
    cue_numbers = {at for at, after in pairwise(filled) if kept[at].isdigit() and "-->" in kept[after]}
    return _with_names_beside_times([line for at, line in enumerate(kept) if at not in cue_numbers])


def _with_names_beside_times(lines: list[str]) -> list[str]:
    """Teams, Sonix and others give the time a line, and the speaker the line below or above it."""
    filled = [at for at, line in enumerate(lines) if line]
    times = [n for n, at in enumerate(filled) if (match := _TIMED_LINE.fullmatch(lines[at])) and not match["said"]]
    for step in (1, -1):
        pairs = [(filled[n], filled[n + step]) for n in times if 0 <= n + step < len(filled)]
        names = Counter(lines[at] for _, at in pairs if is_name(lines[at]))
        if len(times) >= _FEWEST_TURNS and names.total() >= 0.8 * len(times) and len(names) < names.total():
            for time_at, name_at in pairs:
                if lines[name_at] in names:
                    lines[time_at], lines[name_at] = f"{lines[name_at]} {lines[time_at]}", ""
            break
    return lines


def _best_openers(lines: Sequence[str]) -> list[re.Match[str] | None]:
    """For each line, the match that opens a turn there: in the file's usual way, or in another for a known speaker."""
    found = [*(_openers(lines, pattern) for pattern in _OPENERS), _bare_openers(lines)]
    usual = max(found, key=lambda openers: sum(map(bool, openers)))
    counts = Counter(match["name"] for openers in found[:-1] for match in openers if match)
    return [
        match or next((other for other in others if other and counts[other["name"]] > 1), None)
        for match, *others in zip(usual, *found[:-1], strict=True)
    ]


def _bare_openers(lines: Sequence[str]) -> list[re.Match[str] | None]:
    matches = list(map(_BARE_OPENER.fullmatch, lines))
    counts = Counter(match["name"] for match in matches if match)
    names = {name for name, count in counts.items() if count > 1 and is_name(name)}
    has_role = any(INTERVIEWER.fullmatch(name) and name != "I" for name in names)
    return [match if has_role and match and match["name"] in names else None for match in matches]


def _openers(lines: Sequence[str], pattern: re.Pattern[str]) -> list[re.Match[str] | None]:
    matches = [pattern.fullmatch(line) if ":" in line[:_LONGEST_OPENER] or "：" in line else None for line in lines]
    counts = Counter(match["name"].strip() for match in matches if match)
    is_chat = "day" in pattern.groupindex  # where a speaker may be a telephone number
    has_colon = _COLON in pattern.pattern  # without one, "Closed at 17:00" would pass for a label
    names = {name for name, count in counts.items() if is_chat or is_name(name, recurs=count > 1 and has_colon)}
    return [match if match and match["name"].strip() in names else None for match in matches]


def _turns(lines: Sequence[str], openers: Sequence[re.Match[str] | None]) -> Iterator[Turn]:
    """First what stands above any turn. Where nobody is named, each time opens one."""
    has_speakers = sum(map(bool, openers)) > 1
    turn, time = Turn(), ""
    for line, opener in zip(lines, openers, strict=True):
        if opener and has_speakers:
            yield turn
            parts = opener.groupdict("")
            turn, time = Turn(parts["name"].strip(), parts["time"] or time, [parts["said"]], parts.get("day", "")), ""
        elif timed := _TIMED_LINE.fullmatch(line):
            time = timed["time"]
            if not has_speakers:
                yield turn
                turn = Turn(time=time)
            turn.lines.append(timed["said"])
        else:
            turn.lines.append(line)
    yield turn
