"""Reading, teaching, checking and exporting the codes."""
