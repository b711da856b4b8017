"""XLSX workbooks.

Calamine lays a sheet out as one block, from its first cell to its last, with a copy of each cell's text. A small
file can ask that way for more memory than there is, which ends the process. So the XML is measured first, and
calamine is handed only the parts that were measured, zipped again so that it cannot find others in a crooked archive.

A streaming reader would not spare us this. openpyxl's read-only mode sets no limits of its own, takes twice as long
as measuring and reading together (0.9 s against 0.5 s for 100,000 cells), and gives a formula that has no saved
result as an empty cell, which would be a silent misreading. Calamine only reads: XlsxWriter writes.
"""

import datetime
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.parsers import expat

from msgspec.structs import replace
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from scarbook.errors import BadInput
from scarbook.formats.grids import Grid, filled
from scarbook.formats.limits import MAX_CELLS, MAX_ROWS, MAX_TABLES, MAX_UNPACKED_BYTES, at_most
from scarbook.formats.problems import MAX_PROBLEMS, refuse_all

_UNREADABLE = "This is not a readable XLSX workbook: save it again as XLSX with no password, or as CSV."
_SPREAD = "cells, counted from A1 to the last filled row and column"
_REFERENCE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
_MAX_ELEMENTS = 6 * MAX_CELLS


def workbook_grids(data: bytes) -> list[Grid]:
    """The visible sheets."""
    try:
        with CalamineWorkbook.from_filelike(_measured(data)) as workbook:
            return _sheets(workbook)
    except BadInput:
        raise
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, CalamineError):
        raise BadInput(_UNREADABLE) from None
    except (ValueError, LookupError, EOFError, OSError, RuntimeError, OverflowError):
        # What zipfile and expat raise for a password, an unknown encoding or a header that makes no sense.
        raise BadInput(_UNREADABLE) from None


def _sheets(workbook: CalamineWorkbook) -> list[Grid]:
    at_most(len(workbook.sheet_names), MAX_TABLES, "sheets")
    grids, cells = [], 0
    for at, about in enumerate(workbook.sheets_metadata):
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_index(at, load_merged_cells=False)
            cells += sheet.height * sheet.width
            at_most(cells, MAX_CELLS, _SPREAD)
            rows: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            lines = list(filled((number, map(_text, row)) for number, row in enumerate(rows, 1)))
            at_most(len(lines), MAX_ROWS, "rows")
            grids.append(Grid(about.name, lines))
    return [replace(grid, sheet=grid.name) for grid in grids] if len(grids) > 1 else grids


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return cell.value if isinstance(cell, CellError) else str(cell)


def _measured(data: bytes) -> io.BytesIO:
    copy, survey = io.BytesIO(), _Survey()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        parts = {part.filename: part for part in source.infolist() if part.filename.lower().endswith((".xml", ".rels"))}
        at_most(sum(part.file_size for part in parts.values()), MAX_UNPACKED_BYTES, "bytes when unpacked")
        for name, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadInput(_UNREADABLE)
            with source.open(part) as file:
                # Asking for a size keeps a part that lies about its own from being unpacked whole.
                xml = file.read(part.file_size)
            survey.read(name, xml)
            target.writestr(name, xml)
    at_most(survey.text_size(), MAX_UNPACKED_BYTES, "bytes when unpacked")
    refuse_all(list(survey.unsaved_formulas()), "unreadable cell")
    copy.seek(0)
    return copy


class _Survey:
    """How far a workbook's filled cells reach, and how much shared text they repeat."""

    def __init__(self) -> None:
        self._elements = self._filled = self._spread = 0
        self._lengths: list[int] = []
        self._uses: Counter[str] = Counter()
        self._unsaved: list[tuple[str, int, int]] = []
        # A sheet's name is tied to its file by the id of a link.
        self._sheets: dict[str, str] = {}
        self._targets: dict[str, str] = {}

    def read(self, path: str, xml: bytes) -> None:
        self._file = path.rpartition("/")[2]
        self._row = self._cell_row = self._column = self._height = self._width = 0
        self._kind, self._value, self._formula, self._inside = "", "", False, ""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters
        parser.StartDoctypeDeclHandler = self._refuse
        parser.Parse(xml, True)
        self._spread += self._height * self._width

    def text_size(self) -> int:
        uses = ((int(index), count) for index, count in self._uses.items())
        return sum(self._lengths[index] * count for index, count in uses)

    def _refuse(self, *declaration: object) -> None:
        raise BadInput(_UNREADABLE)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > _MAX_ELEMENTS:
            raise BadInput("This workbook has too many formatted cells: clear the unused ones, or save it as CSV.")
        tag = tag.rpartition(":")[2]
        if tag in ("c", "row") and self._kind:
            self._refuse()
        elif tag == "c":
            self._place(attributes.get("r"))
            self._kind, self._value, self._formula = attributes.get("t") or "n", "", False
        elif tag in ("v", "is"):
            self._inside = "cell"
            self._reach()
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "f":
            self._formula = True
        elif tag == "si":
            self._inside = "shared"
            self._lengths.append(0)
        elif tag == "sst":
            at_most(int(attributes.get("uniqueCount", 0)), MAX_CELLS, "cells")
        elif tag == "sheet":
            link = next((value for key, value in attributes.items() if key.endswith(":id")), "")
            self._sheets[link] = attributes.get("name", "")
        elif tag == "Relationship" and self._file == "workbook.xml.rels":
            self._targets[attributes.get("Id", "")] = attributes.get("Target", "").rpartition("/")[2]

    def _place(self, reference: str | None) -> None:
        if reference is None:
            self._cell_row, self._column = self._row, self._column + 1
        elif match := _REFERENCE.fullmatch(reference):
            self._cell_row, self._column = int(match[2]), 0
            for letter in match[1].upper():
                self._column = self._column * 26 + ord(letter) - ord("@")
        else:
            self._refuse()

    def _reach(self) -> None:
        self._filled += 1
        self._height, self._width = max(self._height, self._cell_row, 1), max(self._width, self._column)
        at_most(max(self._filled, self._spread + self._height * self._width), MAX_CELLS, _SPREAD)

    def _characters(self, text: str) -> None:
        if self._inside == "shared":
            self._lengths[-1] += len(text)
        elif self._inside:
            self._value = (self._value + text)[:20]

    def _end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("v", "is", "si"):
            self._inside = ""
        elif tag == "c":
            self._close_cell()

    def _close_cell(self) -> None:
        kind, self._kind = self._kind, ""
        if kind == "s":
            self._uses[self._value or "0"] += 1
        elif self._formula and not self._value and kind != "str":
            self._unsaved.append((self._file, self._cell_row, self._column))

    def unsaved_formulas(self) -> Iterator[BadInput]:
        """A complaint about each formula that has no saved result. They name the sheet, where there are several."""
        sheets = {self._targets.get(link): name for link, name in self._sheets.items()} if len(self._sheets) > 1 else {}
        for file, row, column in self._unsaved[:MAX_PROBLEMS]:
            error = BadInput("This formula has no saved result: open the workbook in a spreadsheet and save it.")
            error.place = (Grid("", [], sheet=sheets.get(file, "")).place(row, str(column)),)
            yield error
