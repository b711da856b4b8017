"""The blow that the GM is choosing on one device, and every way in which it can change.

Each function takes a `Choice` and returns the next. None rolls a die or touches the campaign.
"""

from collections.abc import Container, Mapping

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import State
from scarbook.campaign.actions import Hit
from scarbook.campaign.actions.blows import MAX_TARGETS, Share
from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, Override, anatomy
from scarbook.reading import Label, Modifier, Name
from scarbook.rulesets import Rider
from scarbook.rulesets.places import ROLLED

SEVERITY = "severity"
"""The natural 20's choice that moves nothing."""
PLACING_DICE = ("location", "side")


class ChosenAttack(Struct, frozen=True, omit_defaults=True):
    """A saved attack, a preset or a plain damage type. A modifier or rider is part of it, and goes when it does."""

    by: Label | None = None
    name: Label | None = None
    type: Name | None = None
    modifier: Modifier | None = None
    rider: Rider | None = None

    @property
    def named(self) -> bool:
        return bool(self.by or self.name or self.type)

    @property
    def plain(self) -> "ChosenAttack":
        """Without what the GM added to it."""
        return replace(self, modifier=None, rider=None)


class Turn(Struct, frozen=True, omit_defaults=True):
    """A moment in a fight. `of` is whose turn it is, if there is a turn order."""

    encounter: str | None = None
    round: int = 0
    of: str | None = None


class Choice(Struct, frozen=True, omit_defaults=True):
    """All that has been chosen so far. The machine's dice are not chosen, and stay in the campaign's draft."""

    targets: dict[Label, Share] = {}
    """Each target's id, with their real dice, natural 20 and overrides."""
    attack: ChosenAttack = ChosenAttack()
    at: Name | None = None
    turn: Turn = Turn()
    """When the attack was chosen."""
    again: Name | None = None
    """Where the last blow was aimed, while it can be repeated."""
    adding: bool = False
    """Whether a card adds a target, where it would otherwise pick one."""
    letters_pick_attack: bool = False
    """As they do straight after a target is picked. From then on, they pick the location."""
    number: int = 0
    """Counts this device's blows, so that a page which still shows a finished one cannot bring it back."""

    @property
    def whole(self) -> bool:
        """Whether there is enough to roll."""
        return bool(self.targets and self.attack.named and self.at)

    @property
    def several(self) -> bool:
        return self.adding or (self.whole and len(self.targets) > 1)

    def hit(self) -> Hit:
        attack = self.attack
        return Hit(
            tuple(self.targets),
            type=attack.type,
            at=self.at,
            modifier=attack.modifier,
            rider=attack.rider,
            attack=attack.name,
            by=attack.by,
            each={target: share for target, share in self.targets.items() if share != Share()},
        )


def turn_now(state: State) -> Turn:
    encounter = state.scene.encounter
    if encounter is None:
        return Turn(round=state.scene.round)
    return Turn(encounter.name, state.scene.round, encounter.order[encounter.turn] if encounter.order else None)


def chosen_blow(state: State, choice: Choice) -> Blow | None:
    """`None` unless the choice has an attack that can be made now."""
    by = choice.attack.by
    if not choice.attack.named or (by and by not in state.characters):
        return None
    try:
        blow = choice.hit().blow(state.rules, state.characters[by] if by else None)[0]
    except BadInput:
        return None
    types = (blow.type, blow.rider.type) if blow.rider else (blow.type,)
    return blow if all(name in state.rules.types for name in types) else None


# Who is hit


def pick_target(state: State, choice: Choice, target: str) -> Choice:
    """One target alone. Named in another's stead they take that one's dice, as when a wrong card was tapped."""
    if choice.whole and choice.turn != turn_now(state) and target not in choice.targets:
        # That blow was an earlier turn's, so this is a new one and no slip of the finger.
        choice = caught_up(state, replace(choice, targets={}))
    share = choice.targets.get(target) or Share()
    if choice.targets and target not in choice.targets:
        first = next(iter(choice.targets))
        share = _landing_elsewhere(choice.targets[first])
        if _body(state, first) != _body(state, target):
            share = _without_dice(share, PLACING_DICE)
    attack = choice.attack
    if choice.again and not attack.by and target not in choice.targets:
        # No one said who dealt the last blow, so nothing says that this one is theirs too.
        attack = attack.plain
    if attack.by == target and not choice.at:
        attack = ChosenAttack()
    picked = replace(choice, targets={target: share}, attack=attack, again=None, letters_pick_attack=True)
    if not (attack.named or choice.at):
        picked = replace(picked, attack=_attack_on_turn(state, picked.targets))
    return _aimed_to_fit(state, picked)


def toggle_target(state: State, choice: Choice, target: str) -> Choice:
    """Add a target, or take one off unless they are the last."""
    targets = dict(choice.targets)
    if target not in targets:
        if len(targets) >= MAX_TARGETS:
            raise BadInput(f"An attack can have at most {MAX_TARGETS} targets.")
        targets[target] = Share()
    elif len(targets) > 1:
        del targets[target]
    return _aimed_to_fit(state, replace(choice, targets=targets, adding=True, letters_pick_attack=True))


