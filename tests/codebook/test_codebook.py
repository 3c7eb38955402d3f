import pytest

from catelab.codebook.categories import Categories, Category, Heading
from catelab.errors import InputError
from catelab.project.storage.encoding import from_json, to_json

TRIP = Categories.of(
    {
        "Trip": {"description": "From quay to quay."},
        "Late boats": {"parent": "Delays", "examples": "We left an hour late."},
        "Price": ["fare"],
        "Delays": {"parent": "trip", "seeds": ["delay*"]},
        "Seats": {"parent": "Trip"},
    }
)


def drawn(categories):
    return ["-" * depth + entry.label for depth, entry in categories.outline()]


def test_a_parent_without_seeds_is_a_heading_and_is_not_trained():
    assert TRIP.labels == ["Late boats", "Price", "Delays", "Seats"]
    assert TRIP.headings == (Heading("Trip", "From quay to quay."),)
    assert drawn(TRIP) == ["Trip", "-Delays", "--Late boats", "-Seats", "Price"]
    with pytest.raises(InputError, match=r"heading.*Late boats, Delays, Seats"):
        TRIP["Trip"]


def test_children_roll_up():
    assert TRIP.parents == ["Trip", "Delays"]
    assert TRIP.under("Delays") == ["Late boats", "Delays"]
    assert TRIP.ancestors("Late boats") == ["Trip", "Delays"]
    assert TRIP.roll_up(["Seats", "Late boats", "Price", "Other"]) == ["Trip", "Delays"]


def test_children_follow_their_parent_through_edits():
    assert drawn(TRIP.rename("Trip", "Voyage")) == ["Voyage", "-Delays", "--Late boats", "-Seats", "Price"]
    assert drawn(TRIP.delete("Delays")) == ["Trip", "-Late boats", "-Seats", "Price"]
    assert drawn(TRIP.merge("Delays", "Price")) == ["Price", "-Late boats", "Trip", "-Seats"]
    assert drawn(TRIP.merge("Delays", "Late boats")) == ["Trip", "-Late boats", "-Seats", "Price"]
    assert drawn(TRIP.nest("Price", "Money"))[-2:] == ["Money", "-Price"]


def test_a_heading_goes_with_its_last_child_and_becomes_a_category_with_a_seed():
    assert TRIP.nest("Delays", None).delete("Seats").headings == ()
    assert TRIP.add_seeds("Trip", ["crossing"])["Trip"] == Category(
        "Trip", ("crossing",), description="From quay to quay."
    )


def test_a_name_stays_a_name_through_a_rename_or_a_merge():
    assert TRIP.rename("Late boats", "Lateness")["Lateness"].names == ("late boats",)
    merged = TRIP.merge("Late boats", "Price")["Price"]
    assert (merged.names, merged.typed_seeds, merged.examples) == (
        ("late boats",),
        ("fare",),
        TRIP["Late boats"].examples,
    )


def test_extending_adds_to_what_is_known():
    more = Categories.of({"price": {"description": "Fares.", "parent": "TRIP"}, "Wifi": {"parent": "TRIP"}})
    extended = TRIP.extend(more)
    assert drawn(extended) == ["Trip", "-Delays", "--Late boats", "-Price", "-Seats", "-Wifi"]
    assert extended["Price"].description == "Fares."
    assert TRIP.extend(TRIP) == TRIP


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda c: c.nest("Trip", "Late boats"), "under itself"),
        (lambda c: c.nest("Price", "price"), "under itself"),
        (lambda c: c.nest("Price", "Other"), "given automatically"),
        (lambda c: c.rename("Price", "trip"), "Two categories"),
        (lambda c: c.of({"a": {"definition": "x"}}), "Give seeds, description"),
        (lambda c: c.of({"a": [1]}), "not text"),
        (lambda c: c.of({f"c{n}": {"parent": f"c{n + 1}"} for n in range(20)}), "12 levels"),
    ],
)
def test_refusals_name_the_cause(edit, message):
    with pytest.raises(InputError, match=message):
        edit(TRIP)


def test_a_codebook_is_stored_whole_and_format_1_has_none_of_it():
    assert from_json(to_json(TRIP), Categories) == TRIP
    old = b'{"members": [{"label": "Price", "seeds": ["fare"], "rejected": []}]}'
    assert from_json(old, Categories) == Categories.of({"Price": "fare"})
