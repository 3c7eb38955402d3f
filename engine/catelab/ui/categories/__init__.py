"""Naming categories and keeping sets of them."""
