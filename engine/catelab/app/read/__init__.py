"""Reading and correcting the codes."""
