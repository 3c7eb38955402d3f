from statistics import median

from catelab.project.example import example_category_sets, example_table


def test_the_example_is_paragraphs_that_use_every_seed():
    table = example_table()
    texts = table.texts()
    assert table.columns == ["text", "year", "president", "party"]
    assert (table.column("year")[0], table.column("president")[0]) == ("1790", "George Washington")
    assert len(table) > 20_000
    assert 40 < median(len(text.split()) for text in texts) < 100

    sets, everything = example_category_sets(), " ".join(texts).lower()
    assert {name: len(categories) for name, categories in sets.items()} == {
        "Countries": 6,
        "Foreign affairs": 5,
        "Policy areas": 7,
    }
    assert all(everything.count(seed) > 100 for categories in sets.values() for seed in categories.seeds)
