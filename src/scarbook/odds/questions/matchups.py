"""Every damage type against every armor, with the cases where armor does harm and the rules that never fire."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import Any, ClassVar

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from scarbook.characters import Sheet, make_character
from scarbook.heroes_bane import Blow, Fighter, Piece, anatomy
from scarbook.heroes_bane.effects import effects_due, named_effects
from scarbook.names import listed
from scarbook.odds.engine.blow_cost import ABOUT_TOLL, Toll
from scarbook.odds.engine.outcomes import MAX_OUTCOMES, Outcomes, Weighted, faces, spots, wear_of
from scarbook.odds.progress import Progress, TooLarge, unwatched
from scarbook.odds.questions.assumptions import about_rules, about_target, has_morale
from scarbook.odds.questions.dead_rules import never_firing
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series, number_cell
from scarbook.rulesets import Ruleset


class Matchup(Struct, frozen=True):
    """Averages for one blow. `worse` names what some roll makes greater, or likelier, than with no armor."""

    toll: float
    vigor: float
    morale: float
    wear: float
    worse: tuple[str, ...]


class MatchupOdds(Struct, frozen=True):
    """`grid[type][armor]`. `never_fire` can fire on no blow at all, and `idle` only on blows outside this grid."""

    grid: dict[str, dict[str, Matchup]]
    never_fire: tuple[str, ...]
    idle: tuple[str, ...]
    assumptions: tuple[str, ...]
    fearless: tuple[str, ...] = ()
    """The targets that have no Morale to lose."""
    method: ClassVar[Method] = "exact"

    def _cells(self) -> list[tuple[str, str, Matchup]]:
        return [(damage, armor, one) for damage, row in self.grid.items() for armor, one in row.items()]

    def data(self) -> dict[str, Any]:
        worse = [{"type": kind, "armor": armor, "more": one.worse} for kind, armor, one in self._cells() if one.worse]
        return {**to_builtins(self), "worse_with_armor": worse, "method": self.method}

    def figures(self) -> dict[str, Cell]:
        return {f"toll of {damage} on {armor}": _cell(one, "toll") for damage, armor, one in self._cells()}

    def report(self) -> Report:
        armors = tuple(next(iter(self.grid.values())))
        tables = tuple(
            ReportTable(
                title,
                ("Type", *shown),
                tuple((Cell(kind), *(_cell(row[armor], key) for armor in shown)) for kind, row in self.grid.items()),
            )
            for key, title in (("toll", "Toll in Vigor"), ("morale", "Morale lost"), ("wear", "Wear"))
            if (shown := [armor for armor in armors if key != "morale" or armor not in self.fearless])
        )
        notes = [
            f"Armor makes things worse: {damage} on {armor}, by {listed(one.worse, 'and')}."
            for damage, armor, one in self._cells()
            if one.worse
        ] or ["No armor here makes any blow worse."]
        notes += [f"Can never fire: {path}." for path in self.never_fire] or ["Every rule can fire."]
        if self.idle:
            notes.append(f"Needs another modifier or armor to fire: {listed(self.idle, 'and')}.")
        series = tuple(
            Series(kind, tuple(one.toll for one in row.values()), flagged=tuple(a for a in row if row[a].worse))
            for kind, row in self.grid.items()
        )
        chart = Chart("grid", "Armor", "Average toll in Vigor", armors, series, percent=False)
        return Report("Damage types against armor", "Exact", tuple(notes), tables, chart, self.assumptions)


def _cell(matchup: Matchup, key: str) -> Cell:
    return replace(number_cell(getattr(matchup, key)), flagged=bool(matchup.worse) and key == "toll")


def wearing(rules: Ruleset, armor: Iterable[str] = ()) -> dict[str, Fighter]:
    """A usual fighter with no armor, and one in each of these presets or kits, or else in each material all over."""
    bare = make_character(rules, Sheet("bare")).fighter
    if chosen := {name: make_character(rules, Sheet(name, armor=(name,))).fighter for name in armor}:
        return {"no armor": bare} | chosen
    everywhere = tuple(anatomy(rules, bare.body).parts)
    return {"no armor": bare} | {
        name: replace(bare, armor=(Piece(name, name, everywhere, durability=material.durability or None),))
        for name, material in rules.materials.items()
    }


def matchup_odds(
    rules: Ruleset, targets: Mapping[str, Fighter] | None = None, *, modifier: int = 0, progress: Progress = unwatched
) -> MatchupOdds:
    """One blow of each damage type, at a rolled location, on each of `targets`, or on each material.

    >>> from scarbook.rulesets import default_rules
    >>> matchup_odds(default_rules()).grid["fire"]["cloth"].worse
    ('burning',)
    """
    columns = targets or wearing(rules)
    parts = {part for fighter in columns.values() for part in anatomy(rules, fighter.body).parts.values()}
    if len(rules.types) * len(columns) * len(parts) * len(faces(rules)) > MAX_OUTCOMES:
        raise TooLarge(f"This grid has more than {MAX_OUTCOMES:,} kinds of blow, which is past the limit.")
    survey = _Survey(rules)
    survey.expect(list(columns.values()), modifier)
    # Armor has no say in what follows a blow, so those who differ only in that share their tolls.
    toll_of = cache(partial(Toll, rules))
    tolls = {name: toll_of(replace(fighter, armor=())) for name, fighter in columns.items()}
    grid: dict[str, dict[str, Matchup]] = {damage: {} for damage in rules.types}
    for number, damage in enumerate(rules.types):
        for name, fighter in columns.items():
            progress(number / len(rules.types))
            grid[damage][name] = survey.matchup(fighter, Blow(damage, modifier=modifier), tolls[name])
    dead = never_firing(rules, survey.fired, lambda: progress(1))
    absent = tuple(f"parts.{part}." for part in rules.parts if part not in parts)
    known = {*survey.fired, *dead}
    idle = tuple(path for path, _, _ in named_effects(rules) if path not in known and not path.startswith(absent))
    settings = rules.settings
    usual = f"The target is a {settings.body} with Vigor {settings.vigor}. Each material covers it whole, unsealed."
    assumptions = (
        f"One blow has hit, at a rolled location, with modifier {modifier:+} and no natural 20. Figures are averages.",
        *([about_target(rules, one, name.capitalize()) for name, one in targets.items()] if targets else [usual]),
        ABOUT_TOLL,
        "Armor is flagged (!) if, for some location and severity roll, it raises a loss or a condition's chance.",
        *about_rules(rules),
    )
    fearless = tuple(name for name, fighter in columns.items() if not has_morale(rules, fighter))
    return MatchupOdds(grid, tuple(dead), idle, assumptions, fearless)


class _Survey:
    """Works out matchups, and notes each effect that fires on the way."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._outcomes = rules, Outcomes(rules)
        self._harms: dict[Weighted, dict[str, float]] = {}
        self.fired: set[str] = set()

    def expect(self, fighters: list[Fighter], modifier: int) -> None:
        self._outcomes.expect(
            (fighter, spot)
            for fighter in fighters
            for damage in self._rules.types
            for spot in spots(self._rules, fighter, Blow(damage, modifier=modifier))
        )

    def matchup(self, fighter: Fighter, blow: Blow, toll: Toll) -> Matchup:
        tolled = vigor = morale = wear = 0.0
        worse: dict[str, None] = {}
        rolls = {face: float(chance) for face, chance in faces(self._rules).items()}
        for spot in spots(self._rules, fighter, blow):
            materials = [fighter.armor[at].material for at in spot.covering]
            landing = float(spot.chance)
            for face, chance in rolls.items():
                weighted = self._outcomes.at_spot(fighter, spot, spot.covering, face)
                harm = self._harm(weighted, spot.part, materials)
                bare = self._harm(self._outcomes.at_spot(fighter, spot, (), face), spot.part, [])
                worse.update((name, None) for name, amount in harm.items() if amount > bare.get(name, 0) + 1e-12)
                chance *= landing
                tolled += chance * weighted.mean(toll)
                vigor += chance * harm["Vigor loss"]
                morale += chance * harm["Morale loss"]
                wear += chance * weighted.mean(wear_of)
        return Matchup(tolled, vigor, morale, wear, tuple(worse))

    def _harm(self, weighted: Weighted, part: str | None, materials: list[str]) -> dict[str, float]:
        """The average of each loss, and of each condition's amount."""
        if weighted not in self._harms:
            harm = self._harms[weighted] = defaultdict(float)
            for outcome, weight in weighted.weights.items():
                (hurt,) = outcome.hurts
                for name, amount in {"Vigor loss": hurt.vigor, "Morale loss": hurt.morale, **dict(hurt.gains)}.items():
                    harm[name] += amount * weight / weighted.total
                material = None if hurt.piece is None else materials[hurt.piece]
                for due in effects_due(self._rules, hurt.type, part, hurt.severity, material, False):
                    if due.fires_on(hurt.raw):
                        self.fired.add(due.path)
        return self._harms[weighted]
