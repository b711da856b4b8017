"""The shape of a ruleset: the closed set of things that rules, shipped or house, can say."""

from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from scarbook.dice import Die, parse_die, parse_range
from scarbook.reading import Count, Label, Modifier, Name, Positive, Text
from scarbook.steps import Origin

OnD6 = Annotated[int, Meta(ge=1, le=6)]
Amount = Annotated[int, Meta(ge=0, le=99)]
Some = Annotated[int, Meta(ge=1, le=99)]
InjuryType = Literal["control", "impulse"]

MAX_SEVERITY = 100


class Settings(Struct, frozen=True):
    vigor: Positive
    morale: Positive
    body: Name
    severity_die: Label
    natural_20_bonus: Amount
    layers: Literal["best", "sum"]
    shock_needs_raw: Modifier
    shock_adds: bool
    rest_vigor: Count
    rest_morale: Count
    rest_max_morale: Count
    lowest_max_morale: Count
    party: tuple[Name, ...]
    clinical: bool


class FightRules(Struct, frozen=True):
    """Used by simulated fights only."""

    defense: Modifier
    hindrance: Amount
    rounds: Positive


class Effect(Struct, frozen=True):
    """When every test given here holds, these changes follow."""

    band: Name | None = None
    """This band or worse. With neither this nor `final`, any blow that wounds."""
    up_to: Name | None = None
    final: Label | None = None
    raw: Modifier | None = None
    types: tuple[Name, ...] = ()
    at: tuple[Name, ...] = ()
    not_at: tuple[Name, ...] = ()
    armor: tuple[Name, ...] = ()
    """Materials or classes of the piece that counts, or `any` or `none`."""
    chance: OnD6 | None = None
    vigor: Amount = 0
    morale: Amount = 0
    wear: Amount = 0
    gives: tuple[Name, ...] = ()
    amount: Some = 1


class Band(Struct, frozen=True):
    title: Label
    range: Label
    wounds: bool = True
    vigor: Amount = 0
    morale: Amount = 0
    penalty: Amount = 0
    heals_in: Count = 0
    """Days. With 0 the wound heals when the GM says."""
    lasting: bool = False
    effects: dict[Name, Effect] = {}


class Part(Struct, frozen=True):
    plural: Name | None = None
    """A part with a plural comes as left and right."""
    roles: tuple[Name, ...] = ()
    adjoins: tuple[Name, ...] = ()
    stand_in: Name | None = None
    """On a body without this part, its neighbors adjoin that one."""
    penalty: Name | None = None
    effects: dict[Name, Effect] = {}


class Rolled(Struct, frozen=True, kw_only=True):
    """Anything with a `table` whose keys are ranges of rolls on a `die`."""

    die: Label
    table: dict[Label, Text]

    def rows(self) -> tuple[Die, list[tuple[int, int, str]]]:
        """The die, and each row's first roll, last roll and text, in order."""
        die = parse_die(self.die)
        rows = [(*parse_range(span, die.faces[0], die.faces[-1]), text) for span, text in self.table.items()]
        return die, sorted(rows)


class Body(Rolled, frozen=True, kw_only=True):
    aimed_only: tuple[Name, ...] = ()


class WoundTable(Rolled, frozen=True, kw_only=True):
    """A group's own wound text, used in place of ours where it fits."""

    types: tuple[Name, ...] = ()
    at: tuple[Name, ...] = ()
    bands: tuple[Name, ...] = ()


class Material(Struct, frozen=True):
    protection: Amount
    durability: Count = 0
    """With 0 it never wears."""
    armor_class: Name | None = field(default=None, name="class")
    acts_as: Name | None = None


class Against(Struct, frozen=True):
    """What a damage type does to a piece's Protection."""

    add: Modifier = 0
    divide: Some = 1
    ignored: bool = False
    conducts: OnD6 | None = None


class DamageType(Struct, frozen=True):
    located: bool = True
    location_effects: bool = True
    band_effects: bool = True
    band_vigor: Name = "vigor"
    """Where the band's Vigor figure goes: `vigor`, `morale`, `none` or a condition's amount."""
    wears: bool = True
    needs_seal: bool = False
    secret: bool = False
    shock: Amount = 0
    bare_flesh: Modifier = 0
    armor: dict[Name, Against] = {}
    effects: dict[Name, Effect] = {}


