"""The Prepare pages: saved encounters, and the bestiary."""
