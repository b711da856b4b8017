"""The shape of a ruleset: the closed set of things that rules, shipped or house, can say.

Each key is described here and nowhere else. The check, the Rules page and `rules show` read these hints:

- `offers`: what the key names, as a section or another of `references.VOCABULARIES`, or a tuple of several. On a
  table it is about the keys. `also` lists words that can stand in place of a name.
- `if_gone`: what follows when a shipped entry that it names is removed. With `forget` the name is dropped. With
  `remove` it is too, and so is the whole entry once no name is left. With neither, the removal is refused.
- On a table of entries: `noun` for one of them, how many there can be (`fewest`, `most`), the names that are
  `reserved`, and the `start` of a new one.
- For the page: a `heading` starts a group of keys, `words` labels the choices, `short` narrows a box, `asks` labels a
  new entry's name, `ledger` shows entries as rows, `brief` lists only the group's own, `beside` puts a section with
  another, `game` says whose it is if not Heroes Bane's, `tucked` folds a key away and `file_only` leaves it out.
"""

from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from scarbook.dice import Die, parse_die, parse_range
from scarbook.fields import about
from scarbook.reading import Count, Label, Modifier, Name, Positive, Text
from scarbook.steps import Origin

OnD6 = Annotated[int, Meta(ge=1, le=6)]
Amount = Annotated[int, Meta(ge=0, le=99)]
Some = Annotated[int, Meta(ge=1, le=99)]
Turns = Annotated[int, Meta(ge=1, le=6)]
Percent = Annotated[int, Meta(ge=1, le=100)]
Names = tuple[Name, ...]
InjuryType = Literal["control", "impulse"]

MAX_SEVERITY = 100
MAX_ENTRIES = 200
MAX_PRESETS = 1000
MAX_TABLES = 2000
MAX_OF_A_PART = 20
POOLS = ("vigor", "morale", "none")
TIMED = ("rounds", "delayed")
"""The ways of lasting that count `rounds`."""
BUILDING = ("draining", "delayed", "cleared")
"""The ways of lasting in which a condition has an amount."""
EVERY_TYPE = "all"
MAX_TABLE_TEXT = 200_000


class Settings(Struct, frozen=True):
    severity_die: Annotated[Label, about("Severity die", "Rolled for how bad a blow is.", heading="A blow", short=True)]
    natural_20_bonus: Annotated[
        Amount, about("Severity that a natural 20 adds", "Unless the attacker moves the blow instead.")
    ]
    layers: Annotated[
        Literal["best", "sum"],
        about(
            "Layered armor counts",
            "The best piece alone, or the sum of them.",
            words={"best": "The best", "sum": "The sum"},
        ),
    ]
    shock_needs_raw: Annotated[
        Modifier, about("Raw severity needed for shock", "Shock is the Vigor that a blunt blow costs through armor.")
    ]
    shock_adds: Annotated[
        bool, about("Shock adds to the wound’s Vigor", "Otherwise it is the least that the blow costs.")
    ]
    clinical: Annotated[
        bool, about("Plain clinical labels", "Only a wound’s band, type and location, with no line to read aloud.")
    ]
    vigor: Annotated[
        Positive, about("Starting Vigor", "For a character whose sheet gives none.", heading="A new character")
    ]
    morale: Annotated[Positive, about("Starting Morale", "For a character whose sheet gives none.")]
    body: Annotated[Name, about("Usual body", "For a character whose sheet names none.", offers="bodies")]
    party: Annotated[
        Names, about("Sides of the party", "A newcomer on one of these does not start as the GM’s. Put commas between.")
    ]
    rest_vigor: Annotated[Count, about("Vigor regained a day", "Up to the character’s maximum.", heading="Rest")]
    rest_morale: Annotated[Count, about("Morale regained a day", "Up to the character’s maximum.")]
    rest_max_morale: Annotated[Count, about("Maximum Morale regained a day", "After deprivation has lowered it.")]
    lowest_max_morale: Annotated[Count, about("Lowest maximum Morale", "Deprivation never takes it below this.")]
    riders_meet_armor: Annotated[
        bool,
        about(
            "Riders meet armor",
            "A blade’s flame meets it as fire would. Otherwise every rider goes in through the wound, as venom does.",
            heading="Riders",
        ),
    ] = False


