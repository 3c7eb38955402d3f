"""Training and other long work inside a project."""
