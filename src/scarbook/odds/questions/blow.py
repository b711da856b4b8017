"""The odds of one blow, as exact fractions."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from math import lcm
from typing import Any, ClassVar

from msgspec import Struct

from scarbook.heroes_bane import Blow, Fighter
from scarbook.odds.engine.outcomes import Outcomes, wear_of
from scarbook.odds.questions.assumptions import about_blow, about_rules, about_target, attack_name, has_morale
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series, chance_cell, number_cell
from scarbook.rulesets import Ruleset


class BlowOdds(Struct, frozen=True):
    """The chance of each band (every one, mildest first), each amount dealt at once, and each condition."""

    title: str
    band: dict[str, Fraction]
    vigor: dict[int, Fraction]
    morale: dict[int, Fraction]
    wear: dict[int, Fraction]
    conditions: dict[str, Fraction]
    assumptions: tuple[str, ...]
    has_morale: bool = True
    method: ClassVar[Method] = "exact"

    def _spreads(self) -> dict[str, Mapping[Any, Fraction]]:
        return {name: getattr(self, name) for name in ("band", "vigor", "morale", "wear", "conditions")}

    def data(self) -> dict[str, Any]:
        spreads = {
            name: {str(value): str(chance) for value, chance in spread.items() if chance}
            for name, spread in self._spreads().items()
        }
        return {**spreads, "method": self.method, "assumptions": self.assumptions}

    def figures(self) -> dict[str, Cell]:
        amounts = {"Vigor": self.vigor, "Morale": self.morale, "wear": self.wear}
        if not self.has_morale:
            del amounts["Morale"]
        means = {f"average {name}": number_cell(mean(spread)) for name, spread in amounts.items()}
        return means | {name: chance_cell(chance) for name, chance in (*self.band.items(), *self.conditions.items())}

    def report(self) -> Report:
        titles = ("Band", "Vigor lost", "Morale lost", "Wear", "Condition")
        tables = tuple(
            ReportTable(
                title,
                (title, "Exactly", "Chance"),
                tuple((Cell(str(value)), Cell(str(p)), chance_cell(p, bar=True)) for value, p in spread.items()),
            )
            for title, spread in zip(titles, self._spreads().values(), strict=True)
            if spread and (self.has_morale or spread is not self.morale)
        )
        vigor, morale, wear = (float(mean(spread)) for spread in (self.vigor, self.morale, self.wear))
        of_morale = f", {morale:.2f} Morale" if self.has_morale else ""
        note = f"On average it costs {vigor:.2f} Vigor{of_morale} and {wear:.2f} Durability at once."
        bands = Series("chance", tuple(map(float, self.band.values())))
        chart = Chart("bars", "Band", "Chance", tuple(self.band), (bands,))
        return Report(self.title, "Exact", (note,), tables, chart, self.assumptions)


def mean(spread: Mapping[int, Fraction]) -> Fraction:
    return sum((amount * chance for amount, chance in spread.items()), Fraction(0))


def blow_odds(rules: Ruleset, fighter: Fighter, blow: Blow, *, name: str = "The target") -> BlowOdds:
    """What one blow that has hit can do to `fighter`.

    >>> from scarbook.rulesets import default_rules
    >>> blow_odds(default_rules(), Fighter(12, 12, 6, 6, "humanoid"), Blow("blunt")).band["critical"]
    Fraction(1, 6)
    """
    ways = list(Outcomes(rules).of_blow(fighter, blow))
    total = lcm(*(spot.chance.denominator * weighted.total for spot, weighted in ways))
    band, conditions = Counter(dict.fromkeys(rules.band_of, 0)), Counter[str]()
    vigor, morale, wear = Counter[int](), Counter[int](), Counter[int]()
    for spot, weighted in ways:
        scale = int(spot.chance * total / weighted.total)
        for outcome, weight in weighted.weights.items():
            weight *= scale
            band[outcome.hurts[0].band] += weight
            vigor[outcome.vigor] += weight
            morale[outcome.morale] += weight
            wear[wear_of(outcome)] += weight
            for condition in outcome.conditions:
                conditions[condition] += weight
    by_vigor, by_morale, by_wear = (
        {amount: Fraction(weights[amount], total) for amount in sorted(weights)} for weights in (vigor, morale, wear)
    )
    assumptions = (
        about_blow(rules, fighter, blow),
        about_target(rules, fighter, name),
        "Amounts are those dealt at once, before stopping at 0, and conditions leave out those of an emptied pool.",
        *(["The band is the first wound's. All else includes the rider."] if blow.rider else []),
        *about_rules(rules),
    )
    return BlowOdds(
        f"{name}: one blow of {attack_name(blow)}",
        {key: Fraction(weight, total) for key, weight in band.items()},
        by_vigor,
        by_morale,
        by_wear,
        {key: Fraction(weight, total) for key, weight in conditions.most_common()},
        assumptions,
        has_morale(rules, fighter),
    )
