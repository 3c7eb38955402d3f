"""WebVTT, SubRip and SBV captions: a row for each cue."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from catelab.ingest.reading.speakers import names_among
from catelab.ingest.reading.transcripts import Turn, from_turns
from catelab.ingest.table import Table, Unit, counted

_TIMING = r" *(\d+:[\d:]+(?:[.,]\d+)?)(?: *--> *\d.*|,\d+:\d\d:\d\d\.\d{3} *)$"
_START = re.compile(rf"WEBVTT\b|(?:\d+ *\n|(?=[\d:.]+,\d+:)){_TIMING}", re.MULTILINE)
_NUMBERED_CUE = re.compile(rf"^(?:\d+ *\n)?{_TIMING}", re.MULTILINE)
_NAMED_CUE = re.compile(rf"^(?:\d+ *\n|(?<=\n\n)(?!.*-->).+\n)?{_TIMING}", re.MULTILINE)
_COMMENT = re.compile(r"(?<=\n\n)NOTE\b.*(?:\n(?!.*-->).+)*")
_VOICE = re.compile(r"<v(?:\.[\w.]+)?\s+([^>]+)>")
_MARKUP = re.compile(r"</?(?:[a-zA-Z][\w.-]*(?: [^<>=]*=[^<>]*| [\w-]+)?|[\d:.]+)>|\{\\[^{}]*\}")
_LABEL = re.compile(r"(?:\[(?=[^\]]*\]:))?([^:：]{1,150}?)\]? *(?::(?=\s|$)|：)\s*(.*)")
_CHANGE_MARK = re.compile(r"^(?:>>+|[-–](?!\d))\s*")


def is_subtitles(sample: str) -> bool:
    return bool(_START.match(sample.lstrip()))


def read_subtitles(text: str, unit: Unit | None) -> Table:
    """A cue runs to the next one's times. Caption libraries stop at a blank line, and drop a cue that is misshapen."""
    is_vtt = text.lstrip().startswith("WEBVTT")
    text, comments = _COMMENT.subn("", text) if is_vtt else (text, 0)
    _, *cues = (_NAMED_CUE if is_vtt else _NUMBERED_CUE).split(text)
    turns = _turns(zip(cues[::2], cues[1::2], strict=True), is_rolling="<c>" in text)
    table = from_turns(_with_labels_as_speakers(list(turns)), unit)
    return table.with_notes(f"Left out {counted(comments, 'comment')} between the cues.") if comments else table


def _turns(cues: Iterable[tuple[str, str]], is_rolling: bool) -> Iterator[Turn]:
    """Rolling captions show each line again in the next cue."""
    previous = ""
    for start, cue in cues:
        pieces = ["", *_VOICE.split(cue)]
        for voice, said in zip(pieces[::2], pieces[1::2], strict=True):
            lines = [line for typed in said.split("\n") if (line := html.unescape(_MARKUP.sub("", typed)).strip())]
            fresh = lines[1:] if lines[:1] == [previous] and (is_rolling or len(lines) > 1) else lines
            previous = lines[-1] if lines else previous
            if fresh := [_CHANGE_MARK.sub("", line) for line in fresh]:
                yield Turn(html.unescape(voice).strip(), start.replace(",", "."), fresh)


def _with_labels_as_speakers(turns: list[Turn]) -> Iterator[Turn]:
    """Zoom writes "Ann: ..." in the cue. A label holds until the next."""
    matches = (_LABEL.fullmatch(line) for turn in turns if not turn.speaker for line in turn.lines)
    labels = Counter(match[1] for match in matches if match)
    is_each = all(len(turn.lines) == 1 for turn in turns) and labels.total() >= 0.9 * len(turns)
    names = names_among(labels, is_marked=is_each, is_each=is_each)
    if sum(labels[name] for name in names) < 0.5 * len(turns):  # then "Remember: ..." is likelier than a speaker
        names = {name for name in names if labels[name] > 2 or name.isupper()}
    speaker = ""
    for turn in turns:
        part = Turn(turn.speaker or speaker, turn.time)
        for line in turn.lines:
            if not turn.speaker and (match := _LABEL.fullmatch(line)) and match[1] in names:
                yield part
                speaker, part = match[1], Turn(match[1], turn.time, [match[2]])
            else:
                part.lines.append(line)
        yield part
