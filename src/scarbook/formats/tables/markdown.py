"""Markdown: any table on a page in, and the kind that Obsidian's Dice Roller reads out."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec.structs import replace

from scarbook.errors import BadInput, located
from scarbook.formats.grids import Grid, filled
from scarbook.formats.limits import MAX_CELL_TEXT, MAX_CELLS, MAX_MARKS, MAX_ROWS, at_most
from scarbook.formats.tables.layout import NAME_ENDS
from scarbook.formats.tables.markup import BREAKS, STYLES, TAG, escape_markdown, slug
from scarbook.formats.tables.model import RollTable

_BLOCKS = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "reference", "lheading"])
_INLINE = MarkdownIt("commonmark", {"maxNesting": 4}).enable("strikethrough")
_MARKS = "\\`*_[<&~"
_MARKED = re.compile(f"[{re.escape(_MARKS)}]")
_PIPE = re.compile(r"(?<!\\)\|")


def markdown_grids(text: str) -> list[Grid]:
    """The tables of a page, each named for the heading above it. A page with none gives its numbered lists."""
    numbers, lines = _joined(re.split(r"\r\n?|\n", text))
    _measure(lines)
    tables: list[Grid] = []
    lists: list[Grid] = []
    heading, lead, before, cells, row = "", "", "", list[str](), 0
    for token in _BLOCKS.parse("\n".join(lines)):
        row = token.map[0] if token.map else row
        if token.type == "table_open":
            tables.append(Grid(heading, [], headed=True, lead=lead))
            lead = ""
        elif token.type == "tr_open":
            cells = []
        elif token.type == "tr_close":
            if len(_PIPE.findall(lines[row].strip("> \t").strip("| \t"))) >= len(cells):
                with located(f"row {numbers[row]}"):
                    raise BadInput(r"This has more cells than the header. Write a | in text as \|.")
            tables[-1].lines.extend(filled([(numbers[row], cells)]))
            if not tables[-1].lines:
                tables[-1] = replace(tables[-1], headed=False)
        elif token.type == "ordered_list_open" and not token.level:
            lists.append(Grid(heading, []))
        elif token.type == "list_item_open":
            cells = [token.info] if token.level == 1 and token.info else []
        elif token.type == "inline" and before == "heading_open":
            heading, lead = _plain(token.content), ""
        elif token.type == "inline" and token.level == 1:
            lead = token.content[-500:]
        elif token.type == "inline" and before in ("th_open", "td_open"):
            cells.append(_plain(token.content, names=before == "td_open"))
        elif token.type == "inline" and token.level == 3 and len(cells) == 1 and lists:
            # Markdown numbers a list on from its first item, whatever the others say.
            items = lists[-1].lines
            cells = [str(int(items[-1][1][0]) + 1) if items else cells[0], _plain(token.content, names=True)]
            items.extend(filled([(numbers[row], cells)]))
        before = token.type
    return tables or lists


def _measure(lines: list[str]) -> None:
    """Markdown pads every line of a table to the width of its header, so a small page can hold many cells."""
    width = rows = cells = marks = 0
    for line in lines:
        if _is_rule(line) or not line:
            width = max(width * bool(line), len(re.findall("-+", line)))
        rows += bool(width) or line.lstrip()[:1].isdigit()
        cells += width
        marks += sum(map(line.count, _MARKS))
    at_most(rows, MAX_ROWS, "rows")
    at_most(cells, MAX_CELLS, "cells")
    at_most(marks, MAX_MARKS, "marks of formatting")


def _is_rule(line: str) -> bool:
    return "-" in line and "|" in line and not line.strip("-:|> \t")


def _joined(lines: list[str]) -> tuple[list[int], list[str]]:
    """The lines with their numbers, less the blank ones inside a table, at which Markdown would cut it short."""
    kept = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    at_most(len(kept), 2 * MAX_ROWS, "lines")
    numbers: list[int] = []
    joined: list[str] = []
    for at, (number, line) in enumerate(kept):
        is_header = at + 1 < len(kept) and _is_rule(kept[at + 1][1])
        continues = joined and joined[-1].lstrip().startswith("|") and line.lstrip().startswith("|") and not is_header
        if joined and number > numbers[-1] + 1 and not continues:
            numbers.append(number - 1)
            joined.append("")
        numbers.append(number)
        joined.append(line)
    return numbers, joined


def _plain(source: str, *, names: bool = False) -> str:
    """Inline Markdown as text. With `names`, bold words that open a longer cell are marked as its name."""
    at_most(len(source), MAX_CELL_TEXT, "characters in a cell")
    if not _MARKED.search(source):
        return source
    source = re.sub(r"(?<!\\)\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]", r"\1", source)
    tokens = [token for token in _INLINE.parseInline(source)[0].children or () if token.content or token.tag]
    named = names and bool(tokens) and tokens[0].type == "strong_open" and tokens[-1].type != "strong_close"
    text = "".join(_words(tokens, named))
    # A bold roll, such as **1**-3, is no name.
    return text.replace(NAME_ENDS, "") if text[:1].isdigit() else text


def _words(tokens: list[Token], named: bool) -> Iterator[str]:
    for token in tokens:
        tag = TAG.fullmatch(token.content) if token.type == "html_inline" else None
        name = (tag[1] or "span").lower() if tag else token.tag
        if token.type == "strong_close" and named:
            named = False
            yield NAME_ENDS
        elif name in BREAKS:
            yield " "
        elif not (tag and name in STYLES):
            yield token.content


def write_markdown(table: RollTable) -> str:
    """The table under its name and notes, with the block id by which Dice Roller finds it."""
    rows = [f"| {row.span.replace('–', '-').replace('−', '-')} | {escape_markdown(row.text)} |" for row in table.rows]
    grid = "\n".join([f"| `dice: {table.die.name}` | Result |", "| --- | --- |", *rows])
    block = re.sub(r"[^a-z0-9-]", lambda match: f"{ord(match[0]):x}", slug(table.name).lower())
    parts = [f"## {escape_markdown(table.name)}", *map(escape_markdown, table.notes), f"{grid}\n^{block}"]
    return "\n\n".join(parts) + "\n"