class FightRules(Struct, frozen=True):
    """The attack roll, at the table and in simulated fights."""

    defense: Annotated[
        Modifier, about("Usual Defense", "What an attack must reach against someone whose sheet gives none.")
    ]
    hindrance: Annotated[
        Amount, about("Attack penalty when hindered", "Taken off the attack roll by a condition that hinders.")
    ]
    rounds: Annotated[Positive, about("Rounds before a draw", "A simulated fight that outlasts these has no winner.")]
    attack_penalties: Annotated[
        Names, about("Penalties that lower the attack", "Kinds that a wounded part gives, such as weapon.")
    ] = ("weapon",)
    defense_penalties: Annotated[
        Names, about("Penalties that lower Defense", "Kinds that a wounded part gives, such as mobility.")
    ] = ("mobility",)
    aim: Annotated[
        bool, about("Aiming has a cost", "Each part’s cost is added to Defense. Otherwise the attacker chooses freely.")
    ] = True


class DifficultyRules(Struct, frozen=True):
    """The defaults here are for campaigns that were made before there were labels."""

    easy: Annotated[Percent, about("Easy: loses under", "The party's chance of losing, in percent.")] = 1
    easy_down: Annotated[
        Percent, about("Easy: anyone down under", "The chance that any of the party goes down, in percent.")
    ] = 25
    fair: Annotated[Percent, about("Fair: loses under", "The party's chance of losing, in percent.")] = 5
    hard: Annotated[Percent, about("Hard: loses under", "The party's chance of losing, in percent.")] = 20
    deadly: Annotated[Percent, about("Deadly: loses under", "In percent. Anything worse is hopeless.")] = 50


class Effect(Struct, frozen=True):
    """When every test given here holds, these changes follow."""

    band: Annotated[
        Name | None,
        about(
            "From this band up", "With no band or final severity, any blow that wounds.", offers="bands", heading="When"
        ),
    ] = None
    up_to: Annotated[Name | None, about("And no worse than", "The last band in which it happens.", offers="bands")] = (
        None
    )
    final: Annotated[Label | None, about("Final severity", "A range after armor, such as 0-6 or 10+.", short=True)] = (
        None
    )
    raw: Annotated[Modifier | None, about("Raw severity of at least", "The severity before armor comes off it.")] = None
    types: Annotated[
        Names, about("Only these damage types", "With none, any type.", offers="types", if_gone="remove", tucked=True)
    ] = ()
    at: Annotated[
        Names,
        about("Only at", "Parts or their roles. With none, anywhere.", offers="places", if_gone="remove", tucked=True),
    ] = ()
    not_at: Annotated[
        Names, about("Never at", "Parts or roles that are spared it.", offers="places", if_gone="forget", tucked=True)
    ] = ()
    armor: Annotated[
        Names,
        about(
            "Only on this armor",
            "The material or class of the piece that counts, or any piece, or none.",
            offers="armors",
            also=("any", "none"),
            if_gone="remove",
            tucked=True,
        ),
    ] = ()
    chance: Annotated[OnD6 | None, about("On a d6 of at least", "The effect rolls a die of its own.")] = None
    vigor: Annotated[Amount, about("Vigor lost", "On top of what the band costs.", heading="Then")] = 0
    morale: Annotated[Amount, about("Morale lost", "On top of what the band costs.")] = 0
    wear: Annotated[Amount, about("Armor wear", "Durability lost by the piece that counts.")] = 0
    gives: Annotated[Names, about("Conditions given", "The target gains each of these.", offers="conditions")] = ()
    amount: Annotated[Some, about("How much of each", "For a condition that builds up, as poison does.")] = 1


