"""The blow that the GM is choosing on one device, and every way in which it can change.

Each function takes a `Choice` and returns the next. None rolls a die or touches the campaign.
"""

from collections.abc import Container, Mapping

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import State
from scarbook.campaign.actions import Hit
from scarbook.campaign.actions.blows import MAX_TARGETS, Share
from scarbook.campaign.play.attempts import D20
from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, Override, anatomy
from scarbook.heroes_bane.attack import NATURAL_20
from scarbook.reading import Label, Modifier, Name
from scarbook.rulesets import Rider
from scarbook.rulesets.places import ROLLED
from scarbook.rulesets.schema import Amount

SEVERITY = "severity"
"""The natural 20's choice that moves nothing."""
PLACING_DICE = ("location", "side")


class ChosenAttack(Struct, frozen=True, omit_defaults=True):
    """A saved attack, a preset or a plain damage type. What the GM adds is part of it, and goes when it does."""

    by: Label | None = None
    name: Label | None = None
    type: Name | None = None
    modifier: Modifier | None = None
    rider: Rider | None = None
    accuracy: Modifier | None = None
    pierces: Amount | None = None
    bonus: Modifier | None = None
    """The attack bonus, when it is one of several alike who strikes and no one has said which."""

    @property
    def named(self) -> bool:
        return bool(self.by or self.name or self.type)

    @property
    def plain(self) -> "ChosenAttack":
        """Without what the GM added to it."""
        return self.adjusted_like(ChosenAttack())

    def adjusted_like(self, other: "ChosenAttack") -> "ChosenAttack":
        return replace(self, modifier=other.modifier, rider=other.rider, accuracy=other.accuracy, pierces=other.pierces)


class Turn(Struct, frozen=True, omit_defaults=True):
    """A moment in a fight. `of` is whose turn it is, if there is a turn order."""

    encounter: str | None = None
    round: int = 0
    of: str | None = None


class Choice(Struct, frozen=True, omit_defaults=True):
    """All that has been chosen so far. The machine's dice are not chosen, and stay in the campaign's draft."""

    targets: dict[Label, Share] = {}
    """Each target's id, with their real dice, natural 20, overrides and the GM's word on whether it lands."""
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
    rolls_d20: bool = False
    """Whether the machine rolls the attack for each target whose d20 is not typed."""
    usually_rolls: bool = False
    """What `rolls_d20` is for the next blow, even if this one came from elsewhere and is rolled otherwise."""
    begun: bool = False
    """Whether the GM has touched this blow. Until then, a player's attack can take its place on the screen."""

    @property
    def whole(self) -> bool:
        """Whether there is enough to roll."""
        return bool(self.targets and self.attack.named and self.at)

    @property
    def several(self) -> bool:
        return self.adding or (self.whole and len(self.targets) > 1)

    def has_d20(self, target: str) -> bool:
        share = self.targets[target]
        return self.rolls_d20 or bool(share.d20) or D20 in share.dice

    def blank(self) -> "Choice":
        """Nothing chosen, on the same device."""
        return Choice(number=self.number, rolls_d20=self.usually_rolls, usually_rolls=self.usually_rolls)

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
            d20="roll" if self.rolls_d20 else None,
            accuracy=attack.accuracy,
            pierces=attack.pierces,
            attack_bonus=attack.bonus,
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
        choice = caught_up(state, replace(choice, targets={}, rolls_d20=choice.usually_rolls))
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
        # With a real d20 for the others, one who had none would be hit without a roll.
        rolled_for = not choice.rolls_d20 and any(map(choice.has_d20, targets))
        targets[target] = Share(d20="roll" if rolled_for else None)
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
        attack = attack.adjusted_like(choice.attack)
    return replace(_all_landing_elsewhere(choice), attack=attack)


def adjust_attack(choice: Choice, adjustments: ChosenAttack) -> Choice:
    return replace(choice, attack=choice.attack.adjusted_like(adjustments))


