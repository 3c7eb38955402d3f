"""The codes held against the right ones."""
