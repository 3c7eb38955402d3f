"""A category's terms from broad to specific, and their stability."""
