import pytest

from catelab.findings.profiles.rewording import plainly_worded


@pytest.mark.parametrize(
    "passages",
    [
        ["The waiter was from Italy", "The waiter was from Iraq", "The waiter was from iraq"],
        ["We had Mexican food, served by Emily", "We had Syrian food, served by Jamal Hassan"],
        ["Mohammed served us", "Jennifer served us"],
    ],
)
def test_names_have_no_say(passages):
    assert len(set(map(plainly_worded, passages))) == 1


@pytest.mark.parametrize(
    ("passage", "plain"),
    [
        ("No problems with the staff", "good with the staff"),
        ("The rooms weren't too noisy", "The rooms good"),
        ("It could not have been nicer", "It great"),
        ("It couldn't be worse", "It terrible"),
    ],
)
def test_a_fault_that_is_denied_is_praise(passage, plain):
    assert plainly_worded(passage) == plain


@pytest.mark.parametrize(
    "passage", ["The staff were not helpful", "No towels", "The food was Great", "Rude Staff And Cold Food", "I left"]
)
def test_all_else_stays(passage):
    assert plainly_worded(passage) == passage
