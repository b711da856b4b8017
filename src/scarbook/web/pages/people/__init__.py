"""The People page, and each sheet."""
