"""Category-name guided word embedding: from text and a few names to word lists and coded documents."""
