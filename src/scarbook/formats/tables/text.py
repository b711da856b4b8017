"""Tables in plain text: lines that open with rolls, or columns that are lined up with spaces or tabs."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise, zip_longest

from msgspec.structs import replace

from scarbook.dice import parse_die
from scarbook.errors import BadInput, located
from scarbook.formats.grids import Grid, filled
from scarbook.formats.limits import MAX_COLUMNS, MAX_ROWS, MAX_TABLES, at_most
from scarbook.formats.tables.rolls import (
    bare,
    die_in_lead,
    formula_in,
    heads_rolls,
    is_roll,
    is_roll_heading,
    opening_heading,
)
from scarbook.formats.tables.text_lines import Line, pieces, reach, read_lines, under, unwrapped, without_bullet
from scarbook.formats.tables.text_rows import TextRow, follow_on, rows_among, unbraided
from scarbook.names import fold, listed, quoted

_PAGE_NUMBER = re.compile(r"[-–—\[( ]*+(?:(?:page|pg?\.) ?)?\d{1,4}(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*+", re.IGNORECASE)
_CONTINUED = re.compile(r"\((?:continued|cont\.?|cont['’]d)[^()]{0,30}\)$", re.IGNORECASE)
_FOOTNOTE_MARKS = ("* ", "†", "‡")
_LONGEST_HEADING = 80
_MOST_ROLLS = 8


def text_grids(source: Iterable[tuple[int, str]], *, plain_list: bool = False) -> list[Grid]:
    """The tables in numbered lines. Lines that make no table are one column, as those of a `plain_list` are.

    >>> text_grids(enumerate(["d6 Result", "1-5 .... A bruise that", "aches", "6 .... A break"], 1))[0].lines
    [(1, ['d6', 'Result']), (2, ['1-5', 'A bruise that aches']), (4, ['6', 'A break'])]
    """
    lines = read_lines(source)
    preface, rows = ([], []) if plain_list else rows_among(lines)
    if len(rows) == 1 and not _are_all_rolls(rows[0].first.text.split()):
        rows = unbraided(rows)
    if follow_on(rows) or (any(map(_has_words, rows)) and _announces_rolls(preface)):
        return [_rolled_grid(*table) for table in _tables(preface, rows)]
    at_most(len(lines), MAX_ROWS, "rows")
    return [_aligned_grid(lines, plain_list)] if lines else []


def _are_all_rolls(words: list[str]) -> bool:
    return len(words) > 1 and all(map(is_roll, words[:MAX_COLUMNS]))


def _announces_rolls(preface: list[Line]) -> bool:
    return _header_start(preface) < len(preface) or bool(die_in_lead(_titled(preface).lead))


def _has_words(row: TextRow) -> bool:
    return any(map(str.isalpha, row.first.words))


def _tables(preface: list[Line], rows: list[TextRow]) -> list[tuple[list[Line], list[TextRow]]]:
    """Each table's preface and rows. Another begins where the rolls start again."""
    tables = [(preface, rows[:1])]
    lows = {rows[0].first.low}
    for earlier, row in pairwise(rows):
        is_headed = _header_start(earlier.rest) < len(earlier.rest)
        if row.first.roll != "-" and row.first.low < earlier.first.high and (is_headed or row.first.low == min(lows)):
            cut = _preface_start(earlier.rest)
            tables.append((earlier.rest[cut:], []))
            at_most(len(tables), MAX_TABLES, "tables")
            del earlier.rest[cut:]
            lows = set()
        tables[-1][1].append(row)
        lows = {min(lows | {row.first.low})}
    return tables


def _preface_start(lines: list[Line]) -> int:
    """Where, among the lines between two tables, the second one's title and header begin."""
    header = _header_start(lines)
    title = header - 1 if header and _is_title(lines[header - 1].text) else header
    return next((at for at, line in enumerate(lines[:title]) if line.after_break), title)


def _is_title(text: str) -> bool:
    text = text.strip()
    return len(text) < _LONGEST_HEADING and not text[0].islower() and not text.endswith((".", ",", "!"))


def _header_start(preface: list[Line]) -> int:
    """The header is the last line that opens with a heading for rolls, with any lone headings below it."""
    for at in reversed(range(max(0, len(preface) - 12), len(preface))):
        text = preface[at].text.strip()
        if text.endswith("."):
            break
        if opening_heading(text) or (at == len(preface) - 1 and len(pieces(text)) > 1):
            return at
    return len(preface)


