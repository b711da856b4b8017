"""The API, documented as a page."""
