"""Keeping a campaign safe: checking it, backing it up, reading a backup, and salvage."""
