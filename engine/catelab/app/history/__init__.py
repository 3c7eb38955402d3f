"""Earlier rounds and texts."""
