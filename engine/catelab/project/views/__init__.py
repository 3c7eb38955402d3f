"""What is derived from a project for display."""
