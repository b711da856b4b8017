"""A campaign as it stands, and the records that it is stored as."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from scarbook.campaign.play.heard import Heard
from scarbook.campaign.play.prepared import Group, SavedEncounter
from scarbook.characters import Character
from scarbook.errors import BadInput
from scarbook.rulesets import Ruleset

Game = Literal["heroes bane", "rhuna"]
BOTH_GAMES: tuple[Game, ...] = ("heroes bane", "rhuna")

FATIGUE_PILES_UP = 3
"""How much Fatigue on one Hero makes it worth asking for the thresholds. It is no rule, and is never shown."""

SCENE = "scene"
RULES = "rules"
HEARD = "heard"
PREPARED = "prepared"
NOT_CHARACTERS = frozenset({SCENE, RULES, HEARD, PREPARED})
"""Every other record is a character's, keyed by their id."""


def games_chosen(games: Iterable[Game]) -> tuple[Game, ...]:
    """Each game once, and at least one."""
    if chosen := tuple(sorted(set(games))):
        return chosen
    raise BadInput("No game is chosen, and a campaign plays at least one.", field="games")


class Encounter(Struct, frozen=True):
    """`members` and `order` hold character ids, and `turn` is a place in `order`.

    One that was saved brings its `notes`, and `reinforcements` who are not characters until they join.
    """

    name: str
    members: tuple[str, ...]
    order: tuple[str, ...] = ()
    turn: int = 0
    reinforcements: tuple[Group, ...] = ()
    notes: str = ""


class Scene(Struct, frozen=True):
    """`labels` holds the last number given to each numbered name, and `joined` counts characters ever added."""

    title: str
    games: tuple[Game, ...] = BOTH_GAMES
    day: int = 1
    round: int = 1
    encounter: Encounter | None = None
    labels: dict[str, int] = {}
    joined: int = 0
    thresholds_answered: bool = False
    """Whether the WorldKeeper has given the hardship thresholds, or declined to."""


class State(Struct, frozen=True):
    """`characters` maps id to character, in the order they joined, without the archived.

    `revision` is the number of the newest entry in the log.
    """

    revision: int
    rules: Ruleset
    scene: Scene
    characters: Mapping[str, Character]
    heard: Mapping[str, Heard] = {}
    """The latest wound lines, by who heard them."""
    prepared: Mapping[str, SavedEncounter] = {}
    """The saved encounters, by id."""

    def taking_part(self) -> list[Character]:
        """The members of the encounter, or with none going on, everyone."""
        members = self.scene.encounter.members if self.scene.encounter else self.characters
        return [self.characters[key] for key in members if key in self.characters]

    def asks_thresholds(self) -> bool:
        """Whether Fatigue is piling up with nothing to turn into, and the WorldKeeper has yet to say if it should."""
        if self.scene.thresholds_answered or self.rules.rhuna.fatigue_per_strain or "rhuna" not in self.scene.games:
            return False
        return any(one.hero.hardship.fatigue >= FATIGUE_PILES_UP for one in self.characters.values() if not one.dead)