_AN_EFFECT: dict[str, Any] = {"noun": "effect", "most": MAX_ENTRIES, "start": {"vigor": 1}}
Effects = Annotated[dict[Name, Effect], about("Effects", "What else a blow brings, and when.", **_AN_EFFECT)]


class Band(Struct, frozen=True):
    title: Annotated[Label, about("Name", "What a wound in this band is called.")]
    range: Annotated[Label, about("Severity", "Its first and last final severity, such as 4-6.", short=True)]
    wounds: Annotated[bool, about("Wounds", "Whether it leaves a wound. If not, the blow is absorbed.")] = True
    vigor: Annotated[Amount, about("Vigor lost", "At once, unless the damage type sends it elsewhere.")] = 0
    morale: Annotated[Amount, about("Morale lost", "At once, when the blow lands.")] = 0
    penalty: Annotated[Amount, about("Penalty", "How much a wound on a limb hampers, until it heals.")] = 0
    heals_in: Annotated[Count, about("Days to heal", "With 0, the wound heals when the GM says.")] = 0
    lasting: Annotated[bool, about("Can scar", "The wound is remembered when it heals, and can offer an Injury.")] = (
        False
    )
    effects: Effects = {}


class Part(Struct, frozen=True):
    plural: Annotated[Name | None, about("Plural", "A part with one comes as left and right.")] = None
    like: Annotated[
        Name | None,
        about(
            "Is like", "It takes that part’s wound text and its place in a figure.", offers="parts", if_gone="forget"
        ),
    ] = None
    roles: Annotated[Names, about("Counts as", "Roles that effects can ask for, such as vital, trunk or limb.")] = ()
    adjoins: Annotated[
        Names, about("Lies next to", "A natural 20 can move a blow there.", offers="parts", if_gone="forget")
    ] = ()
    stand_in: Annotated[
        Name | None, about("Stand-in", "Takes its neighbors on a body without it.", offers="parts", if_gone="forget")
    ] = None
    penalty: Annotated[Name | None, about("A wound here hampers", "Such as weapon, mobility or flight.")] = None
    aim: Annotated[Amount, about("Cost of aiming here", "Added to Defense when the attacker chooses this part.")] = 0
    effects: Effects = {}


class Rolled(Struct, frozen=True, kw_only=True):
    """Anything with a `table` whose keys are ranges of rolls on a `die`."""

    die: Annotated[Label, about("Die", "Any formula, such as d10 or 2d6.", short=True)]
    table: Annotated[dict[Label, Text], about("Roll table", "What each roll gives. The rows must cover the die once.")]

    def rows(self) -> tuple[Die, list[tuple[int, int, str]]]:
        """The die, and each row's first roll, last roll and text, in order."""
        die = parse_die(self.die)
        rows = [(*parse_range(span, die.faces[0], die.faces[-1]), text) for span, text in self.table.items()]
        return die, sorted(rows)


Lacks = Annotated[
    tuple[Literal["blood", "flesh", "fear"], ...],
    about("It has no", "Some of blood, flesh and fear. The lines that are read aloud never claim these."),
]


class Body(Rolled, frozen=True, kw_only=True):
    table: Annotated[
        dict[Label, Annotated[Text, about("Location", offers="parts_or_sides")]],
        about("Roll table", "Where a blow lands when no one aims. The rows must cover the die once."),
    ]
    aimed_only: Annotated[
        Names,
        about(
            "Hit only by aiming",
            "Parts that the body has, but that no roll gives.",
            offers="coverage",
            if_gone="forget",
        ),
    ] = ()
    counts: Annotated[
        dict[Name, Annotated[int, Meta(ge=1, le=MAX_OF_A_PART)]],
        about(
            "How many of a part",
            "Such as a spider’s 8 legs or a hydra’s 5 heads. Any other part comes as usual.",
            offers="parts",
            if_gone="forget",
            noun="part",
            start=4,
        ),
    ] = {}
    lacks: Lacks = ()


