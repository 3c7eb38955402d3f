"""Chats and meetings in any locale, and the words that their apps add."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ingest.made_up_files import check_no_word_is_lost, read
from text.made_up_text import filler

from catelab.text.building import build_corpus
from catelab.text.corpus import RowStatus

SAID = ["The fare went up again this year.", "Note: kind staff", "Late at 10:30 - twice", "No ramp"]
LINES = [
    "14/03/2024, 09:1{n} - {name}: {said}",
    "3/14/24, 9:1{n}\u202fPM - {name}: {said}",
    "14/3/2024, 9:1{n} p.\xa0m. - {name}: {said}",
    "14/03/2024 à 09:1{n} - {name}\xa0: {said}",
    "2024-03-14, 09 h 1{n} - {name}: {said}",
    "14.3.2024 klo 9.1{n} - {name}: {said}",
    "14/03/24 09.1{n} - {name}: {said}",
    "14.03.24, 3:1{n} nachm. - {name}: {said}",
    "14/03/24, 3:1{n} da tarde - {name}: {said}",
    "14.03.24 г., 9:1{n} ч. - {name}: {said}",
    "2024/3/14 下午3:1{n} - {name}: {said}",
    "2024년 3월 14일 오후 3:1{n} - {name}: {said}",
    "2024. 3. 14. 오후 3:1{n} - {name}: {said}",
    "١٤\u200f/٣\u200f/٢٠٢٤، ٩:١{n} م - {name}: {said}",
    "09:1{n}, 14/03/2024 - {name}: {said}",
    "[14.03.24, 09:1{n}:05] ~\u202f{name}: {said}",
    "[14/03/2024 09.1{n}.05] \u202a{name}\u202c: {said}",
    "14/03/2024 09:1{n}:05: {name}: {said}",
    "2024/03/14(木) 9:1{n} - {name}: {said}",
    "09:1{n}:05\t From  {name} : {said}",
    "09:1{n}:05 From  {name}  to  Hosts and panelists:\n\t{said}",
    "2024-03-14 09:1{n}:05 From {name} to Everyone:\n\t{said}",
    "09:1{n}:05 Von {name} an Alle:\n\t{said}",
    "09:1{n}:05 De {name} à Tout le monde:\n\t{said}",
    "09.1{n}.05 Fra {name} til Alle:\n\t{said}",
    "09:1{n}:05 从 {name} 至 所有人:\n\t{said}",
    "00:1{n}:05\t{name}:\t{said}",
    "{name}  1:0{n}\n{said}\n",
    "{name}, [14.03.2024 09:1{n}]\n{said}\n",
    "[{name}] 09:1{n}:05\n{said}\n",
    "14 Mar 2024, 09:1{n} - {name}: {said}",
    "{name}  1.0{n}\n{said}\n",
    "2024년 3월 14일 오후 3:1{n}, {name} : {said}",
    "[{name}] [오후 3:1{n}] {said}",
    "09:1{n}\t{name}\t{said}",
    "[09:1{n}] <{name}> {said}",
    "[14-Mar-24 09:1{n} AM] {name}\n{said}\n",
    "from {name} to everyone:    9:1{n} AM\n{said}",
]
NAMES = [
    "Ann Lee",
    "ann.lee@example.org",
    "+44 7700 900123",
    "mum ❤️",
    "李明",
    "2nd floor desk - Depot",
    "Ana Ruiz (she/her) Town Hall / example.org / Riders Forum",
]


def chat(line, turns):
    return "".join(line.format(n=n % 10, name=name, said=said) + "\n" for n, (name, said) in enumerate(turns))


def spoken(content):
    table = read("a.txt", content)
    return list(zip(table.column("speaker"), table.texts(), strict=True))


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_speakers_are_found_in_any_clock_and_with_any_name(line):
    for name in NAMES:
        turns = list(zip([name, "Bo"] * 2, SAID, strict=True))
        assert spoken(chat(line, turns)) == turns


@pytest.mark.parametrize("line", [LINES[0], LINES[19], LINES[22], LINES[26]], ids=range(4))
def test_a_meeting_where_each_writes_once(line):
    turns = list(zip([*NAMES, "Bo", "Cy Lam", "Di"], SAID * 3, strict=False))
    assert spoken(chat(line, turns)) == turns


def test_a_private_message_is_its_senders():
    turns = list(zip(["Ann Lee", "Bo", "Ann Lee to Bo(Privately)", "Bo"], SAID, strict=True))
    assert [name for name, _ in spoken(chat(LINES[19], turns))] == ["Ann Lee", "Bo"] * 2


def test_a_message_may_look_like_a_turn_or_a_time():
    turns = list(
        zip(["Ann", "Bo"] * 3, ["Question: when?", "10:30", "Question: where?", "Ann: here", "So"], strict=False)
    )
    assert spoken(chat(LINES[20], turns)) == turns


@pytest.mark.parametrize("names", [["Dr. Ann de Vries", "Dr. Bo de Wit"], ["De Wit", "De Jong"]])
def test_names_that_start_alike_are_kept_whole(names):
    turns = list(zip(names * 2, SAID, strict=True))
    assert spoken(chat("00:00:0{n} {name}: {said}", turns)) == turns


def test_a_short_caption_is_no_speaker():
    said = ["Yes", "and so we went there by bus", "Yes", "though it was late", "and dear"]
    assert read("a.txt", "".join(f"[00:0{n}] {text}\n" for n, text in enumerate(said))).texts() == said


def test_a_log_or_a_diary_is_no_chat():
    for lines in (
        [f"2024-03-14 09:1{n}:00 {level}: bus late" for n, level in enumerate(["INFO", "ERROR"] * 3)],
        [
            f"14/03/2024, 09:1{n} - {said}"
            for n, said in enumerate(["went out: rain", "got home", "ate late: soup"] * 1)
        ],
    ):
        assert read("a.txt", "\n".join(lines)).texts() == lines


@pytest.mark.parametrize(
    "notice",
    [
        "14/03/2024, 09:20 - Bo left",
        "14/03/2024, 09:20 - Cy ist über den Einladungslink beigetreten.",
        '14/03/2024, 09:20 - Bo changed the subject from "Riders" to "Riders: late"',
        "[14/03/2024, 09:20:00] Riders: \u200eMessages and calls are end-to-end encrypted. Tap to learn more.",
    ],
)
def test_a_groups_notices_are_no_messages(notice):
    turns = list(zip(["Ann", "Bo"] * 2, SAID, strict=True))
    content = f"{notice}\n{chat(LINES[0], turns[:2])}{notice}\n{chat(LINES[0], turns[2:])}"
    assert spoken(content) == turns
    assert [cell[-5:] for cell in read("a.txt", content).column("left out")] == [notice[-5:]] * 2 + [""] * 2
    assert '"left out" in 2 rows' in read("a.txt", content).notes[0]


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ('Reacted to "The fare went up aga..." with 👍', "[reaction]"),
        ('Reacted to "What was said before..." with 👍🏽', "[reaction]"),
        ('Removed a ❤️ reaction from "No ramp"', "[reaction]"),
        ('Hat auf "The fare went up aga..." mit 👍 reagiert', "[reaction]"),
        ('Replying to "The fare went up aga..."\n\n\tBy a third.', "By a third."),
        ("Répondre à « The fare went up aga... »\n\tD'un tiers.", "D'un tiers."),
        ('Antwort auf "No ramp"\n\tDoch.', "Doch."),
        ("<Medien ausgeschlossen>", "[attachment]"),
        ("IMG-20240314-WA0001.jpg (archivo adjunto)\nOur stop", "Our stop"),
        ("\u200e<attached: 00000012-PHOTO.jpg>", "[attachment]"),
        ("Plan.pdf • \u200e3 pages \u200edocument omitted", "[attachment]"),
        ("By a third <This message was edited>", "By a third"),
        ("Diese Nachricht wurde gelöscht.", "[notice]"),
        ('I agree with "No ramp"', None),
        ('They call it "a service" 🙄', None),
        ("I booked on example.com (never again)", None),
        ("It costs <5 or >9", None),
    ],
)
def test_what_the_app_wrote_leaves_the_text(message, text):
    turns = list(zip(["Ann", "Bo"] * 3, [*SAID, message], strict=False))
    content = chat(LINES[20], turns)
    assert spoken(content) == [*turns[:4], ("Ann", text or message)]
    table = read("a.txt", content)
    assert bool(table.find("left out")) == bool(table.notes) == bool(text)


def test_a_message_that_is_all_the_apps_is_a_non_answer():
    corpus = build_corpus(lambda: ["[reaction]", "[attachment]", "[notice]", "reaction", *filler()])
    assert (corpus.row_status[:4] == RowStatus.NON_ANSWER).tolist() == [True, True, True, False]


PIECES = [" ", " ", "\n", "\n\n", ": ", '"', "... ", " - ", " <", "> ", ".pdf (", ") ", " 10:30 ", "\t", "👍", "\u200e"]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    line=st.sampled_from([*LINES[:2], LINES[15], *LINES[26:], "{name}: {said}"]),
    messages=st.lists(st.lists(st.sampled_from(PIECES), max_size=6), min_size=3, max_size=6),
)
def test_no_word_of_a_chat_is_lost(line, messages):
    said = ["".join(f"w{n}x{at}{piece}" for at, piece in enumerate([*each, ""])) for n, each in enumerate(messages)]
    check_no_word_is_lost("a.txt", chat(line, zip(["Ann", "Bo"] * 3, said, strict=False)))


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(
    form=st.sampled_from([("", "{n}\n00:00:0{n},000 --> 00:00:09,000 "), ("WEBVTT\n\n", "0:0{n}.0 --> 0:09.0")]),
    cues=st.lists(
        st.lists(st.sampled_from([" ", "\n", "\n\n", ": ", " <i>", " < ", "> "]), max_size=4), min_size=1, max_size=5
    ),
    gap=st.sampled_from(["\n\n", "\n \n", "\n\n\n"]),
)
def test_no_word_of_a_caption_is_lost(form, cues, gap):
    said = ["".join(f"w{n}x{at}{piece}" for at, piece in enumerate([*each, ""])) for n, each in enumerate(cues)]
    content = form[0] + "".join(f"{form[1].format(n=n)}\n{text}{gap}" for n, text in enumerate(said))
    assert check_no_word_is_lost("a.txt", content).options.layout == "transcript"
