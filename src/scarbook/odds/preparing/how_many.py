"""How many of one foe make a fight easy, fair, hard and deadly."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from scarbook.characters import Character, foe_sheet, make_character
from scarbook.dice import runs
from scarbook.heroes_bane.harm import lose
from scarbook.names import listed, pick
from scarbook.odds.engine.policies import Policies
from scarbook.odds.preparing.labels import LABELS, Difficulty, about_labels
from scarbook.odds.preparing.meeting import USUAL, Meeting, meet
from scarbook.odds.preparing.ratings import Rating, ratings
from scarbook.odds.progress import Progress, share, unwatched
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series, chance_cell
from scarbook.odds.report.intervals import check_count, chosen_seed, interval, margin_cell
from scarbook.rulesets import Ruleset

MAX_COUNT = 100
MAX_TRIALS = 1_000_000
_TOGETHER = 4
"""So many counts are played in the same arrays."""


class HowManyOdds(Struct, frozen=True):
    """`counts` has a rating for one of the foe, for two, and so on to the first that is hopeless, or to `MAX_COUNT`."""

    foe: str
    beside: tuple[str, ...]
    counts: tuple[Rating, ...]
    seed: int
    side_policies: dict[str, Policies]
    assumptions: tuple[str, ...]
    cautions: tuple[str, ...]
    method: ClassVar[Method] = "simulated"

    def counts_for(self, label: Difficulty) -> list[int]:
        return [count for count, one in enumerate(self.counts, 1) if one.difficulty == label]

    def data(self) -> dict[str, Any]:
        counts = [
            {"count": count, **to_builtins(one), "interval": interval(one.wins, one.trials)}
            for count, one in enumerate(self.counts, 1)
        ]
        by_label = {label: self.counts_for(label) for label in LABELS}
        return {**to_builtins(self), "counts": counts, "by_difficulty": by_label, "method": self.method}

    def figures(self) -> dict[str, Cell]:
        """The most that can be brought without the fight being worse than each label."""
        found, most = {}, 0
        for label in LABELS[:-1]:
            most = max([most, *self.counts_for(label)])
            found[f"most for {label}"] = Cell(str(most), most)
        return found

    def report(self) -> Report:
        spans = [f"{label.capitalize()}: {runs(self.counts_for(label)) or 'none'}." for label in LABELS[:-1]]
        last = len(self.counts)
        ended = self.counts[-1].difficulty == "hopeless"
        notes = (
            " ".join(spans),
            f"From {last} on it is hopeless." if ended else f"Even {last} are not hopeless, and no more are tried.",
            *self.cautions,
        )
        rows = tuple(
            (Cell(str(count)), Cell(one.difficulty), chance_cell(one.wins, bar=True), margin_cell(one.wins, one.trials))
            for count, one in enumerate(self.counts, 1)
        )
        table = ReportTable("Each count", ("Count", "Difficulty", "Party wins", "Margin"), rows)
        intervals = tuple(interval(one.wins, one.trials) for one in self.counts)
        series = Series("party wins", tuple(one.wins for one in self.counts), intervals)
        chart = Chart("lines", "Count", "The party's chance", tuple(row[0].text for row in rows), (series,))
        title = f"How many: {self.foe}" + (f", beside {listed(self.beside, 'and')}" if self.beside else "")
        fewest = min(one.trials for one in self.counts)
        basis = f"Simulated: at least {fewest:,} trials of each count, seed {self.seed}, with 95% intervals"
        return Report(title, basis, notes, (table,), chart, self.assumptions)


def how_many_odds(
    rules: Ruleset,
    party: Iterable[Character],
    foe: str,
    *,
    beside: Iterable[Character] = (),
    trials: int | None = None,
    seed: int | None = None,
    policies: Policies = USUAL,
    side_policies: Mapping[str, Policies] = {},
    progress: Progress = unwatched,
) -> HowManyOdds:
    """Try one of a `foe` from the bestiary, then two, and so on. They join the side of any who are `beside` them."""
    foe = pick(foe, rules.foes, "foe")
    fixed = [one for one in beside if one.status == "in the fight"]
    one = make_character(rules, foe_sheet(foe))
    meeting = meet(rules, party, [*fixed, replace(one, side=(fixed or [one])[0].side)], policies, side_policies)
    if trials is not None:
        check_count("trials", trials, MAX_TRIALS)
    seed = chosen_seed(seed)
    found: list[Rating] = []
    while len(found) < MAX_COUNT and not (found and found[-1].difficulty == "hopeless"):
        counts = range(len(found) + 1, min(len(found) + _TOGETHER, MAX_COUNT) + 1)
        meetings = [_with_count(rules, meeting, count, counts[-1]) for count in counts]
        # No one knows where it will end, so the bar only ever closes on the end.
        part = share(progress, *(count / (count + 2 * _TOGETHER) for count in (len(found), counts[-1])))
        found += ratings(rules, meetings, trials, seed + 2 * len(found), part)
    assumptions = (about_labels(rules), *meeting.assumptions(rules))
    names = tuple(one.name for one in fixed)
    return HowManyOdds(foe, names, tuple(found), seed, meeting.policies, assumptions, meeting.cautions())


def _with_count(rules: Ruleset, meeting: Meeting, count: int, places: int) -> Meeting:
    """So many of the last foe. Fights of one size share their arrays, so the fallen fill the other `places`."""
    *fixed, one = meeting.foes
    fallen = replace(one, fighter=lose(rules, one.fighter, one.fighter.vigor, 0))
    return replace(meeting, foes=(*fixed, *[one] * count, *[fallen] * (places - count)))
