"""Injury tables in and out of the API. JSON holds no bytes, so a workbook travels as base64."""

from base64 import b64decode, b64encode
from typing import Annotated, Literal

from msgspec import Meta, Struct

from scarbook.errors import BadInput
from scarbook.fields import about
from scarbook.formats.injury_tables import (
    InjuryTables,
    TablesShown,
    parse_injury_tables,
    show_injury_tables,
    write_injury_tables,
)
from scarbook.formats.tables import PASTED, Adoption
from scarbook.formats.tables.adoption import INJURY_TABLE
from scarbook.reading import Label
from scarbook.rulesets import Ruleset
from scarbook.web.server.guard import MAX_REQUEST_BYTES

Contents = Annotated[str, Meta(max_length=MAX_REQUEST_BYTES)]


class TablesWanted(Struct):
    format: Annotated[Literal["csv", "xlsx"], about("Format", "CSV comes as `text`, and a workbook as `base64`.")] = (
        "csv"
    )
    blank: Annotated[bool, about("Blank", "An empty table for each type, and one for each part.")] = False


class TablesFile(Struct, frozen=True):
    """A file of injury tables, as `text` or as `base64`."""

    file_name: Annotated[Label, about("File name", "Its ending says what kind it is. Pasted text needs none.")] = PASTED
    text: Annotated[Contents | None, about("Text", "CSV, Markdown or plain text.")] = None
    base64: Annotated[Contents | None, about("Base64", "Any file, such as a workbook.")] = None


class TablesSent(TablesFile, frozen=True):
    """A file of injury tables, and how to adopt it."""

    types: Annotated[tuple[Label, ...], about("Types", "The damage types that it is for.")] = ()
    at: Annotated[tuple[Label, ...], about("Locations", "The parts or roles that it is for.")] = ()
    renames: Annotated[dict[Label, Label], about("Meanings", "What a heading, type or location of its means.")] = {}
    book: Annotated[bool, about("From our book", "Show its steps as the book's, and not house.")] = False
    new_conditions: Annotated[bool, about("Add new conditions", "Even those spelled much like ours.")] = False
    replace_all: Annotated[bool, about("In place of all ours", "Remove the group's other injury tables.")] = False


def written(rules: Ruleset, wanted: TablesWanted) -> TablesFile:
    name, data = f"injury tables.{wanted.format}", write_injury_tables(rules, wanted.format, blank=wanted.blank)
    if wanted.format == "csv":
        return TablesFile(name, text=data.decode("utf-8-sig"))
    return TablesFile(name, base64=b64encode(data).decode())


def read(rules: Ruleset, sent: TablesSent) -> InjuryTables:
    choices = {key: getattr(sent, key) for key in sent.__struct_fields__ if key not in TablesFile.__struct_fields__}
    return parse_injury_tables(rules, sent.file_name, _contents(sent), Adoption(INJURY_TABLE, **choices))


def shown(rules: Ruleset, sent: TablesSent) -> TablesShown:
    return show_injury_tables(rules, read(rules, sent))


def _contents(sent: TablesFile) -> bytes:
    if sent.text and not sent.base64:
        return sent.text.encode()
    if sent.text or not sent.base64:
        raise BadInput("Give the file either as text or as base64.", remedy="text")
    try:
        return b64decode("".join(sent.base64.split()), validate=True)
    except ValueError:
        raise BadInput("This is not base64.", field="base64") from None
