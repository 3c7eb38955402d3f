"""Interviews, meetings and chats: a row for each turn, with its speaker and its time in columns of their own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from catelab.ingest.reading.columns import named_rows
from catelab.ingest.reading.notices import IPHONE_MARK, LEFT_OUT, MARKS, is_group_notice, moved_note, split_messages
from catelab.ingest.reading.openers import CLOCK, DATED_LINE, TIMED_LINE, Opener, find_openers
from catelab.ingest.reading.plain import SENTENCE_END, WRAPPED_WIDTHS, blocks
from catelab.ingest.reading.speakers import ROLE, SPEAKER, is_name
from catelab.ingest.table import TEXT, Table, Unit, counted

_INNER_TIME = re.compile(rf" ?(?:\[{CLOCK}\]|#{CLOCK}#|\(\d+:\d\d:\d\d(?:\.\d+)?\))|{IPHONE_MARK}")
_EMPHASIS = re.compile(r"^(?:>>\s*|- )?\*\*([^*]{1,80})\*\*|^>>\s*")
_DIRECTION_MARKS = re.compile(r"[\u200f\u202a-\u202e\u2066-\u2069\ufeff]|^\u200e+")
_TOOLS_LINE = re.compile(
    r"Transcribed by https?://otter\.ai|[^:]{1,60} (?:started|stopped) transcription|Transcription ended after [\d:]+"
    r"|This editable transcript was computer generated.*"
)
_SAMPLE_LINES = 400
_FEWEST_TURNS = 3
_LONGEST_HEADING = 600
_HEADING_LINES = 80


@dataclass
class Turn:
    speaker: str = ""
    time: str = ""
    lines: list[str] = field(default_factory=list)
    day: str = ""
    left_out: list[str] = field(default_factory=list)  # what software wrote in it, or below it

    @property
    def text(self) -> str:
        return _INNER_TIME.sub("", "\n\n".join(map(" ".join, blocks(self.lines)))).strip()


def is_transcript(lines: Sequence[str]) -> bool:
    """Whether a few speakers take turns, or times mark most passages. Lines such as "Note: ..." are neither."""
    lines = _tidied(lines[:_SAMPLE_LINES])
    openers = find_openers(lines)
    opened, passages = list(filter(None, openers)), _passages(lines, openers)
    if len(opened) < _FEWEST_TURNS or not (any(openers[:_HEADING_LINES]) or opened[0].day):
        return sum(bool(TIMED_LINE.fullmatch(line)) for line in lines) >= max(_FEWEST_TURNS, 0.3 * passages)
    if sum(not turn.text for turn in list(_turns(lines, openers))[1:]) > 0.2 * len(opened):
        return False
    names = [opener.name for opener in opened]
    counts = Counter(names)
    recurring = sum(count for count in counts.values() if count > 1) / len(names)
    alternates = len(counts) > 1 and 3 * sum(a != b for a, b in pairwise(names)) >= len(names)
    timed = [opener for opener in opened if opener.time]
    labelled = len(names) / passages
    if 2 * len(timed) > len(opened):
        is_logged = bool(timed[0].day) or timed[0].time.count(":") > 1  # in a large meeting, most write once
        is_clock = is_logged or len(counts) > 1 or timed[0].time.startswith("0")  # unlike "John 3:16"
        fewest = 0.5 if recurring < 0.3 else 0.02 if timed[0].day else 0.1
        return is_clock and (is_logged or recurring >= 0.3) and labelled >= fewest
    if alternates and sum(bool(ROLE.fullmatch(name)) for name in names) >= 0.2 * len(names) and labelled >= 0.1:
        return recurring >= 0.5 or labelled >= 0.8
    return recurring >= 0.7 and labelled >= (0.6 if alternates else 0.95)


def starts_with_turn(lines: Sequence[str]) -> bool:
    """A transcript may be set with tabs or in a table. Unlike a real table, it then has no header to leave out."""
    head = _tidied(lines[:_SAMPLE_LINES])
    return is_transcript(lines) and not next(_turns(head, find_openers(head))).text


def read_transcript(lines: Iterable[str], unit: Unit | None) -> Table | None:
    tidy = _tidied(lines)
    heading, *turns = _turns(tidy, find_openers(tidy))
    if not turns:
        return None
    sent = [turn for turn in turns if turn.speaker and turn.time]
    for turn, (own, added) in zip(sent, split_messages("\n".join(each.lines).strip() for each in sent), strict=True):
        turn.lines, turn.left_out = own.split("\n"), [*filter(None, [added]), *turn.left_out]
    if len(heading.text) > _LONGEST_HEADING:
        return from_turns([heading, *turns], unit)
    turns[0].left_out[:0] = heading.left_out
    table = from_turns(turns, unit)
    if above := list(filter(None, heading.lines)):
        return table.with_notes(f'Left out {counted(len(above), "line")} above the first turn: "{above[0][:60]}".')
    return table


def from_turns(turns: Iterable[Turn], unit: Unit | None) -> Table:
    """A row for each turn as it is written, for each run of turns by one speaker, or for each speaker."""
    groups: dict[object, list[Turn]] = {}
    spoken = (turn for turn in turns if turn.text or turn.left_out)
    for run, (speaker, members) in enumerate(groupby(spoken, lambda turn: turn.speaker)):
        for number, turn in enumerate(members):
            groups.setdefault({"paragraph": run, "file": speaker}.get(unit or "", (run, number)), []).append(turn)

    def row(group: list[Turn]) -> tuple[str, ...]:
        said = [turn.text for turn in group if turn.text not in MARKS] or [group[0].text]
        left_out = "\n".join(line for turn in group for line in turn.left_out).replace(IPHONE_MARK, "")
        return group[0].speaker, group[0].day, group[0].time, left_out, " ".join(said)

    table = named_rows((SPEAKER, "date", "time", LEFT_OUT, TEXT), map(row, groups.values()))
    if LEFT_OUT in table.columns:
        table = table.with_notes(moved_note("Notices, attachments, reactions and quotations", table.column(LEFT_OUT)))
    return table.with_options(layout="transcript", unit=unit or "line")


def _passages(lines: Sequence[str], openers: Sequence[Opener | None]) -> int:
    """How many turns there are, and other lines that start afresh, being neither wrapped nor a turn's first words."""
    count, goes_on, awaits_words = 0, False, False
    for line, opener in zip(lines, openers, strict=True):
        if line and not ((timed := TIMED_LINE.fullmatch(line)) and not timed["said"]):
            count += bool(opener) or not (goes_on or awaits_words)
            awaits_words = bool(opener and not opener.said)
        goes_on = len(line) in WRAPPED_WIDTHS and not SENTENCE_END.search(line)
    return count


