"""The rules compiled to tables, and the exact and simulated ways to read them. See docs/odds-engine.md."""
