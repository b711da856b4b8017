"""One question for every pair of values of two settings."""

from typing import Any

from msgspec import Struct

from scarbook.odds.questions.assumptions import setting_words
from scarbook.odds.questions.compare import ABSENT, Comparison, differ
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series


class Grid(Struct, frozen=True):
    """For each value of `setting`, a comparison across the second. `setting_name` is what the tables call it."""

    setting: str
    rows: dict[str, Comparison]
    setting_name: str

    @property
    def _across(self) -> Comparison:
        return next(iter(self.rows.values()))

    @property
    def _pairs(self) -> Comparison:
        """Every answer, by a name such as `2, 8`."""
        answers = {f"{row}, {col}": one for row, found in self.rows.items() for col, one in found.answers.items()}
        return Comparison(answers, f"{self.setting}, {self._across.setting}")

    @property
    def method(self) -> Method:
        return self._pairs.method

    @property
    def assumptions(self) -> tuple[str, ...]:
        return self._pairs.assumptions

    def data(self) -> dict[str, Any]:
        axes = {self.setting: list(self.rows), self._across.setting: list(self._across.answers)}
        return {**self._pairs.data(), "grid": axes}

    def figures(self) -> dict[str, Cell]:
        return self._pairs.figures()

    def report(self) -> Report:
        """A table for each figure that changes."""
        grids = self._grids()
        changed = {key: rows for key, rows in grids.items() if any(differ(c, rows[0][0]) for r in rows for c in r)}
        down, across = setting_words(self.setting), setting_words(str(self._across.setting))
        notes = [f"Each row is a value of {self.setting_name}, and each column of {self._across.setting_name}."]
        if not changed:
            notes.insert(0, "These rules all give the same figures.")
        elif len(changed) < len(grids):
            notes.append("Figures that do not change are left out.")
        tables = tuple(self._table(key, rows) for key, rows in (changed or grids).items())
        title = f"{next(iter(self._across.answers.values())).report().title}, by {down} and {across}"
        chart = self._chart(changed | grids, down, across)
        return Report(title, self._pairs.basis(), tuple(notes), tables, chart, self.assumptions)

    def _grids(self) -> dict[str, list[list[Cell]]]:
        figures = [[one.figures() for one in row.answers.values()] for row in self.rows.values()]
        keys = dict.fromkeys(key for row in figures for found in row for key in found)
        return {key: [[found.get(key, ABSENT) for found in row] for row in figures] for key in keys}

    def _table(self, figure: str, cells: list[list[Cell]]) -> ReportTable:
        rows = tuple((Cell(value), *row) for value, row in zip(self.rows, cells, strict=True))
        return ReportTable(figure[:1].upper() + figure[1:], ("Value", *self._across.answers), rows)

    def _chart(self, grids: dict[str, list[list[Cell]]], down: str, across: str) -> Chart:
        """The first figure that has a number for every pair."""
        whole = (key for key, rows in grids.items() if all(cell.value is not None for row in rows for cell in row))
        figure = next(whole, next(iter(grids)))
        series = tuple(
            Series(value, tuple(cell.value or 0 for cell in row))
            for value, row in zip(self.rows, grids[figure], strict=True)
        )
        is_chance = grids[figure][0][0].text.endswith("%")
        caption = f"{figure[:1].upper()}{figure[1:]}, by {down} (rows) and {across} (columns)"
        return Chart("grid", across, caption, tuple(self._across.answers), series, is_chance)
