"""WebVTT, SubRip and SBV captions: a row for each cue."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from catelab.errors import InputError
from catelab.text.reading.decoding import read_text
from catelab.text.reading.sources import Source
from catelab.text.reading.speakers import is_name
from catelab.text.reading.transcripts import Turn, from_turns
from catelab.text.table import ReadOptions, Table, counted

_STARTS = {
    "vtt": re.compile(r"WEBVTT\b"),
    "srt": re.compile(r"\d+ *\n[\d:]+[,.]\d+ *--> *[\d:]+[,.]\d"),
    "sbv": re.compile(r"\d+:\d\d:\d\d\.\d{3},\d+:\d\d:\d\d\.\d{3} *\n"),
}
_VOICE = re.compile(r"<v(?:\.[\w.]+)?\s+([^>]+)>")
_MARKUP = re.compile(r"</?(?:[a-zA-Z][^<>]*|[\d:.]+)>|\{\\[^{}]*\}")
_LABEL = re.compile(r"(?:\[(?P<bracketed>[^\]]{1,50})\]:|(?P<name>[^:：]{1,50})(?::(?=\s|$)|：))\s*(?P<said>.*)")
_CHANGE_MARK = re.compile(r"^(?:>>+|[-–](?!\d))\s*")


def caption_form(sample: str) -> str | None:
    return next((form for form, start in _STARTS.items() if start.match(sample.lstrip())), None)


def read_subtitles(source: Source, options: ReadOptions) -> Table:
    import webvtt

    lines = "\n".join(map(str.rstrip, read_text(source, options.encoding).lstrip().split("\n")))
    # YouTube starts a cue with an empty line, which the library would take for the cue's end.
    text = re.sub(r"(-->.*\n)\n(?=.*<c>)", r"\1", lines)
    form = caption_form(text)
    try:
        cues = webvtt.from_buffer(io.StringIO(text), format=form or source.suffix[1:]).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise InputError(
            "Its cues can't be read. Export the captions again, or read it as prose (--layout)."
        ) from error
    table = from_turns(_with_labels_as_speakers(list(_turns(cues, is_rolling="<c>" in text))), options.unit)
    if (lost := len(re.findall(r"\d *--> *\d.*\n.*\S", text)) - sum(bool(cue.lines) for cue in cues)) > 0:
        return table.with_warnings(f"{counted(lost, 'cue')} could not be read. Check that blank lines part the cues.")
    return table


def _turns(cues: Iterable[Any], is_rolling: bool) -> Iterator[Turn]:
    """Rolling captions show each line again in the next cue."""
    previous = ""
    for cue in cues:
        pieces = ["", *_VOICE.split(cue.raw_text)]
        for voice, said in zip(pieces[::2], pieces[1::2], strict=True):
            lines = [line for typed in said.split("\n") if (line := html.unescape(_MARKUP.sub("", typed)).strip())]
            fresh = lines[1:] if lines[:1] == [previous] and (is_rolling or len(lines) > 1) else lines
            previous = lines[-1] if lines else previous
            if fresh:
                yield Turn(html.unescape(voice).strip(), cue.start, [_CHANGE_MARK.sub("", line) for line in fresh])


def _with_labels_as_speakers(turns: list[Turn]) -> Iterator[Turn]:
    """Zoom writes "Ann: ..." in the cue. A label holds until the next."""
    labels = Counter(_label(line)[0] for turn in turns if not turn.speaker for line in turn.lines)
    names = {label for label, count in labels.items() if is_name(label, recurs=count > 1)}
    if sum(labels[name] for name in names) < 0.5 * len(turns):  # then "Remember: ..." is likelier than a speaker
        names = {name for name in names if labels[name] > 2 or name.isupper()}
    speaker = ""
    for turn in turns:
        part = Turn(turn.speaker or speaker, turn.time)
        for line in turn.lines:
            label, said = _label(line)
            if label in names and not turn.speaker:
                yield part
                speaker, part = label, Turn(label, turn.time, [said])
            else:
                part.lines.append(line)
        yield part


def _label(line: str) -> tuple[str, str]:
    match = _LABEL.fullmatch(line)
    return ((match["bracketed"] or match["name"]).strip(), match["said"]) if match else ("", line)
