"""Scenario files: one attack and one target."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from scarbook.characters import Character, Sheet, blow_of, make_attack, make_character
from scarbook.errors import BadInput, located
from scarbook.heroes_bane import Blow, Fighter
from scarbook.names import fold
from scarbook.reading import Label, Name, load, read_toml
from scarbook.rulesets import Attack, Ruleset


class ScenarioAttack(Attack, frozen=True):
    natural_20: Name | None = None
    """`severity` or a location to move to makes every blow a natural 20."""

    def blow(self, rules: Ruleset) -> Blow:
        return replace(blow_of(make_attack(rules, self)), natural_20=self.natural_20)


class Target(Sheet, frozen=True):
    name: Label = "The target"


class Scenario(Struct, frozen=True):
    """An attack, or the name of a preset, and its target. What they leave out comes from the rules."""

    attack: Label | ScenarioAttack
    target: Target = Target()

    def character(self, rules: Ruleset) -> Character:
        if (self.target.count or 1) > 1:
            raise BadInput("A scenario has one target: leave out its count, or use a roster with `odds fight`.")
        return make_character(rules, self.target)

    def fighter(self, rules: Ruleset) -> Fighter:
        return self.character(rules).fighter

    def made(self, rules: Ruleset) -> tuple[Fighter, Blow]:
        """The target and the blow, under these rules."""
        if isinstance(self.attack, str):
            return self.fighter(rules), blow_of(make_attack(rules, self.attack))
        return self.fighter(rules), self.attack.blow(rules)


def load_scenario(data: dict[str, Any]) -> Scenario:
    """A scenario from plain data, such as parsed TOML."""
    if any(fold(key) == "character" for key in data):
        raise BadInput("This is a roster, which `odds fight` reads. A scenario has an [attack] and a [target].")
    return load(data, Scenario)


def read_scenario(path: str | Path) -> Scenario:
    """The scenario in a TOML file."""
    data = read_toml(path)
    with located(str(path)):
        return load_scenario(data)