class WoundTable(Rolled, frozen=True, kw_only=True):
    """A group's own wound text, used in place of ours where it fits."""

    types: Annotated[
        Names, about("Damage types", "Those that it describes. With none, all.", offers="types", if_gone="remove")
    ] = ()
    at: Annotated[
        Names,
        about("Locations", "The parts or roles that it describes. With none, all.", offers="places", if_gone="remove"),
    ] = ()
    bands: Annotated[
        Names, about("Bands", "Those that it describes. With none, all.", offers="bands", if_gone="remove")
    ] = ()


class InjuryTable(Struct, frozen=True):
    """A group's own results for a blow, by final severity. `injury_tables.py` reads and writes its `rows`."""

    rows: Annotated[
        str,
        Meta(max_length=MAX_TABLE_TEXT),
        about("Rows", "A line of headings and a line for each row, with | between the cells."),
    ]
    types: Annotated[Names, about("Damage types", "Those that it is for. With none, all.", offers="types")] = ()
    at: Annotated[
        Names, about("Locations", "The parts or roles that it is for. With none, it is a type’s.", offers="places")
    ] = ()
    book: Annotated[bool, about("From our book", "Its steps show the origin book, and not house.")] = False


_BY_TYPE: dict[str, Any] = {"offers": "types", "also": (EVERY_TYPE,), "if_gone": "forget", "noun": "damage type"}


class Trait(Struct, frozen=True):
    """One way in which a creature is unlike a person."""

    description: Annotated[Text, about("Description", "What it means, for whoever is choosing traits.")] = ""
    immune: Annotated[
        Names,
        about(
            "Immune to",
            "Damage types whose blows do nothing, and conditions that no blow gives.",
            offers=("types", "conditions"),
            if_gone="forget",
        ),
    ] = ()
    no_vitals: Annotated[
        bool, about("Has no vitals", "Off the limbs, the part that is hit makes no difference but for its armor.")
    ] = False
    fearless: Annotated[bool, about("Fearless", "It loses no Morale, and shows none.")] = False
    regenerates: Annotated[Amount, about("Vigor regained a round", "As each round ends, unless it is down.")] = 0
    stopped_by: Annotated[
        Names,
        about(
            "Regeneration is stopped by",
            "A wound of one of these types stops it for that round.",
            offers="types",
            if_gone="forget",
        ),
    ] = ()
    lacks: Lacks = ()
    severity: Annotated[
        dict[Name, Modifier],
        about("Severity added", "Before armor. Below 0 it resists, and above 0 it is weak.", start=-1, **_BY_TYPE),
    ] = {}
    cap: Annotated[
        dict[Name, Amount], about("Most Vigor lost", "The most that one blow costs at once.", start=1, **_BY_TYPE)
    ] = {}


class Material(Struct, frozen=True):
    protection: Annotated[Amount, about("Protection", "Comes off a blow’s severity.")]
    durability: Annotated[Count, about("Durability", "The wear that a new piece can take. With 0 it never wears.")] = 0
    armor_class: Annotated[
        Name | None, about("Class", "A family that damage types treat alike, such as light or metal.")
    ] = field(default=None, name="class")
    acts_as: Annotated[
        Name | None,
        about("Acts as", "Damage types treat it as this other material.", offers="materials", if_gone="forget"),
    ] = None


class Against(Struct, frozen=True):
    """What a damage type does to a piece's Protection."""

    add: Annotated[Modifier, about("Add to Protection", "Below 0, the armor protects less.")] = 0
    divide: Annotated[Some, about("Divide it by", "With 2, the armor protects half as well.")] = 1
    ignored: Annotated[bool, about("Ignores it", "The armor gives no Protection at all.")] = False
    conducts: Annotated[
        OnD6 | None, about("Conducts on a d6 of", "On this or more, the armor gives no Protection.")
    ] = None


