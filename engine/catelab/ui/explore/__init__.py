"""Comparisons, themes and single words."""
