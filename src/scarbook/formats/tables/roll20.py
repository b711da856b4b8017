"""Chat commands for Roll20's TableExport script."""

import re

from scarbook.formats.tables.markup import slug
from scarbook.formats.tables.model import RollTable, one_line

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
