"""From files to a table of documents, with its dates and groups."""
