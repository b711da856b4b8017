"""How much a roster or a roll table may hold. Each limit is far above real use, and is checked before the work."""

from scarbook.errors import BadInput, located

MAX_ROWS = 25_000
MAX_LINES = 2 * MAX_ROWS
MAX_COLUMNS = 200
MAX_CELLS = 500_000
MAX_TABLES = 500
MAX_CELL_TEXT = 20_000
"""Characters in one cell, markup included."""
MAX_UNPACKED_BYTES = 50_000_000
MAX_MARKDOWN_BYTES = 3_000_000
MAX_TAGS = 1_000_000
MAX_MARKS = 200_000
"""Characters of Markdown's inline markup in one file. They cost far more to read than the words do."""


def at_most(amount: int, limit: int, what: str, place: str = "") -> None:
    if amount > limit:
        with located(place):
            raise BadInput(f"This is past the limit of {limit:,} {what}.")
