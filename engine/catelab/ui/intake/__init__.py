"""Bringing text in."""
