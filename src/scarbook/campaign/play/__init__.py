"""What the actions share of play at the table: turns, attack rolls, saved encounters and the lines read aloud."""
