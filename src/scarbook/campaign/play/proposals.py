"""A player's own attack, which waits as a preview until the GM applies it or sends it back.

It is one draft for each player, and lasts as long as their turn. Nothing that a player is told, even by a refusal,
depends on a number of the target's: so their dice are all rolled first, whether or not the blow will need them.
"""

from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign.actions import Hit
from scarbook.campaign.actions.blows import Face
from scarbook.campaign.drafts import Drafts
from scarbook.campaign.entries import PROPOSAL, Draft, Entry, Proposal, Stage, proposal_purpose
from scarbook.campaign.play.turns import turn_in_sight
from scarbook.campaign.state import State
from scarbook.characters import Character, attack_meant
from scarbook.dice import Die, Roll, TableDice, parse_die
from scarbook.errors import BadInput, Stale, within
from scarbook.fields import about
from scarbook.heroes_bane import anatomy
from scarbook.names import pick
from scarbook.reading import Label, Name
from scarbook.rulesets import Attack, Ruleset
from scarbook.rulesets.places import ROLLED


class PlayerAttack(Struct, frozen=True, omit_defaults=True):
    """The attack that a player would make. Any die that they do not give is rolled for them."""

    target: Annotated[Label, about("Target", "Someone whom you can see.")]
    attack: Annotated[Label | None, about("Attack", "One of your own, if you have more than one.")] = None
    at: Annotated[Name | None, about("Location", "One of the target's, random or reckless.")] = None
    d20: Annotated[
        Face | Literal["roll"] | None, about("d20", "What your real d20 showed, or null if the blow has hit already.")
    ] = "roll"
    d12: Annotated[Face | None, about("d12", "What your real severity die showed.")] = None
    location: Annotated[Face | None, about("Location die", "What it showed, for a location that is rolled.")] = None


def turn_to_attack(state: State, player: str) -> str | None:
    """A name for the turn that a player has now, if they may attack. With no turn order, it is the whole round.

    It goes by the turn that players are shown, or a hidden character's turn would give itself away.
    """
    character, scene, encounter = state.characters.get(player), state.scene, state.scene.encounter
    if not (character and character.takes_turns and "heroes bane" in scene.games):
        return None
    moment = f"day {scene.day}, round {scene.round}"
    if encounter is None:
        return moment
    if not encounter.order:
        return f"{encounter.name}, {moment}" if player in encounter.members else None
    place, acting = turn_in_sight(state.characters, encounter.order, encounter.turn)
    if all(one.id != player for one in acting):
        return None
    return f"{encounter.name}, {moment}, turn {encounter.order[: place + 1].count(encounter.order[place])}"


def targets_in_sight(state: State, player: str) -> list[Character]:
    """Whom a player can attack. Sides are the GM's secret, so it is only other players' characters that come last."""
    seen = (one for one in state.taking_part() if one.id != player and not one.hidden and one.status == "in the fight")
    return sorted(seen, key=lambda one: one.player is not None)


def dice_to_roll(rules: Ruleset, body: str, damage: str, at: str | None) -> dict[str, Die]:
    """The dice that an attacker rolls for themselves."""
    shape = anatomy(rules, body)
    dice = {"d20": parse_die("d20")}
    if at in ROLLED and rules.types[damage].located and len(shape.parts) > 1:
        dice["location"] = shape.die
    return dice | {"d12": parse_die(rules.settings.severity_die)}