def aim(choice: Choice, at: str) -> Choice:
    """A location, `random` or `reckless`."""
    if at != choice.at:
        choice = _all_landing_elsewhere(choice)
    unused = () if at in ROLLED else PLACING_DICE
    targets = {target: _without_dice(share, unused) for target, share in choice.targets.items()}
    if choice.whole and all(share.lands is False for share in targets.values()):
        # To say where it lands is to say that it is no miss after all.
        targets = {target: replace(share, lands=None) for target, share in targets.items()}
    return replace(choice, targets=targets, at=at, letters_pick_attack=False)


# Whether it lands


def roll_d20(choice: Choice, rolls: bool) -> Choice:
    """Have the machine roll the attack, for this blow and those after it, or stop. A real d20 stands either way."""
    targets = {target: replace(share, d20=None) for target, share in choice.targets.items()}
    changed = replace(choice, targets=targets, rolls_d20=rolls, usually_rolls=rolls)
    for target, share in targets.items():
        if rolls and share.natural_20 and not choice.has_d20(target):
            changed = type_die(changed, target, D20, NATURAL_20)
    return changed


def say_whether_it_lands(choice: Choice, target: str, lands: bool | None) -> Choice:
    """The GM's word, or with `None`, the d20's again. A miss needs no location."""
    if lands is False and choice.at is None and len(choice.targets) == 1:
        choice = aim(choice, "random")
    return _with_share(choice, target, replace(choice.targets[target], lands=lands))


def call_natural_20(choice: Choice, target: str, natural: bool) -> Choice:
    """Say that it was a natural 20, or take that back. Where there is a d20, that is what it shows."""
    if choice.has_d20(target) and (natural or choice.targets[target].dice.get(D20) == NATURAL_20):
        choice = type_die(choice, target, D20, NATURAL_20 if natural else None)
    return choose_natural_20(choice, target, SEVERITY if natural else None)


# One target's share


def type_die(choice: Choice, target: str, die: str, face: int | None) -> Choice:
    """A real die, or with `None`, the machine's again. To type the location die is to roll for the location."""
    if die == "location" and face is not None and choice.at != "reckless":
        choice = aim(choice, "random")
    share = choice.targets[target]
    if die in PLACING_DICE:
        share = _landing_elsewhere(share)
    if die == D20:
        share = replace(share, lands=None, natural_20=share.natural_20 if face == NATURAL_20 else None)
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
    following = replace(choice.blank(), number=choice.number + 1)
    return replace(following, targets=targets, attack=choice.attack, turn=choice.turn, again=choice.at)


def discarded(choice: Choice) -> Choice:
    return replace(applied(choice), attack=choice.attack.plain, again=None)


def caught_up(state: State, choice: Choice) -> Choice:
    """The choice as it stands after whatever has happened since. A blow that has been rolled outlasts its turn."""
    now = turn_now(state)
    if choice.turn.encounter not in (None, now.encounter):
        choice = replace(choice.blank(), number=choice.number + 1)
    present = {target: share for target, share in choice.targets.items() if target in state.characters}
    choice = replace(choice, targets=present, at=choice.at if present else None)
    if choice.attack.named and chosen_blow(state, choice) is None:
        choice = replace(choice, attack=ChosenAttack())
    if choice.whole or choice.turn == now:
        return _aimed_to_fit(state, choice)
    # A d20 was rolled for an attack of that turn, and would decide the next without a word.
    targets = {target: _unrolled(share) for target, share in choice.targets.items() if target != now.of}
    if now.of is None:
        return replace(choice, targets=targets, attack=choice.attack.plain, at=None, turn=now, begun=False)
    return replace(choice.blank(), targets=targets, attack=_attack_on_turn(state, targets), turn=now)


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
    return replace(share, natural_20=share.natural_20 and SEVERITY, override=None)


def _all_landing_elsewhere(choice: Choice) -> Choice:
    return replace(choice, targets={target: _landing_elsewhere(share) for target, share in choice.targets.items()})


def _unrolled(share: Share) -> Share:
    natural_20 = None if D20 in share.dice else share.natural_20
    return replace(_without_dice(share, [D20]), d20=None, lands=None, natural_20=natural_20)


def _without_dice(share: Share, dice: Container[str]) -> Share:
    return replace(share, dice={name: face for name, face in share.dice.items() if name not in dice})


def _with_share(choice: Choice, target: str, share: Share) -> Choice:
    return replace(choice, targets=choice.targets | {target: share})
