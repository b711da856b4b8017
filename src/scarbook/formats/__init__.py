"""Rosters, roll tables and exports: files in and out."""
