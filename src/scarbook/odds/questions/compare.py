"""One question under several rulesets, side by side."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from msgspec import Struct

from scarbook.errors import BadInput, located
from scarbook.fields import labels
from scarbook.names import quoted
from scarbook.odds.progress import Progress, share, unwatched
from scarbook.odds.questions.assumptions import setting_words
from scarbook.odds.report import Answer, Cell, Chart, Method, Report, ReportTable, Series
from scarbook.rulesets import Ruleset, with_value
from scarbook.rulesets.files import typed_value
from scarbook.rulesets.schema import Tables

AskUnderRules = Callable[[Ruleset, Progress], Answer]
"""Asks one thing under the rules that it is given. It should make its characters under those rules, too."""

Variant = TypeVar("Variant")
"""What differs between the sides of a comparison: a ruleset, or something that holds one."""

MAX_VARIANTS = 12
ABSENT = Cell("–")
_MOST_ROWS = 25


class Comparison(Struct, frozen=True):
    """Each variant's whole answer, by its name. `setting` is what the names are values of, if anything."""

    answers: dict[str, Answer]
    setting: str | None = None
    setting_name: str | None = None
    """What the table calls the setting."""

    @property
    def method(self) -> Method:
        return "exact" if all(one.method == "exact" for one in self.answers.values()) else "simulated"

    @property
    def assumptions(self) -> tuple[str, ...]:
        return _merged({name: one.assumptions for name, one in self.answers.items()})

    def data(self) -> dict[str, Any]:
        answers = {name: one.data() for name, one in self.answers.items()}
        return {"setting": self.setting, "answers": answers, "method": self.method, "assumptions": self.assumptions}

    def figures(self) -> dict[str, Cell]:
        return {f"{key} ({name})": cell for name, one in self.answers.items() for key, cell in one.figures().items()}

    def basis(self) -> str:
        return "; ".join(_merged({name: (one.report().basis,) for name, one in self.answers.items()}))

    def report(self) -> Report:
        reports = {name: one.report() for name, one in self.answers.items()}
        figures = [one.figures() for one in self.answers.values()]
        keys = dict.fromkeys(key for found in figures for key in found)
        rows = [(Cell(key), *(found.get(key, ABSENT) for found in figures)) for key in keys]
        changed = [row for row in rows if any(differ(cell, row[1]) for cell in row[2:])]
        notes = _merged({name: report.notes for name, report in reports.items()})
        if not changed:
            notes = ("These rules all give the same figures.", *notes)
        elif len(rows) > _MOST_ROWS and len(changed) < len(rows):
            notes += (f"{len(rows) - len(changed)} figures that do not change are left out.",)
            rows = changed
        table = ReportTable(self.setting_name or self.setting or "Side by side", ("Figure", *reports), tuple(rows))
        title = next(iter(reports.values())).title + (
            f", by {setting_words(self.setting)}" if self.setting else ", compared"
        )
        chart = _overlaid({name: report.chart for name, report in reports.items()}, self.setting)
        return Report(title, self.basis(), notes, (table,), chart, self.assumptions)


def differ(one: Cell, other: Cell) -> bool:
    if one.value is None or other.value is None:
        return one.text != other.text
    return abs(one.value - other.value) > 1e-12 or one.flagged != other.flagged


def _merged(lines: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    """What all say, once, and then what each says alone."""
    common = [line for line in next(iter(lines.values())) if all(line in others for others in lines.values())]
    return (*common, *(f"[{name}] {line}" for name, own in lines.items() for line in own if line not in common))


def _overlaid(charts: Mapping[str, Chart], setting: str | None) -> Chart:
    """Each variant's main series together, or for grids the change from the first variant to the last."""
    (first_name, first), *_, (last_name, last) = charts.items()
    shared = tuple(label for label in first.labels if all(label in chart.labels for chart in charts.values()))

    def aligned(chart: Chart, series: Series, name: str) -> Series:
        places = [chart.labels.index(label) for label in shared]
        intervals = tuple(series.intervals[at] for at in places) if series.intervals else ()
        return Series(name, tuple(series.values[at] for at in places), intervals)

    if first.kind != "grid":
        prefix = f"{labels(Tables, tuple(setting.split('.')))[-1]} = " if setting else ""
        overlay = tuple(aligned(chart, chart.series[0], prefix + name) for name, chart in charts.items())
        return Chart(first.kind, first.label_axis, first.value_axis, shared, overlay, first.percent)
    before = {row.name: aligned(first, row, row.name).values for row in first.series}
    after = {row.name: aligned(last, row, row.name).values for row in last.series if row.name in before}
    rows = tuple(
        Series(name, tuple(new - old for old, new in zip(before[name], values, strict=True)))
        for name, values in after.items()
    )
    return Chart(
        "grid",
        first.label_axis,
        f"{first.value_axis}: the change from {first_name} to {last_name}",
        shared,
        rows,
        False,
    )


def parse_values(text: str, most: int = MAX_VARIANTS) -> list[str]:
    """The values of a sweep: a list, in which `2..5` stands for a run of whole numbers.

    A run is cut short just past the `most` that the caller will take.

    >>> parse_values("0, 2..4"), parse_values("best, sum")
    (['0', '2', '3', '4'], ['best', 'sum'])
    """
    found = []
    for item in filter(None, map(str.strip, text.split(","))):
        if run := re.fullmatch(r"([-+]?\d{1,4}) ?(?:\.\.|to) ?([-+]?\d{1,4})", item):
            low, high = sorted(map(int, run.groups()))
            found += [str(value) for value in range(low, high + 1)[: most + 1]]
        else:
            found.append(item)
    return found


def sweep(rules: Ruleset, setting: str, values: Iterable[object]) -> dict[str, Ruleset]:
    """These rules with each value of one setting, such as `materials.mail.protection`."""
    values = list(values)
    check_variants(len(values))
    return {
        str(value): with_value(rules, setting, typed_value(value) if isinstance(value, str) else value)
        for value in values
    }


def check_variants(variants: int) -> None:
    if not 2 <= variants <= MAX_VARIANTS:
        raise BadInput(f"A comparison takes from 2 to {MAX_VARIANTS} different rulesets or values.")


def compare(
    question: Callable[[Variant, Progress], Answer],
    variants: Mapping[str, Variant],
    *,
    setting: str | None = None,
    setting_name: str | None = None,
    progress: Progress = unwatched,
) -> Comparison:
    """Ask `question` under each of the named rulesets. Give a simulated question one seed for them all."""
    check_variants(len(variants))
    answers = {}
    for number, (name, variant) in enumerate(variants.items()):
        with located(f"Under {setting_name or setting} = {name}" if setting else f"Under {quoted(name)}"):
            answers[name] = question(variant, share(progress, number / len(variants), (number + 1) / len(variants)))
    return Comparison(answers, setting, setting_name)
