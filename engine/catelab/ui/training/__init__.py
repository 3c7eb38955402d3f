"""Training, and editing what it found."""
