"""From a table of documents to an integer corpus."""
