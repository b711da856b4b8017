"""The Care page."""
