"""Initiative, which is a house rule: a d20 for each turn, and the highest goes first."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta

from scarbook.campaign.work import Work
from scarbook.characters import Character
from scarbook.dice.die import plain_die
from scarbook.errors import BadInput, within
from scarbook.names import pick
from scarbook.steps import Step

Rank = Annotated[int, Meta(ge=-999, le=99_999)]
Initiative = Annotated[tuple[Rank, ...], Meta(min_length=1, max_length=6)]
"""A number for each turn. Any turn that is left over is rolled."""


def turn_order(
    work: Work, party: Sequence[Character], foes: Mapping[str, Sequence[Character]], typed: Mapping[str, Initiative]
) -> tuple[str, ...]:
    """Everyone's id, in turn. Foes of a kind share their rolls, and the party wins ties."""
    rollers = {one.id: [one] for one in party} | dict(foes)
    given = _given(party, foes, typed)
    turns: list[tuple[int, Sequence[Character]]] = []
    for key, members in rollers.items():
        name = key if key in foes else members[0].name
        ranks = list(given.get(key, ()))
        while len(ranks) < members[0].turns:
            die = f"initiative {len(ranks) + 1} of {name}" if ranks else f"initiative of {name}"
            ranks.append(work.dice.roll(die, plain_die(20)))
        work.steps.append(Step(f"Initiative of {name}: {', '.join(map(str, ranks))}", "house"))
        turns += [(rank, members) for rank in ranks]
    turns.sort(key=lambda turn: -turn[0])
    return tuple(one.id for _, members in turns for one in members)


def _given(
    party: Sequence[Character], foes: Mapping[str, Sequence[Character]], typed: Mapping[str, Initiative]
) -> dict[str, Initiative]:
    """What was typed, by a character's id or a foe's kind."""
    keys = {one.name: one.id for one in party} | {one.id: one.id for one in party} | {kind: kind for kind in foes}
    names = [*(one.name for one in party), *foes]
    given: dict[str, Initiative] = {}
    for name, ranks in typed.items():
        with within("initiative"):
            key = keys.get(name) or keys[pick(name, names, "character or foe in this encounter", abbreviated=True)]
            if given.setdefault(key, ranks) is not ranks:
                raise BadInput(f"The initiative of {name} is given twice.")
    return given
