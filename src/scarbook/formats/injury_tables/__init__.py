"""Injury tables in and out: a workbook to type over, and adopting what was typed or pasted."""

from scarbook.formats.injury_tables.reading import InjuryTables, parse_injury_tables, read_injury_tables
from scarbook.formats.injury_tables.showing import RowShown, TableShown, TablesShown, show_injury_tables
from scarbook.formats.injury_tables.writing import FILE_KINDS, write_injury_tables

__all__ = [
    "FILE_KINDS",
    "InjuryTables",
    "RowShown",
    "TableShown",
    "TablesShown",
    "parse_injury_tables",
    "read_injury_tables",
    "show_injury_tables",
    "write_injury_tables",
]