class DamageType(Struct, frozen=True):
    located: Annotated[
        bool, about("Strikes a location", "Otherwise it meets no part of the body, and no armor.", heading="The wound")
    ] = True
    location_effects: Annotated[
        bool, about("Has the location’s effects", "The part that is struck adds its effects and its penalty.")
    ] = True
    band_effects: Annotated[
        bool, about("Has the band’s other effects", "Such as the collapse that the worst band brings.")
    ] = True
    band_vigor: Annotated[
        Name,
        about(
            "The band’s Vigor goes to",
            "A pool, nothing, or the amount of a condition.",
            offers="conditions",
            also=POOLS,
        ),
    ] = "vigor"
    secret: Annotated[bool, about("Secret from the player", "Only the GM is told of the wound at first.")] = False
    wears: Annotated[bool, about("Wears armor", "Its blows can cost a piece Durability.", heading="Armor")] = True
    needs_seal: Annotated[bool, about("Only sealed armor stops it", "Any other piece gives no Protection.")] = False
    shock: Annotated[Amount, about("Shock through armor", "The Vigor that it costs even when armor stops it.")] = 0
    bare_flesh: Annotated[Modifier, about("Severity added on bare flesh", "Where no armor covers the location.")] = 0
    armor: Annotated[
        dict[Name, Against],
        about(
            "Against armor",
            "A material or class that is not listed protects as usual.",
            offers="armors",
            if_gone="forget",
            noun="kind of armor",
            start={"add": 0},
        ),
    ] = {}
    effects: Effects = {}


_LASTING = {
    "rounds": "Some rounds",
    "wound": "With its wound",
    "treated": "Until treated",
    "draining": "Until it drains",
    "delayed": "Until it strikes (delayed)",
    "cleared": "Until you clear it",
}


class ConditionRule(Struct, frozen=True):
    lasts: Annotated[
        Literal["rounds", "wound", "treated", "draining", "delayed", "cleared"],
        about("It lasts", "What brings it to an end.", words=_LASTING, heading="How long"),
    ]
    rounds: Annotated[Amount, about("Rounds", "For one that lasts some rounds, or is delayed.")] = 0
    days: Annotated[
        Count, about("Days at the least", "One that lasts with its wound stays this long, even if that heals.")
    ] = 0
    most: Annotated[Some, about("The most it builds up to", "Its highest amount, or the most wounds that count.")] = 12
    played_out: Annotated[
        Name | None,
        about(
            "Left to run, it leaves",
            "What it gives if no one ends it before days pass.",
            offers="conditions",
            if_gone="forget",
        ),
    ] = None
    vigor: Annotated[
        Amount,
        about("Vigor lost a round", "Paid as each round ends, or once if it is delayed.", heading="What it costs"),
    ] = 0
    morale: Annotated[Amount, about("Morale lost a round", "Paid as each round ends, or once if it is delayed.")] = 0
    daily_vigor: Annotated[
        Amount, about("Vigor lost a day", "For each point of it, in place of the day’s recovery.")
    ] = 0
    daily_max_morale: Annotated[Amount, about("Maximum Morale lost a day", "Rest brings it back afterwards.")] = 0
    secret: Annotated[bool, about("Secret until it costs something", "Until then the player is not told of it.")] = (
        False
    )
    hinders: Annotated[
        bool,
        about(
            "Hinders attacks",
            "Its bearer takes the attack penalty for being hindered.",
            heading="The attack roll",
        ),
    ] = False
    stops_attack: Annotated[bool, about("Stops attacks", "Its bearer makes none while it lasts.")] = False
    defense: Annotated[Amount, about("Defense lost", "Its bearer is this much easier to hit.")] = 0
    attack: Annotated[Amount, about("Attack lost", "Taken off its bearer’s roll, besides any hindrance.")] = 0
    description: Annotated[
        Text, about("Description", "What it is like. With none, a shipped condition has ours.", heading="In words")
    ] = ""

    @property
    def pressing(self) -> bool:
        """Whether it costs something as rounds pass, so that it can be treated and days wait for it."""
        return bool(self.vigor or self.morale)

    @property
    def on_wound(self) -> bool:
        return self.lasts in ("wound", "treated")


