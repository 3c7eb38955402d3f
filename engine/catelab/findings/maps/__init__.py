"""From the full space to two dimensions."""
