"""The attacks that the blow's panel offers, and the letters that pick things."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import State
from scarbook.characters import Character
from scarbook.rulesets import Attack
from scarbook.web.pages.fight.choice import ChosenAttack, turn_now
from scarbook.web.pages.fight.form import as_field
from scarbook.web.pages.shared.sheets import sheet_of

ROLL_KEY = "r"
ATTACKS_SHOWN = 6
MOST_BONUS = 99


class Offer(Struct, frozen=True):
    """A button for an attack. `who` has it, and it is `likely` if it is their turn or they are the target's enemy."""

    attack: ChosenAttack
    name: str
    who: str = ""
    likely: bool = True
    key: str | None = None

    @property
    def value(self) -> str:
        return as_field(self.attack)


class Attacks(Struct, frozen=True):
    saved: tuple[Offer, ...]
    types: tuple[Offer, ...]
    others: tuple[Offer, ...]
    """The rest of the saved attacks, and the presets."""


def attacks_on(state: State, target: Character, chosen: ChosenAttack, *, keyed: bool) -> Attacks:
    """What can be aimed at a target. The `chosen` attack always has a button."""
    everyones = _saved_attacks(state, target)
    saved = [offer for offer in everyones if offer.likely][:ATTACKS_SHOWN]
    if (chosen.name or chosen.by) and chosen.plain not in [offer.attack for offer in saved]:
        who = state.characters[chosen.by].name if chosen.by and chosen.by in state.characters else ""
        saved = [*saved[: ATTACKS_SHOWN - 1], Offer(chosen.plain, chosen.name or chosen.type or "attack", who)]
    others = [offer for offer in everyones if offer not in saved]
    others += [Offer(ChosenAttack(name=name), f"{name} ({one.type})") for name, one in state.rules.attacks.items()]

    type_keys = letters(state.rules.types) if keyed else {}
    saved_keys = letters((f"{offer.name} {offer.who}" for offer in saved), type_keys.values()) if keyed else {}
    return Attacks(
        saved=tuple(replace(offer, key=saved_keys.get(f"{offer.name} {offer.who}")) for offer in saved),
        types=tuple(Offer(ChosenAttack(type=name), name, key=type_keys.get(name)) for name in state.rules.types),
        others=tuple(others),
    )


def _saved_attacks(state: State, target: Character) -> list[Offer]:
    """The likeliest first: those of whoever's turn it is, then of the target's enemies. Six bandits offer one club.

    Those whose wounds have left them with another attack bonus offer theirs apart.
    """
    turn = turn_now(state).of
    able = [one for one in state.taking_part() if one.takes_turns and one.id != target.id]
    alike: dict[tuple[str, Attack, int], list[Character]] = {}
    for one in sorted(able, key=lambda one: (one.id != turn, one.side == target.side)):
        kind = one.name if one.id == turn else one.name.rstrip("0123456789").strip() or one.name
        bonus = max(-MOST_BONUS, min(MOST_BONUS, sheet_of(state.rules, one).attack_bonus))
        for attack in one.attacks:
            alike.setdefault((kind, attack, bonus), []).append(one)
    groups = Counter((kind, attack) for (kind, attack, _), some in alike.items() if len(some) > 1)
    offers = []
    for (kind, attack, bonus), (first, *others) in alike.items():
        name = str(attack.name)
        likely = first.id == turn or first.side != target.side
        preset = state.rules.attacks.get(name)
        # No one has said which of them struck, so the log should not either.
        if others and preset and replace(preset, name=name) == attack:
            who = f"{kind} ({bonus:+})" if groups[kind, attack] > 1 else kind
            offers.append(Offer(ChosenAttack(name=name, bonus=bonus), name, who, likely))
        else:
            offers.append(Offer(ChosenAttack(first.id, name), name, first.name, likely))
    return offers


def letters(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """A key for each name: its initial if that is free, else another of its letters, else any.

    >>> letters(["head", "hand", "neck"])
    {'head': 'h', 'neck': 'n', 'hand': 'a'}
    """
    names, keys = list(dict.fromkeys(names)), dict[str, str]()
    free = [letter for letter in "abcdefghijklmnopqrstuvwxyz" if letter not in (ROLL_KEY, *taken)]
    for reach in (1, None):
        for name in names:
            wanted = (name.lower() + "".join(free))[:reach]
            if name not in keys and (key := next((letter for letter in wanted if letter in free), None)):
                keys[name] = key
                free.remove(key)
    return keys
