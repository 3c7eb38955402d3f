"""What the other columns say of a row: its date, its period and its groups."""
