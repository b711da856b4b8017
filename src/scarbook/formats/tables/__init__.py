"""Roll tables: reading a group's own, adopting them as house rules, and writing ours for other tools."""

from scarbook.formats.tables.adoption import ROLES, Adoption, with_house
from scarbook.formats.tables.files import JOINED_BY, TABLE_FORMATS, SeveralTables, parse_table, read_table, write_tables
from scarbook.formats.tables.model import RollTable, Row, TableCheck, TableRoll, check_table, roll_table
from scarbook.formats.tables.ours import TABLE_KINDS, ruleset_tables

__all__ = [
    "JOINED_BY",
    "ROLES",
    "TABLE_FORMATS",
    "TABLE_KINDS",
    "Adoption",
    "RollTable",
    "Row",
    "SeveralTables",
    "TableCheck",
    "TableRoll",
    "check_table",
    "parse_table",
    "read_table",
    "roll_table",
    "ruleset_tables",
    "with_house",
    "write_tables",
]
