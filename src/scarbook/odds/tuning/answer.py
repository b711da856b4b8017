"""What a tuning found, as data and as a report. Each sentence claims only what the search has shown."""

from typing import Any

from msgspec import Struct

from scarbook.names import counted, listed
from scarbook.odds.questions.assumptions import about_rules
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series
from scarbook.odds.report.intervals import Z
from scarbook.odds.tuning.conflicts import Conflict
from scarbook.odds.tuning.goals import Reading, Target
from scarbook.odds.tuning.influence import Influence
from scarbook.odds.tuning.numbers import Movable, Variant
from scarbook.rulesets import Ruleset
from scarbook.rulesets.files import house_tables

_MOST_INFLUENCES = 3
"""For each goal, in the report. The data has them all."""


class Outcome(Struct, frozen=True):
    """One goal, under the rules in force and under the answer."""

    target: Target
    before: Reading
    after: Reading
    influences: list[Influence]

    @property
    def met(self) -> bool:
        return self.target.is_met(self.after)

    def data(self) -> dict[str, Any]:
        target = self.target
        return {
            "name": target.name,
            "figure": target.figure,
            "least": target.least,
            "most": target.most,
            "is": target.word,
            "met": self.met,
            "before": _reading_data(self.before),
            "after": _reading_data(self.after),
            "matters": [
                {
                    "path": one.number.path,
                    "swing": one.swing,
                    "at": {str(value): _reading_data(reading) for value, reading in one.readings.items()},
                }
                for one in self.influences
            ],
        }


def _reading_data(reading: Reading) -> dict[str, Any]:
    return {"value": reading.value, "text": reading.text, "exact": reading.exact, "error": reading.error}


