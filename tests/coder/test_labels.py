import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catelab.coder.labels import read_labels
from catelab.errors import InputError

LABELS = ["food", "Service", "Wait, queue; delay", "Chef's [special]"]


@pytest.mark.parametrize(
    "cell",
    [
        "food; Service",
        " FOOD;service; ",
        "food, Service",
        "food|Service",
        "['food' 'Service']",
        '["food", "Service"]',
        "[food, Service]",
        "food; Other; Service; food",
        ["food", "Service"],
        np.array(["food", "Service"]),
    ],
)
def test_spellings_of_two_labels(cell):
    assert read_labels([cell], LABELS, "y") == {0: ("food", "Service")}


def test_other_is_none_and_empty_is_unread():
    cells = ["", "other", None, "[]", float("nan"), [], " ", "(blank)"]
    assert read_labels(cells, LABELS, "y") == dict.fromkeys([1, 3, 5], ("Other",))


def test_an_unknown_label_names_its_row():
    with pytest.raises(InputError, match=r'Row 3 of y has the label "drinks"'):
        read_labels(["food", "", "food; drinks"], LABELS, "y")


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.lists(st.sampled_from(LABELS), min_size=1, unique=True))
def test_any_labels_come_back_from_each_way_of_writing_them(labels):
    cells = ["; ".join(labels), str(labels), str(np.array(labels))]
    assert read_labels(cells, LABELS, "y") == dict.fromkeys(range(3), tuple(labels))
