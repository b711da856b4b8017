"""Laying a group's house rules over the defaults."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from scarbook.errors import BadInput, located, within
from scarbook.fields import follow
from scarbook.names import counted, fold, quoted
from scarbook.reading import parse_toml, read_toml, tidy
from scarbook.rulesets.check import check, check_numbers
from scarbook.rulesets.references import drop_mentions
from scarbook.rulesets.schema import TIMED, InjuryTable, Ruleset, Tables
from scarbook.steps import Origin

_FOLDER = Path(__file__).parent
_USUAL_ROUNDS = 2


@cache
def shipped() -> dict[str, Any]:
    """This release's defaults as plain data, with the origins written beside them."""
    data: dict[str, Any] = {}
    for name in ("heroes_bane", "difficulty", "traits", "presets", "bestiary", "rhuna", "scars"):
        data |= parse_toml((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    return data


@cache
def default_rules() -> Ruleset:
    """The rules as shipped."""
    return assemble(shipped(), {})


def house_rules(house: Mapping[str, Any], base: dict[str, Any] | None = None) -> Ruleset:
    """The defaults with these changes, checked.

    >>> house_rules({"materials": {"mail": {"protection": 4}}}).materials["mail"].protection
    4
    """
    base = shipped() if base is None else base
    defaults = _without_origins(base, "", {})
    changes = _with_rounds_to_suit(tidy(house, Tables, partial=True), defaults)
    data = _in_force(defaults, changes, set())
    _tidy_sections(data, _touched(defaults, data))
    rules = assemble(base, changes)
    check(rules, data)
    return rules


def _touched(defaults: dict[str, Any], data: dict[str, Any]) -> list[str]:
    """The sections that house rules have a hand in. The others are the defaults' own."""
    return [section for section in data if data[section] is not defaults.get(section)]


def _tidy_sections(data: dict[str, Any], sections: list[str]) -> None:
    """Check that they are whole. Most of the rules are foes and presets, which a house file seldom changes."""
    with within(shape=Tables):
        for section in sections:
            tidy(data[section], _section_shapes()[section], section)


@cache
def _section_shapes() -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(Tables)}


def read_rules(path: str | Path, base: dict[str, Any] | None = None) -> Ruleset:
    """The defaults with the changes in a house file."""
    house = read_toml(path)
    with located(str(path)):
        return house_rules(house, base)


def assemble(base: dict[str, Any], house: dict[str, Any]) -> Ruleset:
    """Rules that were checked when they were adopted. A campaign opens this way, so no later check bars it."""
    origins: dict[str, Origin] = {}
    changed: set[str] = set()
    data = _in_force(_without_origins(base, "", origins), house, changed)
    if changed:
        origins = {known: origin for known, origin in origins.items() if changed.isdisjoint(_holders(known))}
        origins.update(dict.fromkeys(changed, "house"))
    for path in changed:
        # A rule with one house number in it is a house rule, though its other values keep their origins.
        parent = path.rpartition(".")[0]
        if origins.get(parent, "house") != "house":
            for key in _at(data, parent):
                origins.setdefault(f"{parent}.{key}", origins[parent])
            origins[parent] = "house"
    return msgspec.convert({**data, "base": base, "house": house, "origins": origins}, Ruleset)


def _holders(path: str) -> Iterator[str]:
    """The path of each table that holds this one."""
    while path := path.rpartition(".")[0]:
        yield path


def with_changes(rules: Ruleset, changes: Mapping[str, Any]) -> Ruleset:
    """These rules with more house changes laid on top."""
    more = _with_rounds_to_suit(tidy(changes, Tables, partial=True), as_data(rules))
    return house_rules(_merged(rules.house, more, (), set(), removing=False), rules.base)


def with_value(rules: Ruleset, path: str, value: Any) -> Ruleset:
    """These rules with one value changed.

    >>> with_value(default_rules(), "bands.light.vigor", 2).bands["light"].vigor
    2
    """
    keys = path.split(".")
    if len(keys) < 2 or len(keys) > 8 or not all(keys):
        raise BadInput(f"{quoted(path)} is not the path of a rule, such as materials.mail.protection.")
    if keys[-2] == "table" and len(keys) == 4:
        rows = _at(as_data(rules), ".".join(keys[:-1]))
        value = {**rows, keys.pop(): value}
    for key in reversed(keys):
        value = {key: value}
    return with_changes(rules, value)


def with_numbers(rules: Ruleset, changes: Mapping[str, Any]) -> Ruleset:
    """As `with_changes` and several times as quick, where the changes are only numbers, each within its bounds."""
    if "bodies" in changes:
        return with_changes(rules, changes)
    changed = assemble(rules.base, _merged(rules.house, changes, (), set(), removing=False))
    check_numbers(changed, msgspec.to_builtins({section: getattr(changed, section) for section in changes}))
    return changed


def as_data(rules: Ruleset) -> dict[str, Any]:
    """The rules in force as plain data, in the shape of a house file."""
    return data_in_force(rules.base, rules.house)


def data_in_force(base: dict[str, Any], house: Mapping[str, Any]) -> dict[str, Any]:
    """The plain data that these house rules would give, unchecked."""
    return _in_force(_without_origins(base, "", {}), house, set())


def values(rules: Ruleset) -> dict[str, Any]:
    """Every value in force, by its dotted path."""
    return dict(_leaves(as_data(rules), ""))


def differences(old: Ruleset, new: Ruleset) -> list[tuple[str, Any, Any]]:
    """Each path whose value differs, with both values. `None` stands for a value that is absent.

    An injury table is too long to show, so it is one difference, whose values count its rows.
    """
    both: list[dict[str, Any]] = [as_data(rules) | {"injury_tables": {}} for rules in (old, new)]
    same = {section for section, entries in both[0].items() if entries == both[1].get(section)}
    before, after = (dict(_leaves({key: data[key] for key in data if key not in same}, "")) for data in both)
    found = [(p, before.get(p), after.get(p)) for p in before | after if before.get(p) != after.get(p)]
    for name in old.injury_tables | new.injury_tables:
        was, now = old.injury_tables.get(name), new.injury_tables.get(name)
        if was != now:
            found.append((f"injury_tables.{name}", was and _size(was), now and _size(now, "new row" if was else "row")))
    return found


def values_changed_by(house: Mapping[str, Any], base: dict[str, Any]) -> dict[str, Any]:
    """Each value that these house rules change, by its path. What they remove is `None`."""
    defaults = _without_origins(base, "", {})
    data = _in_force(defaults, house, set())
    touched = _touched(defaults, data)
    before, after = (dict(_leaves({key: one.get(key, {}) for key in touched}, "")) for one in (defaults, data))
    return {path: after.get(path) for path in before | after if before.get(path) != after.get(path)}


def _size(table: InjuryTable, noun: str = "row") -> str:
    return counted(len(table.rows.splitlines()) - 1, noun)


def _leaves(data: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _at(data: dict[str, Any], path: str) -> dict[str, Any]:
    for key in path.split("."):
        data = {fold(known): value for known, value in data.items()}.get(fold(key), {})
        if not isinstance(data, dict):
            return {}
    return data


def _without_origins(data: Mapping[str, Any], prefix: str, origins: dict[str, Origin]) -> dict[str, Any]:
    """`origin = "stated"` speaks for its whole table, and `origin.key = "stated"` for one key."""
    said = data.get("origin", {})
    if isinstance(said, dict):
        origins.update({f"{prefix}{key}": origin for key, origin in said.items()})
    else:
        origins[prefix[:-1]] = said
    return {
        key: _without_origins(value, f"{prefix}{key}.", origins) if isinstance(value, dict) else value
        for key, value in data.items()
        if key != "origin"
    }


def _in_force(defaults: dict[str, Any], house: Mapping[str, Any], changed: set[str]) -> dict[str, Any]:
    """The defaults under the house rules, with the paths that differ added to `changed`."""
    data = _merged(defaults, house, (), changed)
    changed.update(".".join(path) for path in drop_mentions(defaults, data, house))
    return data


def _with_rounds_to_suit(changes: dict[str, Any], under: dict[str, Any]) -> dict[str, Any]:
    """A change to how a condition lasts starts or stops its count of rounds, unless it gives that too."""
    for name, change in changes.get("conditions", {}).items():
        old = under["conditions"].get(name)
        if change and old and "lasts" in change and (change["lasts"] in TIMED) != bool(old.get("rounds")):
            change.setdefault("rounds", _USUAL_ROUNDS if change["lasts"] in TIMED else 0)
    return changes


def _merged(
    under: dict[str, Any], over: Mapping[str, Any], path: tuple[str, ...], changed: set[str], *, removing: bool = True
) -> dict[str, Any]:
    merged = dict(under)
    spelling = {fold(key): key for key in under} if over else {}
    for typed, value in over.items():
        key = spelling.get(fold(typed), typed) if spelling else typed
        old, here = under.get(key), (*path, key)
        if value is False and removing and follow(Tables, here)[-1].kind != "flag":
            merged.pop(key, None)
        elif isinstance(value, dict) and isinstance(old, dict) and key != "table":
            merged[key] = _merged(old, value, here, changed, removing=removing)
            continue
        elif isinstance(value, dict):
            # A roll table is replaced whole: its rows only make sense together.
            merged[key] = _merged({}, value, here, set(), removing=removing)
        else:
            merged[key] = value
        if merged.get(key) != old:
            changed.add(".".join(here))
    return merged