class Armor(Struct, frozen=True, omit_defaults=True):
    """A piece as people write it. What is left out comes from the preset of that name, then the material."""

    name: Annotated[
        Label | None, about("Name", "What the piece is called, or the name of a preset.", file_only=True)
    ] = None
    material: Annotated[Name | None, about("Material", "What it is made of.", offers="materials", if_gone="remove")] = (
        None
    )
    covers: Annotated[
        Names, about("Covers", "The locations that it protects.", offers="coverage", if_gone="remove")
    ] = ()
    protection: Annotated[Amount | None, about("Protection", "Its own, if not the material’s.")] = None
    durability: Annotated[Count | None, about("Durability", "Its own, if not the material’s.")] = None
    sealed: Annotated[
        bool | None, about("Sealed against poison", "It protects against what only sealed armor stops.")
    ] = None
    defense: Annotated[Amount | None, about("Defense", "What it adds to its bearer’s Defense, as a shield does.")] = (
        None
    )
    adds: Annotated[
        bool | None, about("Adds to other armor", "Its Protection goes on top, and it takes the wear first.")
    ] = None


class Rider(Struct, frozen=True, omit_defaults=True):
    """A second damage type that an attack carries, as a sting carries venom."""

    type: Annotated[
        Name,
        about("It also carries", "A second damage type, as a sting carries poison.", offers="types", if_gone="remove"),
    ]
    modifier: Annotated[Modifier, about("Its modifier", "Added to the severity of the second damage type.")] = 0


class Attack(Struct, frozen=True, omit_defaults=True):
    type: Annotated[Name, about("Damage type", "The kind of harm that it does.", offers="types", if_gone="remove")]
    name: Annotated[Label | None, about("Name", "What the attack is called.", file_only=True)] = None
    modifier: Annotated[Modifier, about("Modifier", "Added to the severity die.")] = 0
    at: Annotated[
        Name | None,
        about(
            "Always at",
            "The location that it strikes, if it is not chosen each time.",
            offers="locations",
            also=("random", "reckless"),
            if_gone="remove",
        ),
    ] = None
    rider: Annotated[Rider | None, about("Rider", "A second damage type that the attack carries.")] = None
    accuracy: Annotated[Modifier, about("Accuracy", "Added to the attack roll.")] = 0
    pierces: Annotated[Amount, about("Pierces", "Taken from the Protection that the blow meets.")] = 0


class Foe(Struct, frozen=True):
    """An entry of the bestiary."""

    vigor: Annotated[Positive, about("Vigor", "At 0 it collapses.")]
    morale: Annotated[Positive, about("Morale", "At 0 it is broken.")]
    body: Annotated[
        Name | None, about("Body", "Its shape, if not the usual one.", offers="bodies", if_gone="remove")
    ] = None
    armor: Annotated[
        Names, about("Armor", "The kits and pieces that it wears.", offers=("kits", "armor"), if_gone="forget")
    ] = ()
    attacks: Annotated[
        Names, about("Attacks", "Those that are saved on its sheet.", offers="attacks", if_gone="forget")
    ] = ()
    attack_bonus: Annotated[Modifier, about("Attack bonus", "Added to its attack rolls.")] = 0
    defense: Annotated[
        Modifier | None, about("Defense", "What an attack on it must reach, if not the usual Defense.")
    ] = None
    traits: Annotated[Names, about("Traits", "What kind of creature it is.", offers="traits", if_gone="forget")] = ()
    turns: Annotated[Turns, about("Turns a round", "A boss takes several, with one attack in each.")] = 1
    kind: Annotated[Name | None, about("Kind", "What the bestiary lists it under, such as beast or undead.")] = None
    tactics: Annotated[Text, about("How it fights", "A line for the GM.", lines=2)] = ""
    own_attacks: Annotated[
        dict[Name, Attack],
        about("Its own attacks", "Those that are no preset. They come first.", noun="attack", file_only=True),
    ] = {}
    own_armor: Annotated[
        dict[Name, Armor],
        about("Its own armor", "Pieces that are no preset. They are outermost.", noun="piece", file_only=True),
    ] = {}

    def every_attack(self) -> tuple[str | Attack, ...]:
        own = (replace(attack, name=attack.name or name) for name, attack in self.own_attacks.items())
        return (*own, *self.attacks)

    def every_piece(self) -> tuple[str | Armor, ...]:
        own = (replace(piece, name=piece.name or name) for name, piece in self.own_armor.items())
        return (*own, *self.armor)


