from catelab.codebook.categories import Categories
from catelab.project import edits
from catelab.project.edits import Pick
from catelab.project.storage.drafts import Draft

CATEGORIES = Categories.of({"food": ["food", "soup"], "staff": "staff", "price": "price"})
SHOWN = Draft().edited(CATEGORIES)


def test_renames_merges_and_deletions_are_accounted_for():
    now = SHOWN.edited(CATEGORIES.rename("food", "Meals").merge("staff", "Meals").delete("price"))
    assert edits.edits_between(SHOWN, now) == [
        'renamed "food" to "Meals"',
        'seeded staff in "Meals"',
        'merged "staff"',
        'deleted "price"',
    ]


def test_moving_takes_a_seed_from_wherever_it_is():
    moved = edits.moved(CATEGORIES, [Pick("soup", None), Pick("tip", "staff"), Pick("cheap", "price")], "price")
    assert moved["price"].seeds == ("price", "soup", "tip", "cheap")
    assert [category.rejected for category in moved] == [("soup",), ("tip",), ()]


def test_a_rejection_can_be_taken_back():
    picks = [Pick("pizza", "food"), Pick("rude", "staff")]
    rejected = edits.rejected(CATEGORIES, picks)
    assert [category.rejected for category in rejected] == [("pizza",), ("rude",), ()]
    assert edits.allowed(rejected, picks) == CATEGORIES


def test_descriptions_examples_and_nesting_are_accounted_for():
    nested = CATEGORIES.nest("food", "Meal").describe("staff", "The crew.").set_examples("price", ["Too dear."])
    before = SHOWN.edited(nested)
    assert edits.edits_between(SHOWN, before) == [
        'moved "food" under "Meal"',
        'described "staff"',
        'changed the examples of "price"',
    ]
    renamed = before.edited(nested.rename("Meal", "Dinner").describe("Dinner", "What was eaten."))
    assert edits.edits_between(before, renamed) == ['renamed "Meal" to "Dinner"', 'described "Dinner"']
    assert edits.edits_between(before, before.edited(nested.delete("Meal"))) == ['moved "food" to the top']