class Tuning(Struct, frozen=True, kw_only=True):
    """`rules` have the answer in them: the smallest change that was found or, unless `met`, the nearest miss."""

    rules: Ruleset
    numbers: tuple[Movable, ...]
    values: Variant
    outcomes: tuple[Outcome, ...]
    proved: bool
    """Whether every smaller change is not valid rules, or misses a goal by an exact figure."""
    tried_all: bool
    """Whether every smaller change was judged or, unless `met`, every change."""
    conflict: Conflict | None
    measured: int
    invalid: int
    seed: int
    fresh_seed: int | None
    """The seed of the answer's simulated figures, if they were taken again."""
    unconfirmed: int
    """How many variants met the goals, and then missed them on a fresh seed."""
    stated: tuple[str, ...]
    """The paths that move and were not house numbers."""
    names: dict[str, str]
    """What the interface calls each number."""

    @property
    def met(self) -> bool:
        return all(outcome.met for outcome in self.outcomes)

    @property
    def changes(self) -> dict[str, int]:
        return {number.path: value for number, value in self._moves()}

    @property
    def steps(self) -> int:
        return sum(abs(value - number.now) for number, value in self._moves())

    @property
    def method(self) -> Method:
        exact = all(outcome.before.exact and outcome.after.exact for outcome in self.outcomes)
        return "exact" if exact else "simulated"

    @property
    def assumptions(self) -> tuple[str, ...]:
        return (
            "A step is one number moving by 1. Any number may also stay as it is.",
            "What matters to a goal is found by moving each number alone, to its lowest value and to its highest.",
            *([] if self.met else ["The nearest miss has the least sum of misses, each as a share of its bound."]),
            *(
                ["A simulated figure takes few trials unless it is close to a bound, or is the answer's."]
                if self.method == "simulated"
                else []
            ),
            *about_rules(self.rules),
        )

    def _moves(self) -> list[tuple[Movable, int]]:
        return [(one, value) for one, value in zip(self.numbers, self.values, strict=True) if value != one.now]

    def house_file(self) -> str:
        """The whole of the house rules, with the changes."""
        what = (
            "These numbers meet every goal." if self.met else "These numbers are the nearest miss: a goal is not met."
        )
        return f"# House rules for Scarbook, from a tuning. {what}\n\n{house_tables(self.rules)}"

    def data(self) -> dict[str, Any]:
        conflict = self.conflict
        in_conflict = [target.name for target in conflict.targets] if conflict else []
        seeds = {"seed": self.seed, "fresh_seed": self.fresh_seed, "unconfirmed": self.unconfirmed}
        return {
            "met": self.met,
            "changes": self.changes,
            "steps": self.steps,
            "proved": self.proved,
            "goals": [outcome.data() for outcome in self.outcomes],
            "conflict": in_conflict if conflict and conflict.proved else [],
            "likely_conflict": in_conflict if conflict and not conflict.proved else [],
            "measured": self.measured,
            "invalid": self.invalid,
            "house_file": self.house_file(),
            "method": self.method,
            **(seeds if self.method == "simulated" else {}),
            "assumptions": self.assumptions,
        }

    def figures(self) -> dict[str, Cell]:
        values = {one.path: Cell(str(value), value) for one, value in zip(self.numbers, self.values, strict=True)}
        return {"met": Cell("yes" if self.met else "no"), "steps": Cell(str(self.steps), self.steps), **values}

    def report(self) -> Report:
        verdict = self._success() if self.met else self._failure()
        tables = (self._changes_table(), self._goals_table(), self._influences_table())
        basis = "Exact" if self.method == "exact" else f"Simulated: seed {self.seed}"
        basis += f", with {counted(self.measured, 'variant')} measured"
        if self.invalid:
            basis += f" and {self.invalid:,} skipped as not valid rules"
        title = "The goals can be met" if self.met else "The goals were not met"
        notes = (*verdict, *self._cautions())
        return Report(title, basis, notes, tuple(one for one in tables if one.rows), self._chart(), self.assumptions)

    def _change_in_words(self) -> str:
        moves = [f"{self.names[number.path]} from {number.now} to {value}" for number, value in self._moves()]
        return f"takes {counted(self.steps, 'step')}: {listed(moves, 'and')}" if moves else "is the rules as they are"

    def _success(self) -> list[str]:
        if not self.steps:
            return ["The rules in force meet every goal already, so nothing needs to change."]
        if self.proved:
            standing = "It is proved smallest: every smaller change is ruled out exactly."
        elif self.tried_all:
            standing = "It is the best found, and not proved smallest: every smaller change missed, some by simulation."
        else:
            standing = "It is the best found, and not proved smallest: there were too many smaller changes to try."
        return [f"The change {self._change_in_words()}.", standing]

    def _failure(self) -> list[str]:
        nearest = f"The nearest miss{'' if self.tried_all else ' that was found'} {self._change_in_words()}."
        if self.conflict is None:
            return ["No variant that was tried meets every goal. Not all were tried, so one may still exist.", nearest]
        names = listed([f"“{target.name}”" for target in self.conflict.targets], "and")
        alone = len(self.conflict.targets) == 1
        found = f"values of these numbers meet {names}{'' if alone else ' together'}"
        if self.conflict.proved:
            said = f"{'A goal is out of reach' if alone else 'The goals conflict'}, and that is proved: no {found}."
        else:
            said = f"By simulation, which proves nothing, no {found}."
        fewer = "No fewer goals conflict." if self.conflict.smallest else "Fewer of the goals may conflict too."
        return [said if alone else f"{said} {fewer}", nearest]

    def _cautions(self) -> list[str]:
        notes = []
        if self.met and self.fresh_seed is not None:
            notes.append(f"It was confirmed on a fresh seed, {self.fresh_seed}, which gave the figures below.")
        if self.unconfirmed:
            notes.append(f"{counted(self.unconfirmed, 'variant')} met the goals at first, but not on a fresh seed.")
        close = [
            f"“{one.target.name}”" for one in self.outcomes if one.after.error and one.target.is_close(one.after, Z)
        ]
        if close:
            notes.append(f"Another seed could put these on the other side of a bound: {listed(close, 'and')}.")
        if self.stated:
            paths = listed([self.names[path] for path in self.stated], "and")
            notes.append(f"This puts a house number in place of one that came from the game: {paths}.")
        return notes

    def _changes_table(self) -> ReportTable:
        rows = tuple(
            (Cell(self.names[number.path]), Cell(str(number.now), number.now), Cell(str(value), value))
            for number, value in self._moves()
        )
        return ReportTable("The change" if self.met else "The nearest miss", ("Number", "Now", "Becomes"), rows)

    def _goals_table(self) -> ReportTable:
        rows = tuple(
            (
                Cell(one.target.name),
                Cell(one.target.wanted),
                Cell(one.before.text, one.before.value),
                Cell(one.after.text, one.after.value, flagged=not one.met),
            )
            for one in self.outcomes
        )
        return ReportTable("The goals", ("Goal", "Wanted", "Now", "Becomes"), rows)

    def _influences_table(self) -> ReportTable:
        rows = []
        for outcome in self.outcomes:
            for one in outcome.influences[:_MOST_INFLUENCES]:
                ends = (min(one.readings), max(one.readings))
                cells = (Cell(f"at {value}: {one.readings[value].text}", one.readings[value].value) for value in ends)
                rows.append((Cell(outcome.target.name), Cell(self.names[one.number.path]), *cells))
            if not outcome.influences:
                rows.append((Cell(outcome.target.name), Cell("No number alone moves it"), Cell("–"), Cell("–")))
        return ReportTable("What matters most", ("Goal", "Number", "Lowest", "Highest"), tuple(rows))

    def _chart(self) -> Chart:
        def shares(outcome: Outcome) -> Series:
            swings = {one.number.path: one.swing for one in outcome.influences}
            total = sum(swings.values()) or 1
            return Series(outcome.target.name, tuple(swings.get(path, 0) / total for path in self.names))

        series = tuple(map(shares, self.outcomes))
        caption = "Each number's share in moving each goal"
        return Chart("bars" if len(series) == 1 else "grid", "Number", caption, tuple(self.names.values()), series)