class ConditionRule(Struct, frozen=True):
    lasts: Literal["rounds", "wound", "treated", "draining", "delayed", "cleared"]
    rounds: Amount = 0
    days: Count = 0
    most: Some = 12
    vigor: Amount = 0
    morale: Amount = 0
    daily_vigor: Amount = 0
    daily_max_morale: Amount = 0
    played_out: Name | None = None
    secret: bool = False
    hinders: bool = False
    stops_attack: bool = False
    defense: Amount = 0

    @property
    def pressing(self) -> bool:
        """Whether it costs something as rounds pass, so that it can be treated and days wait for it."""
        return bool(self.vigor or self.morale)

    @property
    def on_wound(self) -> bool:
        return self.lasts in ("wound", "treated")


class Armor(Struct, frozen=True, omit_defaults=True):
    """A piece as people write it. What is left out comes from the preset of that name, then the material."""

    name: Label | None = None
    material: Name | None = None
    covers: tuple[Name, ...] = ()
    protection: Amount | None = None
    durability: Count | None = None
    sealed: bool | None = None


class Rider(Struct, frozen=True, omit_defaults=True):
    """A second damage type that an attack carries, as a sting carries venom."""

    type: Name
    modifier: Modifier = 0


class Attack(Struct, frozen=True, omit_defaults=True):
    type: Name
    name: Label | None = None
    modifier: Modifier = 0
    at: Name | None = None
    rider: Rider | None = None


class Foe(Struct, frozen=True):
    vigor: Positive
    morale: Positive
    body: Name | None = None
    armor: tuple[Name, ...] = ()
    attacks: tuple[Name, ...] = ()
    attack_bonus: Modifier = 0
    defense: Modifier | None = None


class RhunaRules(Struct, frozen=True):
    bag: Text
    draw: Positive
    injury_token: Some
    flare_fatigue: Amount
    injuries: Amount
    fatigue_per_strain: Count
    strain_per_wound: Count
    hidden_injuries: tuple[Label, ...]
    impact_bag: dict[Label, Positive]


class InjuryRule(Struct, frozen=True):
    type: InjuryType
    description: Text = ""
    success: Text = ""
    prompts: tuple[Text, ...] = ()


class ScarFit(Struct, frozen=True):
    injuries: tuple[Label, ...]
    types: tuple[Name, ...] = ()
    at: tuple[Name, ...] = ()
    after: Name | None = None
    """A condition whose clearing makes this offer."""


class Tables(Struct, frozen=True, eq=False):
    """Everything that a rules file can hold."""

    settings: Settings
    fight: FightRules
    rhuna: RhunaRules
    bands: dict[Name, Band]
    parts: dict[Name, Part]
    bodies: dict[Name, Body]
    materials: dict[Name, Material]
    types: dict[Name, DamageType]
    wear: dict[Name, Effect]
    conditions: dict[Name, ConditionRule]
    armor: dict[Name, Armor]
    kits: dict[Name, tuple[Name, ...]]
    attacks: dict[Name, Attack]
    foes: dict[Name, Foe]
    injuries: dict[Label, InjuryRule]
    scars: dict[Name, ScarFit]
    wound_text: dict[Name, WoundTable]


class Ruleset(Tables, frozen=True, eq=False, dict=True):
    """The rules in force: a release's defaults (`base`) with a group's changes (`house`) laid over them."""

    base: dict[str, Any]
    house: dict[str, Any]
    origins: dict[str, Origin]

    def origin(self, path: str) -> Origin:
        """Where the rule at a dotted path comes from. What no one has vouched for is house."""
        while path and path not in self.origins:
            path = path.rpartition(".")[0]
        return self.origins.get(path, "house")

    @cached_property
    def band_of(self) -> tuple[str, ...]:
        """The band of each final severity, from 0 up."""
        spans = sorted((parse_range(band.range, 0, MAX_SEVERITY), name) for name, band in self.bands.items())
        return tuple(name for (low, high), name in spans for _ in range(low, high + 1))

    def __repr__(self) -> str:
        return f"<Ruleset, {'with house rules' if self.house else 'as shipped'}>"
