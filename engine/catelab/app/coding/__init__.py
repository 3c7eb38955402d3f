"""What the screens on coded documents share."""
