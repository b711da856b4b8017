"""Serving the table: the app, its guard and keys, the network, live events and slow jobs."""