class RhunaRules(Struct, frozen=True):
    injury_token: Annotated[
        Some,
        about("An Injury Token is worth", "In Control or Impulse, as the Injury’s type says.", heading="Performances"),
    ]
    flare_fatigue: Annotated[
        Amount, about("Fatigue from a Flare", "When a Performance fails with the Injury Token in the draw.")
    ]
    injuries: Annotated[Amount, about("Injury Tokens in one bag", "The most Injuries that a Hero can carry.")]
    draw: Annotated[Positive, about("Tokens drawn", "For a Hero who has not entered their own number.")]
    bag: Annotated[Text, about("Sample bag", "For a Hero who has not entered their own.")]
    fatigue_per_strain: Annotated[
        Count, about("Fatigue that becomes 1 Strain", "With 0 it never does.", heading="The hardship track")
    ]
    strain_per_wound: Annotated[Count, about("Strain that becomes 1 Wound", "With 0 it never does.")]
    hidden_injuries: Annotated[
        tuple[Label, ...],
        about(
            "Hidden Injuries",
            "Those that your group would rather not meet. They are never listed or offered.",
            offers="injuries",
            if_gone="forget",
            heading="Injuries to leave out",
        ),
    ]
    impact_bag: Annotated[
        dict[Label, Positive],
        about(
            "Impact Bag",
            "Each Impact from your book, and how many tokens say so. With none, the WorldKeeper names the cost.",
            noun="Impact",
            start=1,
            asks="What it costs, such as “1 strain: something tears”",
        ),
    ]


class InjuryRule(Struct, frozen=True):
    type: Annotated[InjuryType, about("Type", "Whether its token counts as Control or as Impulse.")]
    description: Annotated[Text, about("Description", "What it is like to live with.")] = ""
    success: Annotated[Text, about("On a success", "A line for when its token helps.")] = ""
    prompts: Annotated[
        tuple[Text, ...], about("Prompts", "Lines for a Flare: what the Hero feels, recalls or perceives.")
    ] = ()


class ScarFit(Struct, frozen=True):
    injuries: Annotated[
        tuple[Label, ...],
        about("Injuries offered", "The most fitting comes first.", offers="injuries", if_gone="remove"),
    ]
    types: Annotated[
        Names, about("Damage types", "The wounds that it fits. With none, all.", offers="types", if_gone="remove")
    ] = ()
    at: Annotated[
        Names, about("Locations", "The parts or roles that it fits. With none, all.", offers="places", if_gone="remove")
    ] = ()
    after: Annotated[
        Name | None,
        about("After", "A condition whose clearing makes this offer.", offers="conditions", if_gone="remove"),
    ] = None


_CORE: dict[str, Any] = {"fewest": 1, "most": MAX_ENTRIES}
_PRESETS: dict[str, Any] = {"most": MAX_PRESETS}
Kit = Annotated[Names, about("Pieces", "The armor pieces in it.", offers="armor", if_gone="remove")]


