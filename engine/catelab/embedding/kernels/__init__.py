"""The compiled inner loops. Nothing else in the package changes a vector during a pass."""