class Proposals(Drafts):
    """The part of a `Campaign` that keeps players' attacks."""

    def propose(self, asked: PlayerAttack, *, by: str) -> Proposal:
        """Send the GM the attack of the character whose id is `by`. Nothing changes until it is applied.

        While it waits, it cannot be changed. If it is sent back, the next one has the same dice.
        """
        with self.store.writing():
            state, old = self.state(), self.proposal(by)
            turn = turn_to_attack(state, by)
            if turn is None:
                raise Stale("It is not your turn to attack, so nothing was sent.")
            earlier = (*old.spare, *old.dice) if old and old.stage != "applied" else ()
            hit, target = _hit_meant(state, asked, by)
            dice = self._rolled(asked, hit, target, earlier)
            spare = tuple(roll for roll in earlier if _kind(roll) not in map(_kind, dice))
            proposal = Proposal(by, turn, target.name, str(hit.attack), hit.at, dice, spare)
            if old and old.stage in ("waiting", "opened"):
                if replace(old, stage="waiting") != proposal:
                    raise Stale("Your attack is with the GM already, who can change it or send it back.")
                return old
            if old and old.stage == "applied":
                self.store.drop_draft(proposal_purpose(by))
            machines = [roll for roll in dice if roll.by == "machine"]
            draft = self.preview(_with_real_dice(hit, dice), proposal_purpose(by), kept=machines)
            self.store.keep_draft(replace(draft, proposal=proposal))
            return proposal

    def _rolled(self, asked: PlayerAttack, hit: Hit, target: Character, earlier: tuple[Roll, ...]) -> tuple[Roll, ...]:
        state = self.state()
        damage = attack_meant(state.rules, state.characters[str(hit.by)], hit.attack, None).type
        wanted = dice_to_roll(state.rules, target.fighter.body, damage, hit.at)
        if asked.d20 is None:
            del wanted["d20"]
        faces = {"d20": asked.d20, "location": asked.location, "d12": asked.d12}
        typed = {name: face for name, face in faces.items() if isinstance(face, int)}
        dice = TableDice(self._random, typed, earlier)
        for name in faces:
            with within(name, shape=PlayerAttack):
                if name in typed and any(roll.name == name and roll.by == "machine" for roll in earlier):
                    raise BadInput("That die has been rolled for you already, and stays as it fell.")
                if name in wanted:
                    dice.roll(name, wanted[name])
                elif name in typed:
                    raise BadInput("This attack has no location to roll.")
        return tuple(dice.rolls)

    def proposal(self, player: str) -> Proposal | None:
        """The latest attack that a player has sent in this turn, whatever has become of it."""
        draft = self.draft(proposal_purpose(player))
        return draft.proposal if draft else None

    def proposals(self) -> list[Draft]:
        """The players' attacks that wait for the GM, the oldest first."""
        with self.store.reading():
            waiting = (draft for draft, proposal in self._sent() if proposal.stage == "waiting")
            return sorted(waiting, key=lambda draft: draft.entry.time)

    def _sent(self) -> list[tuple[Draft, Proposal]]:
        drafts = (self.store.draft(purpose) for purpose in self.store.purposes() if purpose.startswith(PROPOSAL))
        return [(draft, draft.proposal) for draft in drafts if draft and draft.proposal]

    # What the GM does with one. Its draft is then kept only for its dice, and to tell the player.

    def drafts(self) -> list[Draft]:
        return [draft for draft in super().drafts() if _waits(draft)]

    def take_over(self, purpose: str, new_purpose: str) -> None:
        with self.store.writing():
            taken, put_down = self._waiting(purpose), self.store.draft(new_purpose)
            _require_waiting(taken)
            super().take_over(purpose, new_purpose)
            if put_down and put_down.proposal:
                self._move_on(put_down.proposal.by, "waiting")
            if taken.proposal and purpose.startswith(PROPOSAL):
                self.store.keep_draft(replace(taken, proposal=replace(taken.proposal, stage="opened")))

    def _finish(self, draft: Draft, applied: Entry | None) -> None:
        _require_waiting(draft)
        if not (draft.proposal and draft.purpose.startswith(PROPOSAL)):
            super()._finish(draft, applied)
        if draft.proposal:
            self._move_on(draft.proposal.by, "applied" if applied else "sent back", applied.id if applied else None)

    def _move_on(self, player: str, stage: Stage, entry: int | None = None) -> None:
        draft = self.store.draft(proposal_purpose(player))
        if draft and draft.proposal:
            self.store.keep_draft(replace(draft, proposal=replace(draft.proposal, stage=stage, entry=entry)))

    # What an entry does to them

    def _commit(self, entry: Entry, request: str | None) -> Entry:
        entry = super()._commit(entry, request)
        for draft, proposal in self._sent():
            if turn_to_attack(self.state(), proposal.by) != proposal.turn:
                self._lapse(draft.purpose, proposal.by)
            elif entry.reverses and entry.reverses == proposal.entry:
                # An undo brings it back with its dice, so that a slip costs no one their roll.
                undone = entry.action["action"] == "undo"
                self._move_on(proposal.by, "waiting" if undone else "applied", proposal.entry)
            elif proposal.stage == "waiting" and not _can_be_made(self.state(), draft, proposal):
                self._move_on(proposal.by, "sent back")
        return entry

    def _lapse(self, purpose: str, player: str) -> None:
        """A blow that the GM has opened is theirs by now, and outlasts the turn like any other."""
        self.store.drop_draft(purpose)
        for draft in self.drafts():
            if draft.proposal and draft.proposal.by == player:
                self.store.keep_draft(replace(draft, proposal=None))


def _waits(draft: Draft) -> bool:
    return draft.proposal is None or draft.proposal.stage == "waiting"


def _require_waiting(draft: Draft) -> None:
    if not _waits(draft):
        raise Stale("That player's attack is no longer waiting, so nothing was done.")


def _hit_meant(state: State, asked: PlayerAttack, player: str) -> tuple[Hit, Character]:
    """No name is looked up but among those that the player knows, so none can be guessed at."""
    in_sight = {one.name: one for one in targets_in_sight(state, player)}
    with within("target", shape=PlayerAttack):
        target = in_sight[pick(asked.target, in_sight, "target in sight called")]
    with within("attack", shape=PlayerAttack):
        attack = _own_attack(state.rules, state.characters[player], asked.attack)
    at = asked.at or attack.at or "random"
    with within("at", shape=PlayerAttack):
        at = at if at in ROLLED else anatomy(state.rules, target.fighter.body).location(at)
    return Hit(target.id, at=at, attack=attack.name, by=player), target


def _own_attack(rules: Ruleset, character: Character, typed: str | None) -> Attack:
    names = [str(attack.name) for attack in character.attacks]
    if not names:
        raise BadInput("There is no attack on your sheet: ask the GM to save one.")
    return attack_meant(rules, character, pick(typed, names, "attack of yours called") if typed else None, None)


def _with_real_dice(hit: Hit, dice: tuple[Roll, ...]) -> Hit:
    real: dict[str, int | str] = {roll.name: roll.face for roll in dice if roll.by == "table"}
    return replace(hit, dice=real, d20="roll" if any(roll.name == "d20" for roll in dice) else None)


def _kind(roll: Roll) -> tuple[str, str]:
    return roll.name, roll.die


def _can_be_made(state: State, draft: Draft, proposal: Proposal) -> bool:
    armed = any(attack.name == proposal.attack for attack in state.characters[proposal.by].attacks)
    return armed and all(target in state.characters for target in draft.entry.hurts)
