"""Chat commands for Roll20's TableExport script."""

import re

from scarbook.errors import BadInput, located
from scarbook.formats.grids import Grid, filled
from scarbook.formats.limits import MAX_ROWS, at_most
from scarbook.formats.tables.markup import html_text, slug
from scarbook.formats.tables.model import RollTable, one_line
from scarbook.formats.tables.text_lines import numbered

_ESCAPES = {
    "[": "<%%91%%>",
    "]": "<%%93%%>",
    " --": "[TABLEEXPORT:ESCAPE]",
    "--": "<%%-%%>",
    # The script has no escapes for these, which the chat reads as HTML, an attribute, a query or a macro.
    "<": "&lt;",
    ">": "&gt;",
    "{": "&#123;",
    "#": "&#35;",
    "&": "&amp;",
}
_SPECIAL = re.compile(r" ?--|[\[\]<>{#]|&(?=\S)|[\x00-\x1f\x7f-\x9f]")


def is_roll20(text: str) -> bool:
    return bool(re.search(r'^[ \t"]*+!import-table', text, re.MULTILINE))


def roll20_grids(text: str) -> list[Grid]:
    """The tables that the commands would make, each with a column of results and one of weights."""
    grids: dict[str, Grid] = {}
    # Any other line might be a mangled item, and to pass over it would change every row's odds.
    commands = [(number, line.strip(' \t",;')) for number, line in numbered(text) if not line.startswith("```")]
    at_most(len(commands), MAX_ROWS, "rows")
    for number, line in commands:
        command, *parts = (part.strip() for part in re.split(r"\s--", line))
        if command in ("!import-table", ""):
            continue
        if command != "!import-table-item" or len(parts) < 2:
            with located(f"row {number}"):
                raise BadInput("This is not a whole Roll20 command, with a table's name and an item.")
        name, words, weight, *_ = *parts, ""
        grid = grids.setdefault(name, Grid(name, [(number, ["Result", "Weight"])], headed=True))
        grid.lines.extend(filled([(number, [_unescaped(words), weight or "1"])]))
    return list(grids.values())


def _unescaped(words: str) -> str:
    """A bracket that was escaped goes in as an entity, so that it opens no link or roll."""
    for plain, escaped in _ESCAPES.items():
        if not escaped.startswith("&"):
            words = words.replace(escaped, plain.replace("[", "&#91;"))
    return html_text(words)


def write_roll20(table: RollTable, name: str | None = None) -> str:
    """Roll20 has weights and no ranges, so each row weighs its count of dice outcomes.

    >>> from scarbook.formats.tables.model import Row
    >>> print(write_roll20(RollTable("Falls", "2d4", (Row(2, 3, "Winded --badly"),))), end="")
    !import-table --Falls --show
    !import-table-item --Falls --Winded[TABLEEXPORT:ESCAPE]badly --3 --
    """
    name = name or slug(table.name)
    lines = [f"!import-table --{name} --show"]
    for row, outcomes in zip(table.rows, table.outcomes(), strict=True):
        # The script would read a weight of 0 as 1.
        if outcomes:
            text = _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], "\ufffd"), one_line(row.text))
            lines.append(f"!import-table-item --{name} --{text or '(nothing)'} --{outcomes} --")
    return "\n".join(lines) + "\n"
