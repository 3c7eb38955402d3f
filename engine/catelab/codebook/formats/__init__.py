"""One module for each way in which codebooks and dictionaries are written."""
