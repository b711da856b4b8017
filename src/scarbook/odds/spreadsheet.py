"""Keeping people's text from being run by a spreadsheet."""


def safe_cell(text: str) -> str:
    """The text with an apostrophe in front if a spreadsheet would take it for a formula.

    >>> safe_cell("=1+1"), safe_cell("Mara")
    ("'=1+1", 'Mara')
    """
    formula = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20"))
    return f"'{text}" if formula else text
