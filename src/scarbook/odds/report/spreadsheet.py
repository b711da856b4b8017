"""Keeping people's text from being run by a spreadsheet."""


def safe_cell(text: str) -> str:
    """The text with an apostrophe in front if a spreadsheet would take it for a formula.

    >>> safe_cell("=1+1"), safe_cell("Mara")
    ("'=1+1", 'Mara')
    """
    # Looking past apostrophes lets a reader take exactly one off again.
    bare = text.lstrip("'")
    formula = bare.startswith(("\t", "\r", "\n")) or bare.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20"))
    return f"'{text}" if formula else text
