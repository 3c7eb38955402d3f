"""Topics without names, and the map of documents."""
