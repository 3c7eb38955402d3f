"""JSON, XML and HTML in shapes that could cost words."""

import json
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ingest.made_up_files import check_no_word_is_lost, read

from catelab.errors import InputError

quick = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def test_styled_pieces_are_one_text():
    bold, link = {"type": "bold", "text": "staff"}, {"type": "text_link", "text": "kind", "href": "https://example.org"}
    messages = [{"type": "message", "text": text} for text in (["The ", bold, " were un", link], [bold, link], "Fine")]
    chat = {"name": "Riders", "messages": messages}
    for whole in chat, {"about": "All your chats", "chats": {"list": [chat]}}:
        assert read("a.json", json.dumps(whole)).texts() == ["The staff were unkind", "staff\nkind", "Fine"]
    assert read("a.json", '[{"text": ["One", {"text": "two", "by": "Al"}]}]').texts() == ["One\ntwo"]


def test_a_repeated_key_keeps_both_values():
    assert read("a.jsonl", '{"text": "One", "text": "two"}').texts() == ["One\ntwo"]
    assert read("a.json", '{"7": {"text": "One"}, "7": {"text": "Two"}}').texts() == ["One", "Two"]


def test_of_several_lists_those_with_the_text_are_read_and_the_others_named():
    lists = {"users": [{"name": "A B"}] * 3, "train": [{"text": "Far too slow"}], "test": [{"text": "Too dear"}]}
    table = read("a.json", json.dumps(lists))
    assert table.data.to_pydict() == {"list": ["train", "test"], "text": ["Far too slow", "Too dear"]}
    assert table.notes == ('The records in "train", "test" were read, and not "users".',)


@pytest.mark.parametrize(
    ("record", "columns"),
    [
        (lambda id, text: {"text": text, id: 1}, ["text", "key", "value"]),
        (lambda id, text: {"text": text, "votes": {id: {"up": 1}}}, ["text", "votes.key", "votes.value.up"]),
        (lambda id, text: {id: {"why": text}}, ["key", "value.why"]),
        (lambda id, text: {id: text}, ["key", "value"]),
    ],
)
def test_ids_as_keys_make_no_columns(record, columns):
    texts = [f"Answer number {n}" for n in range(2000)]
    table = read("a.json", json.dumps([record(f"u{n}", text) for n, text in enumerate(texts)]))
    assert (table.columns, table.texts()) == (columns, texts)
    assert "keep bringing new keys" in table.notes[0]


def test_one_object_of_texts_by_id():
    texts = {f"u{n}": f"Answer {n}" for n in range(20_000)}
    assert read("a.json", json.dumps(texts)).texts() == list(texts.values())


def test_html_with_unclosed_elements_is_read_to_its_end():
    posts = [f"Post {n}" for n in range(4000)]
    table = read("a.html", "<nav>Home</nav>" + "".join(f"<div><b>{post}" for post in posts) + "</html><p>Last")
    assert (table.texts(), table.notes) == ([*posts, "Last"], ("The page's navigation was left out.",))


def numbered(template):
    numbers = count()
    return "".join(f"{part}w1x{next(numbers)}" for part in template.split("WORD")[:-1]) + template.split("WORD")[-1]


KEYS = st.sampled_from(["text", "type", "data", "a", "1", "2"])
VALUES = st.recursive(
    st.just('"a WORD"'),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda members: f"[{', '.join(members)}]")
        | st.lists(st.tuples(KEYS, inner), max_size=3).map(
            lambda pairs: f"{{{', '.join(f'{json.dumps(k)}: {v}' for k, v in pairs)}}}"
        )
    ),
    max_leaves=10,
)
ELEMENTS = st.recursive(
    st.just("WORD "),
    lambda inner: st.tuples(st.sampled_from(["r", "p", "text"]), st.lists(inner, max_size=3)).map(
        lambda element: f"<{element[0]}>{''.join(element[1])}</{element[0]}>"
    ),
    max_leaves=10,
)
TAGS = [
    f"<{end}{tag}>"
    for tag in ("div", "p", "b", "table", "tr", "td", "li", "body", "select", "nav")
    for end in ("", "/")
]


@settings(quick, max_examples=200)
@given(value=VALUES.filter(lambda value: "WORD" in value), suffix=st.sampled_from(["json", "jsonl"]))
def test_no_word_of_json_is_lost(value, suffix):
    check_no_word_is_lost(f"a.{suffix}", numbered(value))


@quick
@given(elements=st.lists(ELEMENTS, max_size=4))
def test_no_word_of_xml_is_lost(elements):
    check_no_word_is_lost("a.xml", numbered(f"<all><r>WORD</r>{''.join(elements)}</all>"))


@quick
@given(tags=st.lists(st.sampled_from(TAGS), max_size=12))
def test_no_word_of_html_is_lost(tags):
    check_no_word_is_lost("a.html", numbered(" WORD ".join(["<p>", *tags, ""])))


@quick
@given(marks=st.lists(st.sampled_from([",", ",", ", ", "\n", "\n", "\n\n", '"', ',"', '"\n', ";", " "]), max_size=14))
def test_no_word_of_a_ragged_table_is_lost(marks):
    try:
        check_no_word_is_lost("a.csv", numbered("WORD".join(["id,text\n1,", *marks, "\n"])))
    except InputError as error:
        assert "quotation mark" in str(error)
