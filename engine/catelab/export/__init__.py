"""What an analyst hands over. Each writer picks its format by the path's suffix and returns notes for the user."""
