"""Ranking terms, their bands, contexts and stability."""