def _tidied(lines: Iterable[str]) -> list[str]:
    spaced = (_DIRECTION_MARKS.sub("", line).replace("\xa0", " ").replace("\u202f", " ").strip() for line in lines)
    kept = [_EMPHASIS.sub(r"\1", line) for line in spaced]
    filled = (at for at, line in enumerate(kept) if line)
    cue_numbers = {at for at, after in pairwise(filled) if kept[at].isdigit() and "-->" in kept[after]}
    return _with_names_beside_times([line for at, line in enumerate(kept) if at not in cue_numbers])


def _with_names_beside_times(lines: list[str]) -> list[str]:
    """Teams, Sonix and others give the time a line, and the speaker the line below or above it."""
    filled = [at for at, line in enumerate(lines) if line]
    times = [n for n, at in enumerate(filled) if (match := TIMED_LINE.fullmatch(lines[at])) and not match["said"]]
    for step in (1, -1):
        pairs = [(filled[n], filled[n + step]) for n in times if 0 <= n + step < len(filled)]
        labels = Counter(lines[at] for _, at in pairs)
        names = {label for label, count in labels.items() if is_name(label, recurs=count > 1)}
        named = [(time_at, name_at) for time_at, name_at in pairs if lines[name_at] in names]
        if len(times) >= _FEWEST_TURNS and len(named) >= 0.8 * len(times) and len(names) < len(named):
            for time_at, name_at in named:
                lines[time_at], lines[name_at] = f"{lines[name_at]}\t{lines[time_at]}", ""
            break
    return lines


def _turns(lines: Sequence[str], openers: Sequence[Opener | None]) -> Iterator[Turn]:
    """First what stands above any turn. Where nobody is named, each time opens one."""
    has_speakers = sum(map(bool, openers)) > 1
    is_chat = has_speakers and all(opener.day for opener in openers if opener)
    turn, time = Turn(), ""
    for line, opener in zip(lines, openers, strict=True):
        is_typed = is_chat or (turn.speaker and turn.time and not any(turn.lines))  # a message may be just "10:30"
        if opener and has_speakers and not (is_chat and is_group_notice(opener.name, opener.said)):
            yield turn
            turn, time = Turn(opener.name, opener.time or time, [opener.said], opener.day), ""
        elif is_chat and (dated := DATED_LINE.fullmatch(line)):
            turn.left_out.append(dated["said"])
        elif _TOOLS_LINE.fullmatch(line):
            turn.left_out.append(line)
        elif (timed := TIMED_LINE.fullmatch(line)) and not is_typed:
            time = timed["time"]
            if not has_speakers:
                yield turn
                turn = Turn(time=time)
            turn.lines.append(timed["said"])
        else:
            turn.lines.append(line)
    yield turn
