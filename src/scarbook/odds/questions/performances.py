"""A Hero's Performances: one need, what each kind of Injury would change, and the hardship of many in a row."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from math import ceil, isclose
from typing import Any, ClassVar

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from scarbook.names import counted, listed
from scarbook.odds.progress import Progress, TooLarge, unwatched
from scarbook.odds.questions.assumptions import about_rules
from scarbook.odds.questions.bag import BagOdds, Hands
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series, chance_cell, number_cell, percent
from scarbook.odds.report.intervals import check_count
from scarbook.rhuna import Hardship, Hero, Impact, Injury, Need, bag_of, endure, write_bag
from scarbook.rulesets import Ruleset
from scarbook.rulesets.schema import InjuryType

MAX_PERFORMANCES = 200
_MAX_TRACKS = 50_000
_NEEDS = 8
_KINDS: dict[InjuryType | None, str] = {None: "no Injury", "control": "Control Injury", "impulse": "Impulse Injury"}
_NO_IMPACT = Impact()


class PerformanceOdds(Struct, frozen=True):
    """`needs[need][kind of Injury]` is for the same ordinary tokens. The rest is for the Hero as they are.

    `flare_fatigue` and each counter of `hardship` map an amount, after all the `performances`, to its chance.
    """

    title: str
    need: str
    odds: BagOdds
    needs: dict[str, dict[str, BagOdds]]
    performances: int
    flare_fatigue: dict[int, float]
    hardship: dict[str, dict[int, float]]
    assumptions: tuple[str, ...]
    method: ClassVar[Method] = "exact"

    def data(self) -> dict[str, Any]:
        def plain(odds: BagOdds) -> dict[str, str]:
            return {"success": str(odds.success), "flare": str(odds.flare)}

        keys = ("need", "performances", "flare_fatigue", "hardship", "method", "assumptions")
        return {
            **plain(self.odds),
            "failure_without_flare": str(self.odds.failure[0]),
            "needs": {
                need: {kind.lower(): plain(one) for kind, one in row.items()} for need, row in self.needs.items()
            },
            **{key: to_builtins(getattr(self, key), str_keys=True) for key in keys},
        }

    def _spreads(self) -> dict[str, dict[int, float]]:
        track = {f"{name.capitalize()} on the track": spread for name, spread in self.hardship.items()}
        fatigue = self.hardship["fatigue"]
        if fatigue.keys() == self.flare_fatigue.keys() and isclose(_mean(fatigue), _mean(self.flare_fatigue)):
            del track["Fatigue on the track"]
        return {"Fatigue from Flares": self.flare_fatigue} | track

    def figures(self) -> dict[str, Cell]:
        means = {f"average {name}": number_cell(_mean(spread)) for name, spread in self._spreads().items()}
        return {"success": chance_cell(self.odds.success), "Flare": chance_cell(self.odds.flare)} | means

    def report(self) -> Report:
        odds, after = self.odds, counted(self.performances, "Performance")
        ends = {"Success": odds.success, "Failure, no Flare": odds.failure[0], "Failure with a Flare": odds.flare}
        one = tuple((Cell(name), Cell(str(chance)), chance_cell(chance, bar=True)) for name, chance in ends.items())
        kinds = tuple(_KINDS.values())
        across = tuple(
            (
                Cell(need),
                *(chance_cell(row[kind].success) for kind in kinds),
                *(chance_cell(row[kind].flare) for kind in kinds[1:]),
            )
            for need, row in self.needs.items()
        )
        columns = ("Need", "No Injury", "Control Injury", "Impulse Injury", "Flare: Control", "Flare: Impulse")
        tables = [
            ReportTable(f"Needing {self.need}", ("Outcome", "Exactly", "Chance"), one),
            ReportTable("Success and Flare with each kind of Injury", columns, across),
        ]
        tables += [
            ReportTable(f"{name} after {after}", ("Amount", "Chance"), _gathered(spread))
            for name, spread in self._spreads().items()
            if any(spread)
        ]
        notes = [f"Success {percent(odds.success)}, Flare {percent(odds.flare)}."]
        if odds.flare:
            notes.append(f"Over {after}, Flares cost {_mean(self.flare_fatigue):.2f} Fatigue on average.")
        series = tuple(Series(kind, tuple(float(row[kind].success) for row in self.needs.values())) for kind in kinds)
        chart = Chart("bars", "Need", "Chance of success", tuple(self.needs), series)
        return Report(self.title, "Exact", tuple(notes), tuple(tables), chart, self.assumptions)


def _mean(spread: dict[int, float]) -> float:
    return sum(amount * chance for amount, chance in spread.items())


def _gathered(spread: dict[int, float]) -> tuple[tuple[Cell, Cell], ...]:
    """A row for each amount, with those too rare to read gathered at each end."""
    likely = [amount for amount, chance in spread.items() if chance >= min(0.001, max(spread.values()))]
    low, high = min(likely), max(likely)
    names = {low: f"{low} or less"} if low > min(spread) else {}
    names |= {high: f"{high} or more"} if high < max(spread) else {}
    rows: dict[str, float] = defaultdict(float)
    for amount, chance in spread.items():
        held = min(max(amount, low), high)
        rows[names.get(held, str(held)) if low < high else str(amount)] += chance
    return tuple((Cell(name), chance_cell(chance, bar=True)) for name, chance in rows.items())


def with_injury(hero: Hero, kind: InjuryType | None) -> Hero:
    """The Hero with one Injury of this kind in place of their own, or with none."""
    return replace(hero, injuries=(Injury(_KINDS[kind], kind),) if kind else ())


def performance_odds(
    rules: Ruleset,
    hero: Hero,
    need: Need,
    *,
    draw: int | None = None,
    performances: int = 10,
    impact: Impact = _NO_IMPACT,
    name: str | None = None,
    progress: Progress = unwatched,
) -> PerformanceOdds:
    """The odds of `hero` against `need`, once and over many Performances. `impact` is what each failure costs.

    >>> from scarbook.rulesets import default_rules
    >>> performance_odds(default_rules(), with_injury(Hero(), "control"), Need(control=3)).odds.flare
    Fraction(1, 14)
    """
    check_count("Performances", performances, MAX_PERFORMANCES)
    size = (hero.draw or rules.rhuna.draw) if draw is None else draw
    bag = bag_of(rules, hero)
    odds = Hands(bag, size).odds(need)
    hands = {}
    for kind, title in _KINDS.items():
        progress(0)
        other = bag_of(rules, with_injury(hero, kind))
        hands[title] = Hands(other, min(size, len(other)))
    needs = {
        str(one): {title: counted_hands.odds(one) for title, counted_hands in hands.items()}
        for one in dict.fromkeys([*_range_of_needs(list(hands.values())), need])
    }
    plain = replace(rules, rhuna=replace(rules.rhuna, fatigue_per_strain=0, strain_per_wound=0))
    from_flares = _hardship(plain, Hardship(), odds, _NO_IMPACT, performances, progress)["fatigue"]
    hardship = _hardship(rules, hero.hardship, odds, impact, performances, progress)
    injuries = listed([f"{token.value} ({token.injury})" for token in bag if token.injury is not None], "and")
    ordinary = write_bag(token for token in bag if token.injury is None)
    assumptions = (
        f"The bag holds {ordinary}{'' if hero.bag else ' (the sample, which is ours)'}"
        + (f", and the Injury Token {injuries}." if injuries else ", and no Injury Token."),
        f"{counted(size, 'token')} drawn without replacement, with no redraws, and put back afterwards.",
        "Judging by a need is a house rule: every minimum must be met.",
        f"Each of the {counted(performances, 'Performance')} has the same need, a failure's Impact is {impact}, "
        "and no hardship is relieved.",
        *about_rules(rules),
    )
    title = f"{name or 'A bag'}: drawing {size} of {len(bag)}, needing {need}"
    return PerformanceOdds(title, str(need), odds, needs, performances, from_flares, hardship, assumptions)


def _range_of_needs(bags: list[Hands]) -> list[Need]:
    """Needs for Control and for Impulse, spread over those that are neither all but certain nor all but hopeless."""
    needs = []
    for kind in ("control", "impulse"):
        counts: dict[int, int] = defaultdict(int)
        for hands in bags:
            for hand in hands.counts:
                counts[getattr(hand, kind)] += hand.ways
        total = left = sum(counts.values())
        open_needs = []
        for least in range(min(counts) + 1, max(counts) + 1):
            left -= counts[least - 1]
            if Fraction(1, 200) < Fraction(left, total) < Fraction(199, 200):
                open_needs.append(Need(**{kind: least}))
        step = max(1, ceil(len(open_needs) / _NEEDS))
        needs += open_needs[::step]
    return needs


def _hardship(
    rules: Ruleset, start: Hardship, odds: BagOdds, impact: Impact, performances: int, progress: Progress
) -> dict[str, dict[int, float]]:
    flare = Impact(fatigue=rules.rhuna.flare_fatigue)
    ends = [((), odds.success), *(((impact, *[flare] * flares), p) for flares, p in enumerate(odds.failure))]
    possible = [(costs, float(chance)) for costs, chance in ends if chance]

    @cache
    def onward(track: Hardship) -> list[tuple[Hardship, float]]:
        found = []
        for costs, chance in possible:
            after = track
            for cost in costs:
                after = endure(rules, after, cost)[0]
            found.append((after, chance))
        return found

    tracks = {start: 1.0}
    for number in range(performances):
        progress(number / performances)
        before, tracks = tracks, defaultdict(float)
        for track, so_far in before.items():
            for after, chance in onward(track):
                tracks[after] += so_far * chance
        if len(tracks) > _MAX_TRACKS:
            raise TooLarge(f"The hardship track can end in more than {_MAX_TRACKS:,} ways: ask for fewer Performances.")
    spreads: dict[str, dict[int, float]] = {name: defaultdict(float) for name in Hardship.__struct_fields__}
    for track, chance in tracks.items():
        for name, spread in spreads.items():
            spread[getattr(track, name)] += chance
    return {name: {key: min(1.0, spread[key]) for key in sorted(spread)} for name, spread in spreads.items()}