def _header_cells(lines: list[Line]) -> list[str]:
    cells = [part.strip() for line in lines for _, part in pieces(line.text)]
    if len(cells) == 1 and (first := opening_heading(cells[0])):
        # Columns side by side repeat their headings.
        return [first, cells[0].removeprefix(first).partition(first)[0].strip(" :")]
    return cells


def _titled(above: list[Line]) -> Grid:
    """An empty grid, with the name and the lead that the lines above a table give it."""
    texts = [line.text.strip() for line in above if not _PAGE_NUMBER.fullmatch(line.text)]
    titles = [text for text in texts if _is_title(text) and not text.lower().startswith("roll ")]
    return Grid(titles[-1].strip("#: ") if titles else "", [], lead="\n".join(texts[-5:]))


def _rolled_grid(preface: list[Line], rows: list[TextRow]) -> Grid:
    start = _header_start(preface)
    grid, header = _titled(preface[:start]), _header_cells(preface[start:])
    notes = _drop_furniture(rows, preface)
    rows = _renumbered(_paired(rows), notes)
    if not _fills_its_die(rows, formula_in(" ".join(header[:1])) or die_in_lead(grid.lead)):
        whole = unbraided(rows)
        if len(whole) > len(rows):
            notes.append("Rows that were side by side were read one after another.")
            rows, header = whole, header[:2]
    starts = [place for place, _ in pieces(preface[-1].text)] if len(header) > 2 else []
    mended: list[str] = []
    body = [(row.first.number, _cells(row, len(header), starts, mended)) for row in rows]
    if mended:
        notes.append(f"Joined where a hyphen ended a line: {listed([quoted(word) for word in mended], 'and')}.")
    top = [(preface[start].number, header)] if header else []
    return replace(grid, lines=list(filled([*top, *body])), headed=bool(header), notes=tuple(notes))


def _drop_furniture(rows: list[TextRow], preface: list[Line]) -> list[str]:
    """Leave each row only the lines that it wraps onto. The notes say what went, and what was doubtful."""
    repeated = {fold(line.text) for line in preface}
    dropped, doubtful = [], []
    for row in rows:
        kept: list[Line] = []
        parted = False
        pages = {line.number for line in row.rest if _PAGE_NUMBER.fullmatch(line.text)}
        for line in row.rest:
            parted = parted or line.after_break
            text = line.text.strip().replace("\t", " ")
            is_footnote = row is rows[-1] and text.startswith(_FOOTNOTE_MARKS)
            is_nested = line.indent > 0 and without_bullet(line.text) != line.text
            is_banner = text.isupper() and not pages.isdisjoint((line.number - 1, line.number + 1))
            is_pages = line.number in pages or is_banner or fold(text) in repeated or bool(_CONTINUED.search(text))
            goes_on = text[0].islower() or 0 < line.indent <= row.first.start or not (row.first.words or kept)
            if is_pages or is_nested or is_footnote or (parted and not goes_on):
                dropped.append(quoted(text))
                parted = parted or not is_nested
            else:
                kept.append(line)
                parted = False
                doubtful += [quoted(text)] if line.roll else []
        row.rest = kept
    said = {"Left out, as no part of a row": dropped, "Read as the rest of the row above, not as a roll": doubtful}
    return [f"{what}: {listed(texts, 'and')}." for what, texts in said.items() if texts]


def _paired(rows: list[TextRow]) -> list[TextRow]:
    """A PDF may give up a table by columns: every roll, and then every result."""
    bare = [row for row in rows if not (row.first.words or row.rest)]
    if len(bare) == len(rows) - 1 and len(rows[-1].rest) == len(rows) and not rows[-1].first.words:
        return [TextRow(row.first, [line]) for row, line in zip(rows, rows[-1].rest, strict=True)]
    if bare:
        with located(f"row {bare[0].first.number}"):
            raise BadInput(f"The roll {quoted(bare[0].first.roll)} has no result beside it.")
    return rows


def _renumbered(rows: list[TextRow], notes: list[str]) -> list[TextRow]:
    """Markdown lets every item of a list be number 1."""
    if len(rows) < 2 or any(row.first.roll != "1" for row in rows):
        return rows
    notes.append("Every row is numbered 1, so they were numbered in order.")
    return [TextRow(replace(row.first, roll=str(n), low=n, high=n), row.rest) for n, row in enumerate(rows, 1)]


