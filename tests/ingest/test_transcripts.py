import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ingest.made_up_files import in_form, read, zipped

from catelab.errors import InputError

TURNS = [
    ("Ann Lee", "How was the library today?"),
    ("Noor", "It opens at 10:30, which is late. My view: open at nine."),
    ("Ann Lee", "And the staff?"),
    ("Noor", "Kind, on the whole"),
]
WORDS = st.sampled_from(["so", "café", "it's", "at 10:30 or", "well,", "no.", "why?", "(laughs)", "2", "a & b"])
FORMS = {
    "labels": ("txt", "", "{name}: {said}\n"),
    "tabs": ("txt", "", "{name}:\t{said}\n"),
    "label above": ("txt", "", "{name}:\n{said}\n\n"),
    "markdown": ("md", "# Library talk\n\n", "**{name}:** {said}\n\n"),
    "word": ("docx", "Interview 4\nDate: 3 May\n", "{name}: {said}\n"),
    "time first": ("txt", "", "[00:00:0{n}] {name}: {said}\n"),
    "time and tabs": ("txt", "", "00:00:0{n}\t{name}:\t{said}\n"),
    "f4": ("rtf", "", "{name}: {said} #00:00:0{n}-2#\n"),
    "rev": ("txt", "", "{name} (00:0{n}):\n{said}\n\n"),
    "trint": ("txt", "", "{name}: [00:00:0{n}] {said}\n\n"),
    "otter": ("txt", "SUMMARY KEYWORDS\nlibrary, staff\n\n", "{name}  0:0{n}  \n{said}\n\n"),
    "teams": (
        "docx",
        "Library talk\nMarch 4, 2024, 2:00PM\nAnn Lee started transcription\n",
        "{name}   0:0{n}\n{said}\n",
    ),
    "old teams": ("docx", "", "0:0:{n}.0 --> 0:0:{n}.900\n{name}\n{said}\n"),
    "name above time": ("txt", "", "{name}\n00:0{n}\n{said}\n\n"),
    "word transcribe": ("docx", "Transcript\n", "00:00:0{n} {name}\n{said}\n"),
    "meet": ("txt", "", "00:0{n}:00\n\n{name}: {said}\n"),
    "zoom captions": ("txt", "", "[{name}] 14:00:0{n}\n{said}\n\n"),
    "zoom chat": ("txt", "", "14:00:0{n} From {name} to Everyone:\n\t{said}\n"),
    "whatsapp": ("txt", "", "04/03/2024, 14:0{n} - {name}: {said}\n"),
    "zoom vtt": ("vtt", "WEBVTT\n\n", "{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{name}: {said}\n\n"),
    "teams vtt": ("vtt", "WEBVTT\n\nNOTE by Teams\n\n", "a1/{n}-0\n0:0:{n}.0 --> 0:0:{n}.9\n<v {name}>{said}</v>\n\n"),
    "srt": ("txt", "", "{n} \n00:00:0{n},000 --> 00:00:0{n},900 \n{{\\an8}}{name}: <i>{said}</i>\n\n"),
    "srt in word": ("docx", "", "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{name}: {said}\n"),
    "sbv": ("sbv", "", "0:00:0{n}.000,0:00:0{n}.900\n>> {name}: {said}\n\n"),
}


def written(form, turns=TURNS):
    suffix, heading, turn = FORMS[form]
    text = heading + "".join(turn.format(n=n, name=name, said=said) for n, (name, said) in enumerate(turns, 1))
    return f"a.{suffix}", in_form(suffix, text)


def spoken(table):
    return list(zip(table.column("speaker"), table.texts(), strict=True))


@pytest.mark.parametrize("form", FORMS)
def test_speakers_are_a_column_and_times_are_not_text(form):
    assert spoken(read(*written(form))) == TURNS


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    form=st.sampled_from([form for form, (suffix, *_) in FORMS.items() if suffix not in ("docx", "rtf")]),
    names=st.lists(
        st.sampled_from(["I", "P2", "Dr. de Vries", "Lee, Ann (Guest)", "Åsa", "李明"]),
        min_size=2,
        max_size=2,
        unique=True,
    ),
    texts=st.lists(st.lists(WORDS, min_size=3, max_size=7).map(" ".join), min_size=4, max_size=8),
)
def test_any_talk_reads_back_the_same(form, names, texts):
    turns = [(names[n % 2], text) for n, text in enumerate(texts)]
    assert spoken(read(*written(form, turns))) == turns


