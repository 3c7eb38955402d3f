from hypothesis import given, settings
from hypothesis import strategies as st

from catelab.text.clauses import clauses, context_of, passages, sides_of


def cut(text):
    return [text[start:end] for start, end in clauses(text)]


def test_clauses_end_at_punctuation_and_conjunctions_but_keep_a_few_words():
    assert cut("Well, we met Dr. Lee at 3.30 but nobody came. Fish and chips were cold!") == [
        "Well, we met Dr. Lee at 3.30",
        "but nobody came.",
        "Fish and chips were cold!",
    ]
    assert cut("Great pizza, rude staff") == ["Great pizza,", "rude staff"]
    assert cut("这家店的菜很好吃，但是服务太慢了。") == ["这家店的菜很好吃，", "但是服务太慢了。"]


def test_a_long_text_is_sampled_from_start_to_end():
    text = "This sentence has just about ten words in it, really. " * 200
    spans = passages(text, 1000)
    assert 800 < sum(end - start for start, end in spans) < 1200 and spans[-1][1] > 0.9 * len(text)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from(["word", " ", " ", ", ", ". ", " but ", "\n\n", "好。"]), max_size=40).map("".join))
def test_clauses_hold_all_of_the_text_once(text):
    assert "".join("".join(cut(text)).split()) == "".join(text.split())


def test_a_clauses_context_stops_at_what_is_said_of_other_things():
    text = "Great pizza, huge and hot, but the waiter was rude. We left early."
    pizza, waiter = (0, 12), (27, 51)
    assert text[slice(*context_of(text, pizza, [pizza]))] == text
    assert text[slice(*context_of(text, pizza, [pizza, waiter]))] == "Great pizza, huge and hot,"
    assert text[slice(*context_of(text, waiter, [pizza, waiter]))] == "but the waiter was rude."
    long = f"{'Nothing happened. ' * 30}Then, at last, Mr. Lee came. {'We waited. ' * 9}"
    assert long[slice(*context_of(long, (546, 554)))] == "Then, at last, Mr. Lee came."
    assert sides_of(text) == ["Great pizza, huge and hot,", "the waiter was rude.", "We left early."]
