"""The scratch copy of a campaign that one action works on."""

from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from scarbook.campaign.state import Game, State
from scarbook.campaign.views.wording import how_left
from scarbook.characters import Character, Leaving, Sheet, Status, muster
from scarbook.dice import TableDice
from scarbook.errors import BadInput
from scarbook.heroes_bane import Fighter, Hurt
from scarbook.names import fold, listed, pick
from scarbook.rhuna import Hero, Token
from scarbook.steps import Step

Archive = Callable[[str | None], list[Character]]


def find(characters: Mapping[str, Character], archive: Archive, name: str) -> Character:
    """A character by id or name. An exact name wins, even an archived one, over the start of a longer one."""
    if name in characters:
        return characters[name]
    by_name = {character.name: character for character in characters.values()}
    if name in by_name:
        return by_name[name]
    if fold(name) not in map(fold, by_name) and (archived := archive(name)):
        return archived[-1]
    return by_name[pick(name, by_name, "character", abbreviated=True)]


class Work:
    """An action reads and replaces what is here; the service turns the difference into facts."""

    def __init__(self, state: State, archive: Archive, dice: TableDice, new_id: Callable[[], str]) -> None:
        self.entry = state.revision + 1
        self.rules = state.rules
        self.scene = state.scene
        self.characters = dict(state.characters)
        self.heard = state.heard
        self.prepared = state.prepared
        self.previewed: Mapping[tuple[str, str], str] = {}
        """When a preview is being applied, the lines that it showed: by target's id, and the hurt's text die."""
        self.archive = archive
        self.dice = dice
        self.new_id = new_id
        self.before: dict[str, Character | None] = {}
        """Each character that was replaced, as they were. `None` for one who is new."""
        self.steps: list[Step] = []
        self.hurts: dict[str, tuple[Hurt, ...]] = {}
        self.attacker: str | None = None
        self.hand: tuple[Token, ...] = ()
        self.succeeded: bool | None = None

    def find(self, name: str, *, archived: bool = False) -> Character:
        character = find(self.characters, self.archive, name)
        if character.status == "archived":
            if not archived:
                raise BadInput(f"{character.name} is archived: bring them back first.")
            return self.characters.get(name) or self.find_archived(name if name == character.id else character.name)
        return character

    def find_archived(self, name: str) -> Character:
        """The one in the archive who has that name or id, even if someone in play has the name too."""
        found = self.archive(name)
        if not found:
            raise BadInput(f"{find(self.characters, self.archive, name).name} is not archived.")
        if len(found) > 1:
            which = listed([f"{one.id} ({how_left(one.left)})" for one in reversed(found)])
            raise BadInput(f"Which archived {found[0].name}: {which}?", candidates=(one.id for one in found))
        return self.characters.setdefault(found[0].id, found[0])

    def with_status(self, character: Character, status: Status) -> Character:
        """The archive remembers who was dead or had fled."""
        if status == character.status:
            return character
        encounter = self.scene.encounter
        where = encounter.name if encounter and character.id in encounter.members else None
        left = Leaving(character.status, self.scene.day, where) if status == "archived" else None
        return replace(character, status=status, left=left)

    def living(self) -> list[Character]:
        """Those for whom time passes."""
        return [one for one in self.characters.values() if one.status in ("in the fight", "fled")]

    def put(self, character: Character, fighter: Fighter | None = None, hero: Hero | None = None) -> None:
        """Keep this character, with a new `fighter` or `hero` if one is given."""
        character = replace(character, fighter=fighter or character.fighter, hero=hero or character.hero)
        old = self.characters.get(character.id)
        if character != old:
            self.before.setdefault(character.id, old)
            self.characters[character.id] = character

    def add(self, sheets: Iterable[Sheet]) -> list[Character]:
        """Make the characters of these sheets. They join any encounter."""
        labels, joined = dict(self.scene.labels), self.scene.joined
        made = muster(self.rules, sheets, labels, (one.name for one in self.characters.values()))
        made = [replace(one, id=self.new_id(), joined=joined + at) for at, one in enumerate(made, 1)]
        for character in made:
            self.put(character)
        self.join_encounter(made)
        self.scene = replace(self.scene, labels=labels, joined=joined + len(made))
        return made

    def join_encounter(self, characters: Iterable[Character]) -> None:
        """Those who arrive during an encounter are part of it, and last in its turn order."""
        if encounter := self.scene.encounter:
            ids = [character.id for character in characters for _ in range(character.turns)]
            members = tuple(dict.fromkeys((*encounter.members, *ids)))
            placed = set(encounter.order)
            order = encounter.order and (*encounter.order, *(one for one in ids if one not in placed))
            self.scene = replace(self.scene, encounter=replace(encounter, members=members, order=order))

    def recount_turns(self, character: Character) -> None:
        """Give someone in the turn order as many places as they have turns. Their last places are the ones to go."""
        encounter = self.scene.encounter
        if encounter is None or character.id not in encounter.order:
            return
        places = [at for at, member in enumerate(encounter.order) if member == character.id]
        gone = places[character.turns :]
        kept = (member for at, member in enumerate(encounter.order) if at not in gone)
        order = (*kept, *[character.id] * (character.turns - len(places)))
        turn = min(encounter.turn - sum(at < encounter.turn for at in gone), len(order) - 1)
        self.scene = replace(self.scene, encounter=replace(encounter, order=order, turn=turn))

    def tell(self, character: Character, steps: Iterable[Step]) -> None:
        """Add steps that are about a character."""
        self.steps += [replace(step, who=character.id) for step in steps]

    def override(self, character: Character, text: str) -> None:
        """Mark that the GM set something by hand."""
        self.tell(character, [Step(text, kind="override")])

    def announce(self, text: str, about: Character | None = None) -> None:
        """Add a line for the whole table."""
        self.steps.append(Step(text, kind="headline", audience="everyone", who=about.id if about else None))

    def require(self, game: Game) -> None:
        if game not in self.scene.games:
            raise BadInput(f"This campaign does not play {game.title()}: add it to the campaign's games first.")
