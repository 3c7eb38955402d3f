"""What is stored, its upgrades, and running a round."""
