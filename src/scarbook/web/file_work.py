"""What the files page has a worker do. Large things come and go as files, so the server never holds one."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from scarbook.campaign import Campaign, archive
from scarbook.campaign.store import Store
from scarbook.errors import BadInput
from scarbook.formats.printing import sheets_page
from scarbook.formats.rosters import parse_roster
from scarbook.formats.saving import zipped
from scarbook.formats.tables import (
    TABLE_FORMATS,
    RollTable,
    SeveralTables,
    TableCheck,
    check_table,
    parse_table,
    ruleset_tables,
    write_tables,
)
from scarbook.reading import decode, located, parse_toml
from scarbook.rulesets import Ruleset, house_rules, with_changes


class TableUpload:
    """A file of roll tables. `read` remembers the last one read from it, by which table and die were asked for."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data = name, data
        self.names: list[str] = []
        self.read: dict[tuple[str, str], tuple[RollTable, TableCheck]] = {}


class Imported(Struct, frozen=True):
    title: str
    notes: tuple[str, ...]


def import_roster(path: Path, name: str, data: bytes, request: str | None) -> Imported:
    roster = parse_roster(name, data)
    with Campaign.open(path) as campaign:
        return Imported(roster.add_to(campaign, request=request).title, roster.notes)


def read_table(name: str, data: bytes, which: str, die: str) -> tuple[RollTable, TableCheck] | list[str]:
    """The table and its check, or the names to choose from."""
    try:
        table = parse_table(name, data, table=which or None, die=die or None)
    except SeveralTables as several:
        return several.names
    return table, check_table(table)


def read_house(name: str, data: bytes, rules: Ruleset, on_top: bool) -> dict[str, Any]:
    """What a house file holds, refused if it does not fit these rules."""
    with located(name):
        if not data.strip():
            raise BadInput("The file is empty.")
        house = parse_toml(decode(data))
        _ = with_changes(rules, house) if on_top else house_rules(house, rules.base)
    return house


def export_tables(rules: Ruleset, form: str, kinds: list[str]) -> tuple[str, bytes]:
    """A file's name and contents. Markdown and Roll20 commands are joined, and the others zipped."""
    files = write_tables(ruleset_tables(rules, kinds), form)
    if form in ("markdown", "roll20"):
        return f"tables.{TABLE_FORMATS[form]}", ("\n" * (form == "markdown")).join(files.values()).encode()
    return f"tables {form}.zip", zipped(files)


def write_sheets(path: Path, names: list[str], for_gm: bool, to: Path) -> None:
    with Campaign.open(path) as campaign:
        to.write_bytes(sheets_page(campaign, names, for_gm=for_gm).encode())


def write_out(path: Path, writer: Callable[[Campaign], str | bytes] | None, to: Path) -> None:
    """Write a backup, or what `writer` makes of one. Either way, play waits only while the pages are copied."""
    with Campaign.open(path) as campaign:
        backup = archive.backup_bytes(campaign)
    content: str | bytes = backup
    if writer:
        with Campaign(Store(None)) as copy:
            copy.store.db.deserialize(backup)
            content = writer(copy)
    to.write_bytes(content.encode() if isinstance(content, str) else content)


def restore(path: Path, name: str, upload: Path) -> archive.Restored:
    return archive.restore(path, name, upload.read_bytes())
