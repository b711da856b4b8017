"""The first page of a new campaign."""
