"""The table: the GM's screen, the players' pages and the JSON API."""
