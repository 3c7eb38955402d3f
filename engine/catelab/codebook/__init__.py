"""The codebook, its files, and seeds with their checks."""
