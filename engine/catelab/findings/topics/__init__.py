"""What documents gather around, without names."""