@pytest.mark.parametrize(
    "text",
    [
        "Pros: light\nCons: dear\nPros: quiet\nCons: small\nPros: near\nCons: cold",
        "From: Ann\nTo: Noor\nSubject: keys\nFrom: Noor\nTo: Ann\nSubject: keys",
        "Paris: talks stall\nLima: floods recede\nOslo: fares rise\nRome: strike ends",
        "Parking: awful\nGood food\nRude staff\nFood: cold\nToo far\nParking: dear\nFine\nFood: good\nNever again",
        "Closed at 5: too early\nFine\nRude staff",
        "Researcher\nTeacher\nResearcher\nNurse\nTeacher\nretired now\nNurse",
        "10:30 is too late\n9:00 would suit me\n12:15 is lunch time\nOpen until 18:00",
        "Closed at 17:00\nWaited until 10:30\nClosed at 16:00\nWaited until 11:00",
        "John 3:16\nFor so it was.\nJohn 3:17\nAnd so it is.\nJohn 3:18\nAnd so it will be.",
    ],
)
def test_other_text_with_colons_and_times_is_no_transcript(text):
    assert read("a.txt", text).texts() == text.split("\n")


@pytest.mark.parametrize("turn", ["{}\n{}\n\n", "{}\t{}\n", "7\t{}: {}\n", "<tr><td>{}</td><td>{}</td></tr>"])
def test_an_interviewer_is_known_without_a_colon(turn):
    turns = [(name.replace("Ann Lee", "Interviewer"), said) for name, said in TURNS]
    text = "".join(turn.format(*each) for each in turns)
    assert spoken(read("a.html", f"<table>{text}") if "<" in turn else read("a.txt", text)) == turns


@pytest.mark.parametrize("names", [["Moderator", "Ann", "Bo", "Moderator", "Cy", "Di"], ["Noor"] * 3])
def test_a_group_and_a_monologue(names):
    turns = [(name, "That is so.") for name in names]
    assert spoken(read(*written("labels", turns))) == turns


def test_tables_with_a_speaker_column():
    rows = "Speaker\tWords\n" + "Interviewer\tWhy?\nNoor\tIt was too far.\n" * 2
    segments = [
        {"start": 0, "speaker": name, "text": said}
        for name, said in [("Interviewer", "Why?"), ("Noor", "It was too far.")] * 2
    ]
    for name, content in (("a.txt", rows), ("a.json", json.dumps({"text": "All of it", "segments": segments}))):
        assert read(name, content, without_speakers=("Interviewer",)).texts() == ["It was too far."] * 2


def test_a_turn_runs_to_the_next_and_a_long_opening_is_kept():
    talk = "I: Why?\n\nP: It was\nfar.\n\nThe thing is: no bus.\n\nI: And?\n\nP: Rain.\n"
    assert read("a.txt", talk).texts() == ["Why?", "It was far.\n\nThe thing is: no bus.", "And?", "Rain."]
    assert spoken(read("a.txt", "We met. " * 100 + "\n\n" + talk))[0] == ("", ("We met. " * 100).strip())
    assert 'above the first turn: "Talk 4"' in read("a.txt", "Talk 4\n" + talk).notes[0]


def test_only_some_turns_have_a_time():
    talk = "".join(f"[00:0{n}] " * (n != 1) + f"{name}: {said}\n" for n, (name, said) in enumerate(TURNS))
    assert spoken(read("a.txt", talk)) == TURNS


def test_times_without_speakers():
    for line in ("0:0{}\n{}\n", "[00:0{}.000 --> 00:09.000] {}\n"):
        table = read("a.txt", "".join(line.format(n, said) for n, (_, said) in enumerate(TURNS)))
        assert (table.columns, table.texts()) == (["time", "text"], [said for _, said in TURNS])


def test_rolling_captions_say_each_line_once():
    cues = [" \nwe<00:00:01.000><c> came</c>", "we came\n ", "we came\nby<00:00:03.000><c> bus</c>", "by bus\n "]
    text = "WEBVTT\nKind: captions\n\n" + "".join(
        f"00:00:0{n}.000 --> 00:00:09.000\n{cue}\n\n" for n, cue in enumerate(cues)
    )
    assert read("a.vtt", text).texts() == ["we came", "by bus"]


def test_the_reading_can_be_changed():
    name, content = written("zoom vtt", [("Ann", "So"), ("Ann", "why?"), ("Noor", "Rain."), ("Ann", "Oh.")])
    assert read(name, content, unit="paragraph").texts() == ["So why?", "Rain.", "Oh."]
    assert read(name, content, unit="file").texts() == ["So why? Oh.", "Rain."]
    assert read(*written("labels"), layout="prose").texts()[0] == "Ann Lee: How was the library today?"
    assert spoken(read("a.txt", "Ann: So?\nNoor: No.", layout="transcript")) == [("Ann", "So?"), ("Noor", "No.")]
    with pytest.raises(InputError, match="No speakers or times"):
        read("a.txt", "Fine\nSlow", layout="transcript")


def test_a_speaker_is_left_out_of_every_file():
    archive = zipped({f"{n}.txt": written("labels")[1] for n in range(20)})
    assert spoken(read("a.zip", archive, without_speakers=("ann lee",))) == TURNS[1::2] * 20
    for names, message in ((("Bo",), '"Ann Lee", "Noor"'), (("Ann Lee", "Noor"), "Every speaker")):
        with pytest.raises(InputError, match=message):
            read(*written("labels"), without_speakers=names)
