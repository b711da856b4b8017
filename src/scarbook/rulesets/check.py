"""Refusing a ruleset that has a gap, an overlap or a name that points at nothing."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec.structs import astuple

from scarbook.dice import coverage, parse_die, parse_range, runs
from scarbook.errors import BadInput, within
from scarbook.fields import Field
from scarbook.names import pick, quoted
from scarbook.rulesets.injury_tables import cell_problems, rows_of
from scarbook.rulesets.places import all_spellings_of, check_aim, locations_on
from scarbook.rulesets.references import Data, dangling, names_for, noun_for, walk
from scarbook.rulesets.schema import MAX_SEVERITY, TIMED, Effect, Rolled, Ruleset, Tables
from scarbook.rulesets.tokens import parse_bag, parse_impact

COLLAPSED, BROKEN, DEATH_RISK = "collapsed", "broken", "death risk"
_DICE = ("d20", "d12", "location", "side", "conducts", "natural 20", "wound text")


def check(rules: Ruleset, data: Data) -> None:
    """Raise `BadInput` at the first fault, with the field that holds it. `data` is the same rules as plain data."""
    with within(shape=Tables):
        _tables_and_effects(data)
        _conditions(rules)
        _difficulty(rules)
        _clashes(rules)
        for mention in dangling(data):
            with within(*mention.path):
                pick(mention.name, names_for(mention.field, data), noun_for(mention.field))
        _bands(rules)
        for section in ("bodies", "wound_text"):
            for name, rolled in getattr(rules, section).items():
                with within(section, name):
                    _roll_table(rolled)
        _injury_tables(rules)
        _bodies(rules)
        _gear(rules)
        with within("rhuna"):
            _rhuna(rules)


def check_numbers(rules: Ruleset, sections: Data) -> None:
    """Those checks that a number within its own bounds can fail, for rules that were sound before numbers moved.

    `sections` is the plain data of the sections that they are in. How many parts a body has is not such a number.
    """
    with within(shape=Tables):
        _tables_and_effects(sections)
        _conditions(rules)
        _difficulty(rules)
        with within("rhuna"):
            _rhuna(rules)


def _tables_and_effects(data: Data) -> None:
    for path, field, value in walk(data):
        if field.kind == "table":
            with within(*path):
                _entries(field, value)
        elif field.struct is Effect:
            with within(*path):
                _effect(Effect(**value))


def _entries(table: Field, entries: Data) -> None:
    if len(entries) < table.hints.get("fewest", 0):
        raise BadInput(f"There must be at least {table.hints['fewest']} of these.")
    if len(entries) > table.hints.get("most", len(entries)):
        raise BadInput(f"There can be at most {table.hints['most']:,} of these.")
    for word in table.hints.get("reserved", ()):
        if word in entries:
            raise BadInput("That word means something else, so choose another name.", field=word)


def _effect(effect: Effect) -> None:
    if effect.final:
        with within("final"):
            parse_range(effect.final, 0, MAX_SEVERITY)
    if not (effect.vigor or effect.morale or effect.wear or effect.gives):
        raise BadInput("With no cost and no condition, this effect does nothing: give it one, or remove it.")


def _conditions(rules: Ruleset) -> None:
    for name in (COLLAPSED, BROKEN, DEATH_RISK):
        if name not in rules.conditions or rules.conditions[name].lasts != "cleared":
            raise BadInput("The game needs this condition, lasting until it is cleared.", field=("conditions", name))
    for name, rule in rules.conditions.items():
        with within("conditions", name):
            if rule.lasts in TIMED and not rule.rounds:
                raise BadInput("A condition that lasts some rounds, or is delayed, needs at least 1.", field="rounds")
            if rule.rounds and rule.lasts not in TIMED:
                raise BadInput("Only a condition that lasts some rounds, or is delayed, counts them.", field="rounds")
            if rule.lasts in ("treated", "draining", "delayed") and not rule.pressing:
                raise BadInput(f"A condition that is {rule.lasts} needs a cost a round, in Vigor or Morale.")


def _difficulty(rules: Ruleset) -> None:
    for milder, harder in pairwise(("easy", "fair", "hard", "deadly")):
        if (limit := getattr(rules.difficulty, milder)) > getattr(rules.difficulty, harder):
            problem = f"This cannot be less than the limit for {milder}, which is {limit}."
            raise BadInput(problem, field=("difficulty", harder))


def _clashes(rules: Ruleset) -> None:
    # A type's effect lends its bare name to its d6.
    for name, kind in rules.types.items():
        for word in _DICE:
            if word in kind.effects and kind.effects[word].chance:
                path = ("types", name, "effects", word)
                raise BadInput("Another die is called that, so choose another name.", field=path)
    places: set[str] = set()
    for name, part in rules.parts.items():
        own = all_spellings_of(rules, name)
        if shared := places.intersection(own):
            raise BadInput(f"The name {min(shared)} already names another part.", field=("parts", name))
        places.update(own)
        if part.like in rules.parts and rules.parts[part.like].like:
            originals = [other for other, its in rules.parts.items() if not its.like]
            problem = "A part can only be like one that is like no other."
            raise BadInput(problem, field=("parts", name, "like"), candidates=originals)


def _covered(spans: Iterable[tuple[int, int]], faces: Sequence[int]) -> None:
    gaps, overlaps = coverage(spans, faces)
    if gaps:
        raise BadInput(f"There is a gap: nothing covers {runs(gaps)}.")
    if overlaps:
        raise BadInput(f"There is an overlap: more than one row covers {runs(overlaps)}.")


def _roll_table(rolled: Rolled) -> None:
    with within("die"):
        parse_die(rolled.die)
    with within("table"):
        die, rows = rolled.rows()
        _covered([row[:2] for row in rows], die.faces)
        for low, high, _ in rows:
            first = bisect_left(die.faces, low)
            if first == len(die.faces) or die.faces[first] > high:
                raise BadInput(f"A {die.name} never rolls {low}, so that row cannot come up.")


def _bands(rules: Ruleset) -> None:
    spans = []
    for name, band in rules.bands.items():
        with within("bands", name, "range"):
            low, high = parse_range(band.range, 0, MAX_SEVERITY + 1)
            if low < 0 or high > MAX_SEVERITY:
                raise BadInput(f"A band needs a first and a last severity, from 0 to {MAX_SEVERITY}.")
            spans.append((low, high))
    with within("bands"):
        _covered(spans, range(max(high for _, high in spans) + 1))
    with within("settings", "severity_die"):
        if len(parse_die(rules.settings.severity_die).faces) > MAX_SEVERITY:
            raise BadInput(f"The severity die can have at most {MAX_SEVERITY} faces.")


def _injury_tables(rules: Ruleset) -> None:
    for name, table in rules.injury_tables.items():
        with within("injury_tables", name, "rows"):
            rows = rows_of(table)
            for at, column, error in map(astuple, cell_problems(rules, rows)):
                problem = f"In the {column.capitalize()} of the row for {quoted(rows[at].severity)}: {error.problem}"
                raise BadInput(problem)
        for damage in table.types if table.at else ():
            if not rules.types[damage].located:
                problem = f"A blow of {damage} has no location, so its table cannot be for one."
                raise BadInput(problem, field=("injury_tables", name, "at"))


def _bodies(rules: Ruleset) -> None:
    for name, body in rules.bodies.items():
        for key, places in (("table", body.table.values()), ("aimed_only", body.aimed_only)):
            with within("bodies", name, key):
                for place in places:
                    locations_on(rules, name, place)


def _gear(rules: Ruleset) -> None:
    originals = [name for name, material in rules.materials.items() if not material.acts_as]
    for name, material in rules.materials.items():
        if material.acts_as and material.acts_as not in originals:
            problem = "A material can only act as one that acts as no other."
            raise BadInput(problem, field=("materials", name, "acts_as"), candidates=originals)
    for name, armor in rules.armor.items():
        if not armor.material or not armor.covers:
            raise BadInput("A piece needs a material, and something to cover.", field=("armor", name))
    for name, attack in rules.attacks.items():
        with within("attacks", name, "at"):
            check_aim(rules, attack.at)


def _rhuna(rules: Ruleset) -> None:
    with within("bag"):
        bag = parse_bag(rules.rhuna.bag)
        if any(token.injury is not None for token in bag):
            raise BadInput("The sample bag cannot hold an Injury Token: each Hero's Injury adds its own.")
    if rules.rhuna.draw > len(bag):
        raise BadInput(f"A bag of {len(bag)} cannot give a draw of {rules.rhuna.draw}.", field="draw")
    with within("impact_bag"):
        for impact in rules.rhuna.impact_bag:
            parse_impact(impact)
