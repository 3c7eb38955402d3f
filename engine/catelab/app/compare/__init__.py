"""Two models, or two category sets, side by side."""
