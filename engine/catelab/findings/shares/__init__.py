"""Counting the codes, and correcting the counts by a random sample."""
