"""Teaching the coder from the keyboard."""
