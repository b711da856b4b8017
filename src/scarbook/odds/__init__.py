"""Exact odds and simulation, derived from the rules that run at the table."""
