"""The Rhuna page."""
