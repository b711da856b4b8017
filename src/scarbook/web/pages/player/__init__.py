"""A player's pages."""
