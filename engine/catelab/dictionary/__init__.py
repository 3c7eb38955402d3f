"""A dictionary is a category's seeds, counted exactly: no model has a say in what an entry matches."""
