"""A party and its foes as two or more sides, each with its policies."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from scarbook.characters import FOES, Character
from scarbook.errors import BadInput
from scarbook.names import listed, pick
from scarbook.odds.engine.policies import Policies
from scarbook.odds.questions.fight import about_fight, checked_policies
from scarbook.odds.report.intervals import check_count
from scarbook.rulesets import Ruleset

if TYPE_CHECKING:
    from scarbook.odds.engine.arena import Arena, Lineup

PARTY = "party"
USUAL = Policies()
_kept = threading.local()


class Meeting(Struct, frozen=True):
    """The party is the first side, and its members are the first characters."""

    party: tuple[Character, ...]
    foes: tuple[Character, ...]
    policies: dict[str, Policies]

    @property
    def everyone(self) -> list[Character]:
        return [*self.party, *self.foes]

    def against(self, foes: Iterable[Character]) -> "Meeting":
        """The same party and policies, with only these of the foes."""
        return replace(self, foes=tuple(one for one in foes if one.status == "in the fight"))

    def lineup(self) -> "Lineup":
        from scarbook.odds.engine.arena import Lineup

        return Lineup(self.everyone, self.policies)

    def cautions(self) -> tuple[str, ...]:
        """What a GM may have left off a sheet or overlooked, which makes the party seem weaker than it is."""
        reasons = {
            "With no saved attack, and so never striking": [one for one in self.party if not one.attacks],
            "With no attack bonus or Defense of their own": [
                one for one in self.party if not one.attack_bonus and one.defense is None
            ],
            "Down or broken already, and so not fighting": [one for one in self.party if one.fighter.out],
        }
        return tuple(f"{why}: {listed([one.name for one in who], 'and')}." for why, who in reasons.items() if who)

    def assumptions(self, rules: Ruleset) -> tuple[str, ...]:
        return (
            "The party is taken as it stands now, with its wounds and its worn armor. It loses any fight that it does "
            "not win, so a draw counts against it.",
            *about_fight(rules, self.everyone, self.policies),
        )


def meet(
    rules: Ruleset,
    party: Iterable[Character],
    foes: Iterable[Character],
    policies: Policies = USUAL,
    side_policies: Mapping[str, Policies] = {},
) -> Meeting:
    """Those who are in the fight. In `side_policies`, `party` is the party, and `foes` is every side against it."""
    heroes, others = ([one for one in some if one.status == "in the fight"] for some in (party, foes))
    if not heroes:
        raise BadInput("There is no party to fight this: add some heroes first.")
    if not others:
        raise BadInput("There is no foe to fight.")
    own_sides, hostile = sides_of(heroes), sides_of(others)
    side = PARTY if len(own_sides) > 1 or own_sides[0] in hostile else own_sides[0]
    if side in hostile:
        raise BadInput(f"A foe cannot be on the side {side}, which is the party's.")
    meant = {one: [side] for one in (PARTY, *own_sides)} | {FOES: hostile} | {one: [one] for one in hostile}
    followed = dict.fromkeys((side, *hostile), checked_policies(rules, policies, heroes + others))
    for typed, own in side_policies.items():
        for named in meant[pick(typed, meant, "side")]:
            followed[named] = checked_policies(rules, own, others if named == side else heroes + others)
    meeting = Meeting(tuple(replace(one, side=side) for one in heroes), tuple(others), followed)
    meeting.lineup().check()
    return meeting


def sides_of(characters: Sequence[Character]) -> list[str]:
    return list(dict.fromkeys(one.side for one in characters))


def trials_for(meeting: Meeting, asked: int | None, usual: int) -> int:
    """How many fights to play with every end kept. A great crowd gets fewer than the `usual`."""
    from scarbook.odds.engine.arena import MAX_END_SLOTS

    most = MAX_END_SLOTS // len(meeting.everyone)
    trials = min(usual, most) if asked is None else asked
    check_count("trials", trials, most)
    return trials


def arena_for(rules: Ruleset) -> "Arena":
    """This thread's last arena if it has these rules, so that one more foe needs only that foe's blows worked out."""
    from scarbook.odds.engine.arena import Arena

    arena: Arena | None = getattr(_kept, "arena", None)
    if arena is None or arena.outcomes.rules is not rules:
        arena = _kept.arena = Arena(rules)
    return arena
