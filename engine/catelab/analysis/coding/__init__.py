"""The coder, its evidence, checks and shares."""
