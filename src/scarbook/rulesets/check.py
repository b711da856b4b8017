"""Refusing a ruleset that has a gap, an overlap or a name that points at nothing."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence

from scarbook.dice import coverage, parse_die, parse_range, runs
from scarbook.errors import BadInput, located
from scarbook.names import fold, pick
from scarbook.rulesets.places import check_aim, locations_named
from scarbook.rulesets.schema import MAX_SEVERITY, Effect, Rolled, Ruleset
from scarbook.rulesets.tokens import parse_bag, parse_impact

COLLAPSED, BROKEN, DEATH_RISK = "collapsed", "broken", "death risk"
MAX_ENTRIES = 200
MAX_PRESETS = 1000
_POOLS = ("vigor", "morale", "none")
_RESERVED = {
    "conditions": _POOLS,
    "materials": ("any", "none"),
    "parts": ("random", "reckless", "severity", "ask"),
}
"""Words that already mean something else where one of these names can stand."""
_DICE = ("d12", "location", "side", "conducts", "natural 20", "wound text")


def check(rules: Ruleset) -> None:
    """Raise `BadInput` at the first fault, with the path to it."""
    for section in ("bands", "parts", "bodies", "materials", "types", "conditions"):
        if not 0 < len(getattr(rules, section)) <= MAX_ENTRIES:
            raise BadInput(f"{section}: there must be 1 to {MAX_ENTRIES} of these.")
    for section in ("armor", "kits", "attacks", "foes", "scars", "wound_text"):
        if len(getattr(rules, section)) > MAX_PRESETS:
            raise BadInput(f"{section}: there can be at most {MAX_PRESETS:,} of these.")
    _names(rules)
    _bands(rules)
    _bodies(rules)
    _types(rules)
    _conditions(rules)
    _presets(rules)
    _rhuna(rules)
    for section in ("bands", "parts", "types"):
        for name, entry in getattr(rules, section).items():
            _effects(rules, f"{section}.{name}.effects", entry.effects)
    _effects(rules, "wear", rules.wear)
    for name, text in rules.wound_text.items():
        _table(f"wound_text.{name}", text)
        _known(f"wound_text.{name}.types", text.types, rules.types, "damage type")
        _known(f"wound_text.{name}.at", text.at, _places(rules), "part or role")
        _known(f"wound_text.{name}.bands", text.bands, rules.bands, "band")


def _names(rules: Ruleset) -> None:
    for section, words in _RESERVED.items():
        for word in words:
            if word in getattr(rules, section):
                raise BadInput(f"{section}.{word}: that word means something else, so choose another name.")
    # A type's effect lends its bare name to its d6.
    for name, kind in rules.types.items():
        for word in _DICE:
            if word in kind.effects and kind.effects[word].chance:
                raise BadInput(f"types.{name}.effects.{word}: another die is called that, so choose another name.")
    places: set[str] = set()
    for name, part in rules.parts.items():
        own = {name, part.plural, f"left {name}", f"right {name}"} if part.plural else {name}
        if shared := own & places:
            raise BadInput(f"parts.{name}: {min(shared)} already names another part.")
        places |= own


def _known(where: str, names: Iterable[str | None], known: Collection[str], what: str) -> None:
    with located(where):
        for name in names:
            if name is not None and name not in known:
                pick(name, known, what)


def _places(rules: Ruleset) -> list[str]:
    return [*rules.parts, *(role for part in rules.parts.values() for role in part.roles)]


def _armors(rules: Ruleset) -> list[str]:
    return [*rules.materials, *(m.armor_class for m in rules.materials.values() if m.armor_class)]


def _covered(spans: Iterable[tuple[int, int]], faces: Sequence[int]) -> None:
    gaps, overlaps = coverage(spans, faces)
    if gaps:
        raise BadInput(f"There is a gap: nothing covers {runs(gaps)}.")
    if overlaps:
        raise BadInput(f"There is an overlap: more than one row covers {runs(overlaps)}.")


def _table(where: str, rolled: Rolled) -> None:
    with located(f"{where}.die"):
        parse_die(rolled.die)
    with located(f"{where}.table"):
        die, rows = rolled.rows()
        _covered([row[:2] for row in rows], die.faces)
        for low, high, _ in rows:
            first = bisect_left(die.faces, low)
            if first == len(die.faces) or die.faces[first] > high:
                raise BadInput(f"A {die.name} never rolls {low}, so that row cannot come up.")


def _bands(rules: Ruleset) -> None:
    spans = []
    for name, band in rules.bands.items():
        with located(f"bands.{name}.range"):
            low, high = parse_range(band.range, 0, MAX_SEVERITY + 1)
            if low < 0 or high > MAX_SEVERITY:
                raise BadInput(f"A band needs a first and a last severity, from 0 to {MAX_SEVERITY}.")
            spans.append((low, high))
    with located("bands"):
        _covered(spans, range(max(high for _, high in spans) + 1))
    with located("settings.severity_die"):
        if len(parse_die(rules.settings.severity_die).faces) > MAX_SEVERITY:
            raise BadInput(f"The severity die can have at most {MAX_SEVERITY} faces.")


def _bodies(rules: Ruleset) -> None:
    _known("settings.body", [rules.settings.body], rules.bodies, "body")
    for name, part in rules.parts.items():
        _known(f"parts.{name}", [*part.adjoins, part.stand_in], rules.parts, "part")
    for name, body in rules.bodies.items():
        _table(f"bodies.{name}", body)
        for key, places in (("table", body.table.values()), ("aimed_only", body.aimed_only)):
            with located(f"bodies.{name}.{key}"):
                for place in set(places):
                    locations_named(rules, place)


def _types(rules: Ruleset) -> None:
    originals = [name for name, material in rules.materials.items() if not material.acts_as]
    for name, material in rules.materials.items():
        _known(f"materials.{name}.acts_as", [material.acts_as], originals, "material")
    sinks = [*_POOLS, *rules.conditions]
    for name, kind in rules.types.items():
        _known(f"types.{name}.armor", kind.armor, _armors(rules), "material or class")
        _known(f"types.{name}.band_vigor", [kind.band_vigor], sinks, "pool or condition")


def _conditions(rules: Ruleset) -> None:
    for name in (COLLAPSED, BROKEN, DEATH_RISK):
        if name not in rules.conditions or rules.conditions[name].lasts != "cleared":
            raise BadInput(f'conditions.{name}: the game needs this condition, with lasts = "cleared".')
    for name, rule in rules.conditions.items():
        _known(f"conditions.{name}.played_out", [rule.played_out], rules.conditions, "condition")
        if (rule.lasts in ("rounds", "delayed")) != bool(rule.rounds):
            raise BadInput(f'conditions.{name}: give rounds when lasts is "rounds" or "delayed", and only then.')
        if rule.lasts in ("treated", "draining", "delayed") and not rule.pressing:
            raise BadInput(f'conditions.{name}: lasts = "{rule.lasts}" needs a cost in vigor or morale.')


def _effects(rules: Ruleset, prefix: str, effects: dict[str, Effect]) -> None:
    if len(effects) > MAX_ENTRIES:
        raise BadInput(f"{prefix}: there can be at most {MAX_ENTRIES} of these.")
    for name, effect in effects.items():
        where = f"{prefix}.{name}"
        _known(where, [effect.band, effect.up_to], rules.bands, "band")
        _known(f"{where}.types", effect.types, rules.types, "damage type")
        _known(where, effect.at + effect.not_at, _places(rules), "part or role")
        _known(f"{where}.armor", effect.armor, ["any", "none", *_armors(rules)], "material or class")
        _known(f"{where}.gives", effect.gives, rules.conditions, "condition")
        if effect.final:
            with located(f"{where}.final"):
                parse_range(effect.final, 0, MAX_SEVERITY)
        if not (effect.vigor or effect.morale or effect.wear or effect.gives):
            raise BadInput(f"{where}: this effect does nothing; give it a result, or remove it with = false.")


def _presets(rules: Ruleset) -> None:
    for name, armor in rules.armor.items():
        if not armor.material or not armor.covers:
            raise BadInput(f"armor.{name}: material and covers must be given.")
        _known(f"armor.{name}.material", [armor.material], rules.materials, "material")
        with located(f"armor.{name}.covers"):
            for place in armor.covers:
                locations_named(rules, place)
    for name, kit in rules.kits.items():
        _known(f"kits.{name}", kit, rules.armor, "armor preset")
    for name, attack in rules.attacks.items():
        types = [attack.type, attack.rider.type if attack.rider else None]
        _known(f"attacks.{name}", types, rules.types, "damage type")
        with located(f"attacks.{name}.at"):
            check_aim(rules, attack.at)
    for name, foe in rules.foes.items():
        _known(f"foes.{name}.body", [foe.body], rules.bodies, "body")
        _known(f"foes.{name}.armor", foe.armor, [*rules.armor, *rules.kits], "armor preset")
        _known(f"foes.{name}.attacks", foe.attacks, rules.attacks, "attack preset")


def _rhuna(rules: Ruleset) -> None:
    with located("rhuna.bag"):
        bag = parse_bag(rules.rhuna.bag)
        if any(token.injury is not None for token in bag):
            raise BadInput("The sample bag cannot hold an Injury Token: each Hero's Injury adds its own.")
    if rules.rhuna.draw > len(bag):
        raise BadInput(f"rhuna.draw: a bag of {len(bag)} cannot give a draw of {rules.rhuna.draw}.")
    with located("rhuna.impact_bag"):
        for impact in rules.rhuna.impact_bag:
            parse_impact(impact)
    injuries = {fold(name) for name in rules.injuries}
    _known("rhuna.hidden_injuries", map(fold, rules.rhuna.hidden_injuries), injuries, "Injury")
    for name, fit in rules.scars.items():
        _known(f"scars.{name}.injuries", map(fold, fit.injuries), injuries, "Injury")
        _known(f"scars.{name}.types", fit.types, rules.types, "damage type")
        _known(f"scars.{name}.at", fit.at, _places(rules), "part or role")
        _known(f"scars.{name}.after", [fit.after], rules.conditions, "condition")
