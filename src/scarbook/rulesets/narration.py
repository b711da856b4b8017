"""Our descriptive text. It is no part of the mechanics, so campaigns do not store it."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from scarbook.reading import parse_toml
from scarbook.rulesets.schema import InjuryRule, Ruleset
from scarbook.steps import Origin

_FOLDER = Path(__file__).parent / "text"


class WoundLine(Struct, frozen=True, forbid_unknown_fields=True):
    """A name and a sentence to read aloud. `{part}` stands for the location and `{piece}` for the armor."""

    name: str
    text: str
    claims: tuple[str, ...] = ()
    """The conditions that the sentence tells of."""
    needs: tuple[Literal["blood", "flesh", "fear"], ...] = ()
    """What it takes the target to have. Blood stands for a living body, with its breath and its pain."""
    origin: Origin = "house"

    @property
    def spoken(self) -> str:
        """The name and the sentence together. A group's own words can lack either."""
        if not (self.name and self.text):
            return self.name or self.text
        return f"{self.name}{'' if self.name.endswith(('.', '!', '?')) else '.'} {self.text}"

    def fits(self, gained: frozenset[str], lacks: frozenset[str]) -> bool:
        """Whether it is true of a blow that gave these conditions, on a target that lacks these things."""
        return gained.issuperset(self.claims) and lacks.isdisjoint(self.needs)


Lines = tuple[WoundLine, ...]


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


@lru_cache(maxsize=2048)
def lines_for_wound(
    damage: str, band: str, part: str | None, gained: frozenset[str], lacks: frozenset[str]
) -> tuple[Lines, Lines]:
    """The lines that fit a wound: the one that was written for its part, if that does, and those for any part."""
    ours = wound_lines(damage)
    own = ours.at.get(part or "", {}).get(band)
    general = tuple(line for line in ours.any.get(band, []) if line.fits(gained, lacks))
    return (own,) if own and own.fits(gained, lacks) else (), general


@lru_cache(maxsize=256)
def lines_for_armor(damage: str, materials: tuple[str, ...], lacks: frozenset[str]) -> Lines:
    """The lines that fit an absorbed blow. Of the names for the piece's material, the first with any lines is used."""
    listed = wound_lines("absorbed").any
    of_material = next((listed[name] for name in materials if name in listed), [])
    lines = (*of_material, *listed.get(damage, []), *listed["any"])
    return tuple(line for line in lines if line.fits(frozenset(), lacks))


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
