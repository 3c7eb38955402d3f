"""Ranking terms, their ranges of specificity, and their stability."""