def allow_several(choice: Choice, several: bool) -> Choice:
    first = dict(list(choice.targets.items())[:1])
    return replace(choice, adding=several, targets=choice.targets if several else first)


# With what, and where


def choose_attack(state: State, choice: Choice, attack: ChosenAttack) -> Choice:
    choice = replace(choice, turn=turn_now(state), letters_pick_attack=False)
    if attack == choice.attack.plain:
        return choice
    if not choice.attack.named:
        # These were typed ahead, for whichever attack was about to be chosen.
        attack = replace(attack, modifier=choice.attack.modifier, rider=choice.attack.rider)
    return replace(_all_landing_elsewhere(choice), attack=attack)


def adjust_attack(choice: Choice, modifier: int | None, rider: Rider | None) -> Choice:
    return replace(choice, attack=replace(choice.attack, modifier=modifier, rider=rider))


def aim(choice: Choice, at: str) -> Choice:
    """A location, `random` or `reckless`."""
    if at != choice.at:
        choice = _all_landing_elsewhere(choice)
    unused = () if at in ROLLED else PLACING_DICE
    targets = {target: _without_dice(share, unused) for target, share in choice.targets.items()}
    return replace(choice, targets=targets, at=at, letters_pick_attack=False)


# One target's share


def type_die(choice: Choice, target: str, die: str, face: int | None) -> Choice:
    """A real die, or with `None`, the machine's again. To type the location die is to roll for the location."""
    if die == "location" and face is not None and choice.at != "reckless":
        choice = aim(choice, "random")
    share = choice.targets[target]
    if die in PLACING_DICE:
        share = _landing_elsewhere(share)
    share = _without_dice(share, [die]) if face is None else replace(share, dice=share.dice | {die: face})
    return _with_share(choice, target, share)


def choose_natural_20(choice: Choice, target: str, use: str | None) -> Choice:
    return _with_share(choice, target, replace(choice.targets[target], natural_20=use))


def set_override(choice: Choice, target: str, override: Override) -> Choice:
    share = replace(choice.targets[target], override=None if override == Override() else override)
    return _with_share(choice, target, share)


def toggle_effect(choice: Choice, target: str, effect: str) -> Choice:
    override = choice.targets[target].override or Override()
    others = tuple(name for name in override.skip if name != effect)
    return set_override(
        choice, target, replace(override, skip=others if effect in override.skip else (*others, effect))
    )


# What ends a blow, and what happens meanwhile


def applied(choice: Choice) -> Choice:
    """The same attack on the same targets, ready for a repeat."""
    targets = dict.fromkeys(choice.targets, Share())
    return Choice(targets, choice.attack, turn=choice.turn, again=choice.at, number=choice.number + 1)


def discarded(choice: Choice) -> Choice:
    return replace(applied(choice), attack=choice.attack.plain, again=None)


def caught_up(state: State, choice: Choice) -> Choice:
    """The choice as it stands after whatever has happened since. A blow that has been rolled outlasts its turn."""
    now = turn_now(state)
    if choice.turn.encounter not in (None, now.encounter):
        choice = Choice(number=choice.number + 1)
    present = {target: share for target, share in choice.targets.items() if target in state.characters}
    choice = replace(choice, targets=present, at=choice.at if present else None)
    if choice.attack.named and chosen_blow(state, choice) is None:
        choice = replace(choice, attack=ChosenAttack())
    if choice.whole or choice.turn == now:
        return _aimed_to_fit(state, choice)
    if now.of is None:
        return replace(choice, attack=choice.attack.plain, at=None, turn=now)
    targets = {target: share for target, share in choice.targets.items() if target != now.of}
    return Choice(targets, _attack_on_turn(state, targets), turn=now, number=choice.number)


def _attack_on_turn(state: State, targets: Mapping[str, Share]) -> ChosenAttack:
    """The attack of whoever's turn it is, if they have just one."""
    attacker = state.characters.get(turn_now(state).of or "")
    if attacker is None or attacker.id in targets or len(attacker.attacks) != 1:
        return ChosenAttack()
    return ChosenAttack(attacker.id, attacker.attacks[0].name)


def _aimed_to_fit(state: State, choice: Choice) -> Choice:
    """A location that some target lacks is rolled for instead."""
    if choice.at in ROLLED:
        return choice
    fits = all(choice.at in anatomy(state.rules, _body(state, target)).parts for target in choice.targets)
    return choice if fits else replace(_all_landing_elsewhere(choice), at="random")


def _body(state: State, target: str) -> str:
    return state.characters[target].fighter.body


def _landing_elsewhere(share: Share) -> Share:
    """Overrides and a natural 20's move were about another result."""
    return Share(share.dice, share.natural_20 and SEVERITY)


def _all_landing_elsewhere(choice: Choice) -> Choice:
    return replace(choice, targets={target: _landing_elsewhere(share) for target, share in choice.targets.items()})


def _without_dice(share: Share, dice: Container[str]) -> Share:
    return replace(share, dice={name: face for name, face in share.dice.items() if name not in dice})


def _with_share(choice: Choice, target: str, share: Share) -> Choice:
    return replace(choice, targets=choice.targets | {target: share})