def _fills_its_die(rows: list[TextRow], formula: str | None) -> bool:
    with suppress(BadInput):
        return formula is not None and rows[-1].first.high >= parse_die(formula).faces[-1]
    return False


def _cells(row: TextRow, width: int, starts: list[int], mended: list[str]) -> list[str]:
    """A row's roll and words. The words are parted only by tabs, or under a header that has columns for them."""
    first = row.first
    rest = [line.text for line in row.rest]
    if not first.words and len(rest) == width - 1:
        return [first.roll, *rest]
    if "\t" in first.text and width != 2:
        # The tabs before the words stand for empty cells, unless they only line the words up.
        empty = [""] * (first.text.count("\t", 0, first.start) - 1) if width else []
        lines = [[*empty, *first.words.split("\t")]]
        lines += [text.split("\t")[1:] if "\t" in text else [""] * (len(lines[0]) - 1) + [text] for text in rest]
    elif len(starts) == width > 2:
        lines = [under(starts[1:], " " * first.start + first.words)]
        lines += [under(starts[1:], text) if text[0] == " " else [""] * (width - 2) + [text] for text in rest]
    else:
        lines = [[text.replace("\t", " ")] for text in (first.words, *rest)]
    return [first.roll, *(unwrapped(parts, mended) for parts in zip_longest(*lines, fillvalue=""))]


def _aligned_grid(lines: list[Line], plain_list: bool) -> Grid:
    """Columns whose first is not the rolls. They are those of the first line that has several."""
    texts = [without_bullet(line.text) for line in lines]
    if not plain_list and not any(len(pieces(text)) > 1 for text in texts):
        texts = _parted_at_rolls(texts)
    top = next((at for at, text in enumerate(texts) if len(pieces(text)) > 1), None)
    if top is None or sum(len(pieces(text)) > 1 for text in texts[top:]) < 2:
        return Grid("", list(filled((line.number, [text]) for line, text in zip(lines, texts, strict=True))))
    starts = [place for place, _ in pieces(texts[top])]
    rows: list[tuple[int, list[list[str]]]] = []
    for line, text in zip(lines[top:], texts[top:], strict=True):
        cells = under(starts, text)
        if rows and not cells[0] and not any(map(is_roll, cells)):
            rows[-1][1].append(cells)
        elif not _PAGE_NUMBER.fullmatch(text):
            rows.append((line.number, [cells]))
    body = ((n, [unwrapped(parts, []) for parts in zip_longest(*wrapped, fillvalue="")]) for n, wrapped in rows)
    return replace(_titled(lines[:top]), lines=list(filled(body)))


def _parted_at_rolls(texts: list[str]) -> list[str]:
    """Single spaces show columns only where rolls do: at the ends of most lines, or all along one."""
    words = [text.split() for text in texts]
    along = next((at for at, some in enumerate(words[:-1]) if _are_all_rolls(some[-2:])), None)
    if along is not None and len(words[along]) == len(words[along + 1]) and not is_roll(words[along + 1][-1]):
        return [*texts[:along], *map("\t".join, words[along:])]
    parted = [_with_rolls_apart(some) for some in words]
    ends = [reach(bare(cells[1])) for cells in parted if len(cells) > 1 and is_roll(cells[1])]
    is_headed = any(heads_rolls(cell) for cells in parted[:5] for cell in cells[1:])
    if len(ends) * 2 >= len(texts) and (is_headed or all(a[1] + 1 == b[0] for a, b in pairwise(ends))):
        return list(map("\t".join, parted))
    return texts


def _with_rolls_apart(words: list[str]) -> list[str]:
    """A line's words, and then each roll that ends it. In a header, each die ends a heading: `Melee d20`."""
    dice = [at for at, word in enumerate(words[: _MOST_ROLLS * 3]) if at and is_roll_heading(word)]
    if dice and dice[-1] == len(words) - 1:
        edges = [0, max(1, dice[0] - (len(dice) > 1)), *(at + 1 for at in dice)]
        return [" ".join(words[start:end]) for start, end in pairwise(edges)]
    cut = len(words)
    while cut > max(1, len(words) - _MOST_ROLLS) and is_roll(words[cut - 1]):
        cut -= 1
    return [" ".join(words[:cut]).rstrip(":"), *words[cut:]]
