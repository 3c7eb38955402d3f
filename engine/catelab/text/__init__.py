"""From files to a table of documents, and from documents to an integer corpus."""
