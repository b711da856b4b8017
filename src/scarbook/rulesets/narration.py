"""Our descriptive text. It is no part of the mechanics, so campaigns do not store it."""

from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from scarbook.reading import parse_toml
from scarbook.rulesets.schema import InjuryRule, Ruleset

_FOLDER = Path(__file__).parent / "text"


class WoundLine(Struct, frozen=True, forbid_unknown_fields=True):
    """A name and a sentence to read aloud. `{part}` stands for the location and `{piece}` for the armor."""

    name: str
    text: str
    claims: tuple[str, ...] = ()
    """The conditions that the sentence tells of."""
    needs: tuple[Literal["blood", "flesh", "fear"], ...] = ()
    """What it takes the target to have. Blood stands for a living body, with its breath and its pain."""

    @property
    def spoken(self) -> str:
        return f"{self.name}. {self.text}" if self.name else self.text


class WoundLines(Struct, frozen=True, forbid_unknown_fields=True):
    """One file of text: lines for `any` part by band, and lines `at` a part by band.

    Absorbed blows have no band: theirs are listed under `any`, a damage type or a material.
    """

    origin: str = "house"
    any: dict[str, list[WoundLine]] = {}
    at: dict[str, dict[str, WoundLine]] = {}


class _InjuryLines(Struct, frozen=True, forbid_unknown_fields=True):
    description: str
    success: str
    prompts: tuple[str, ...]


@cache
def wound_lines(name: str) -> WoundLines:
    """The text for a damage type or for `absorbed` blows. A group's own type gets the lines of `other`."""
    files = {path.stem: path for path in (_FOLDER / "wounds").glob("*.toml")}
    return msgspec.convert(parse_toml(files.get(name, files["other"]).read_text(encoding="utf-8")), WoundLines)


@cache
def _injury_lines() -> dict[str, _InjuryLines]:
    data = parse_toml((_FOLDER / "injuries.toml").read_text(encoding="utf-8"))
    return msgspec.convert(data["injuries"], dict[str, _InjuryLines])


def injury_text(rules: Ruleset, name: str) -> InjuryRule:
    """An Injury of these rules with its words: the group's where it gave some, and otherwise ours."""
    rule = rules.injuries[name]
    ours = _injury_lines().get(name)
    if ours is None:
        return rule
    return InjuryRule(
        rule.type,
        rule.description or ours.description,
        rule.success or ours.success,
        rule.prompts or ours.prompts,
    )
