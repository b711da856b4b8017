"""House rules as people write them: a file to start from, and single values."""

from contextlib import suppress
from typing import Any

from scarbook.errors import BadInput
from scarbook.reading import parse_toml
from scarbook.rulesets.schema import Ruleset

_EXAMPLES = """\
# House rules for Scarbook. List only what you change: everything else stays as shipped.
# `scarbook rules show` lists every value, and `scarbook rules check FILE` finds mistakes.
# To use an example, remove the # before its lines.

## Change a number.
# [materials.mail]
# protection = 4

## Remove an effect.
# [types.blunt.effects]
# "heavy impact" = false

## Add a material, and a piece made of it.
# [materials.bone]
# class = "light"
# protection = 2
# durability = 3
#
# [armor."bone mask"]
# material = "bone"
# covers = ["face"]

## Add a body. Its table must cover the die once.
# [bodies.drake]
# die = "d8"
# table = { 1 = "head", 2 = "neck", 3-4 = "torso", 5 = "back", 6 = "wing", 7 = "leg", 8 = "tail" }

## Add a condition, and a damage type that gives it.
# [conditions.withering]
# lasts = "rounds"
# rounds = 3
# vigor = 1
#
# [types.necrotic.effects.rot]
# band = "serious"
# chance = 4
# gives = ["withering"]

## Add an Injury, and enter the Impact Bag from your book.
# [injuries."Salt Cough"]
# type = "control"
# description = "Damp air settles in the chest and stays."
#
# [rhuna.impact_bag]
# "1 fatigue" = 3
# "1 strain" = 1
"""


def house_file(rules: Ruleset) -> str:
    """The text of a house file that gives these rules, with examples in comments."""
    return _EXAMPLES + (f"\n{house_tables(rules)}" if rules.house else "")


def house_tables(rules: Ruleset) -> str:
    """The house changes of these rules, as TOML."""
    import tomlkit

    return tomlkit.dumps(_in_toml(rules.house))


def _in_toml(data: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null, so a value that is cleared is written as `false`. An injury table keeps its lines."""
    import tomlkit

    def written_out(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return _in_toml(value)
        if key == "rows" and isinstance(value, str):
            return tomlkit.string(f"{value}\n", multiline=True)
        return False if value is None else value

    return {key: written_out(key, value) for key, value in data.items()}


def typed_value(text: str) -> Any:
    """A value typed on its own: TOML where it is a list, a table, true or false, and otherwise the text.

    >>> typed_value('["head", "neck"]'), typed_value("false"), typed_value("1-3")
    (['head', 'neck'], False, '1-3')
    """
    with suppress(BadInput):
        value = parse_toml(f"value = {text}")["value"]
        if isinstance(value, list | dict | bool):
            return value
    return text


def written(value: Any) -> str:
    """A value of the rules, for reading."""
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value)) or "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
