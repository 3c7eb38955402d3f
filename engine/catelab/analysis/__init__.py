"""What a trained model says: terms, separation, maps and codes."""
