"""What follows from a model and its codes: shares, checks, profiles, topics, separation and maps."""
