"""Downloads, and coding a new file."""
