"""Coded rows, found and marked for reading."""