class Tables(Struct, frozen=True, eq=False, kw_only=True):
    """Everything that a rules file can hold."""

    settings: Annotated[Settings, about("Settings", "The numbers that hold for every blow and every character.")]
    fight: Annotated[FightRules, about("The attack roll", "At the table, and in simulated fights.", beside="settings")]
    difficulty: Annotated[
        DifficultyRules, about("Difficulty", "The labels for a fight that you prepare.", beside="settings")
    ] = DifficultyRules()
    bands: Annotated[
        dict[Name, Band],
        about(
            "Bands",
            "How bad a wound is. They must cover every severity once, so change neighbors together.",
            noun="band",
            ledger=True,
            **_CORE,
        ),
    ]
    materials: Annotated[
        dict[Name, Material],
        about("Materials", "What armor is made of.", noun="material", reserved=("any", "none"), ledger=True, **_CORE),
    ]
    wear: Annotated[
        dict[Name, Effect],
        about(
            "Armor wear",
            "What costs a piece its Durability.",
            beside="materials",
            **_AN_EFFECT | {"start": {"wear": 1}},
        ),
    ]
    types: Annotated[
        dict[Name, DamageType],
        about("Damage types", "How each kind of harm meets armor and flesh.", noun="damage type", **_CORE),
    ]
    parts: Annotated[
        dict[Name, Part],
        about(
            "Locations",
            "The parts that bodies are made of.",
            noun="part",
            reserved=("random", "reckless", "severity", "ask"),
            **_CORE,
        ),
    ]
    bodies: Annotated[dict[Name, Body], about("Bodies", "The shapes that a character can have.", noun="body", **_CORE)]
    conditions: Annotated[
        dict[Name, ConditionRule],
        about("Conditions", "How long each lasts, and what it costs.", noun="condition", reserved=POOLS, **_CORE),
    ]
    traits: Annotated[
        dict[Name, Trait],
        about("Traits", "How a creature is unlike a person. It can have several.", noun="trait", most=MAX_ENTRIES),
    ] = {}
    armor: Annotated[
        dict[Name, Armor],
        about(
            "Armor pieces",
            "Pieces that people already have keep their own coverage and Durability.",
            noun="armor preset",
            **_PRESETS,
        ),
    ]
    kits: Annotated[
        dict[Name, Kit], about("Armor kits", "A name for several pieces.", noun="kit", file_only=True, **_PRESETS)
    ]
    attacks: Annotated[
        dict[Name, Attack],
        about(
            "Attacks",
            "Attacks that are already saved on a character stay as they are.",
            noun="attack preset",
            ledger=True,
            **_PRESETS,
        ),
    ]
    foes: Annotated[
        dict[Name, Foe],
        about(
            "Foes",
            "A change holds for those that you add from now on.",
            noun="foe",
            **_PRESETS,
        ),
    ]
    rhuna: Annotated[RhunaRules, about("Rhuna", "The bag, Flares and the hardship track.", game="rhuna")]
    injuries: Annotated[
        dict[Label, InjuryRule],
        about("Injuries", "Add your own to those of the game.", noun="Injury", beside="rhuna", brief=True),
    ]
    scars: Annotated[
        dict[Name, ScarFit],
        about("Scars", "Which Injuries a healed wound offers.", noun="scar", file_only=True, **_PRESETS),
    ]
    wound_text: Annotated[
        dict[Name, WoundTable],
        about("Wound text", "Your own tables of lines to read aloud.", noun="table", file_only=True, **_PRESETS),
    ]
    injury_tables: Annotated[
        dict[Name, InjuryTable],
        about("Injury tables", "Your own results, by final severity.", noun="table", file_only=True, most=MAX_TABLES),
    ] = {}


class Ruleset(Tables, frozen=True, eq=False, dict=True):
    """The rules in force: a release's defaults (`base`) with a group's changes (`house`) laid over them."""

    base: dict[str, Any]
    house: dict[str, Any]
    origins: dict[str, Origin]

    def origin(self, path: str) -> Origin:
        """Where the rule at a dotted path comes from. What no one has vouched for is house."""
        if path.startswith("injury_tables."):
            books = (f"injury_tables.{name}." for name, table in self.injury_tables.items() if table.book)
            return "book" if f"{path}.".startswith(tuple(books)) else "house"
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
