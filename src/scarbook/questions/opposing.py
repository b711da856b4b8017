"""Who is the party, and whom it faces."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from scarbook.campaign.play.prepared import Group, group_meant, joined, party_of, saved_named, sheets_of
from scarbook.characters import FOES, Character, muster
from scarbook.errors import BadInput, within
from scarbook.names import fold, pick
from scarbook.odds import Stage
from scarbook.odds.preparing.meeting import sides_of
from scarbook.questions.sources import Sources
from scarbook.rulesets import Ruleset


class Opposed(NamedTuple):
    party: list[Character]
    foes: list[Character]
    reinforcements: list[Character]

    @property
    def against(self) -> list[Character]:
        return self.foes + self.reinforcements

    @property
    def everyone(self) -> list[Character]:
        return self.party + self.against


def opposed(
    sources: Sources,
    subjects: Sequence[str],
    side: str | None,
    saved: str | None = None,
    foes: Iterable[str] = (),
    *,
    going_on: bool = False,
) -> Opposed:
    """The party among the `subjects`, against the rest of them, a `saved` encounter and `foes` from the bestiary.

    With no subjects it is the campaign's party, which faces the campaign's own foes only in the fight `going_on`.
    """
    rules, state = sources.rules, sources.state
    first: tuple[Group, ...] = ()
    later: tuple[Group, ...] = ()
    if subjects or going_on or state is None:
        party, others = _split(rules, sources.fighters(subjects), side)
        if state and not subjects:
            later = state.scene.encounter.reinforcements if state.scene.encounter else ()
    else:
        everyone = state.characters
        chosen = _split(rules, everyone.values(), side)[0] if side else party_of(everyone, rules.settings.party)
        party, others = sources.fighters(one.id for one in chosen) if chosen else [], []
    if saved:
        with within("encounter"):
            encounter = saved_named(state.prepared if state else {}, saved)
        first, later = encounter.foes, encounter.reinforcements
    first += tuple(group_meant(rules, typed) for typed in foes)
    others += _mustered(rules, first, party, others)
    return Opposed(party, others, _mustered(rules, later, party, others))


def stage_meant(sources: Sources, typed: str, party: list[Character]) -> Stage:
    """A saved encounter, a roster of foes, or foes from the bestiary with a plus between them."""
    rules, prepared = sources.rules, sources.state.prepared if sources.state else {}
    is_saved = typed in prepared or fold(typed) in (fold(one.name) for one in prepared.values())
    if not is_saved:
        if sources.files and typed.lower().endswith((".toml", ".csv", ".xlsx")):
            return Stage(Path(typed).stem, _foes_among(rules, sources.fighters([typed]), party))
        try:
            return Stage(typed, _mustered(rules, (group_meant(rules, one) for one in typed.split("+")), party))
        except BadInput:
            # Plain words are more likely the start of a saved encounter's name, or a slip in one.
            if not prepared or any(letter in "+0123456789" for letter in typed):
                raise
    saved = saved_named(prepared, typed)
    return Stage(saved.name, _mustered(rules, saved.foes + saved.reinforcements, party))


def _foes_among(rules: Ruleset, roster: list[Character], party: list[Character]) -> list[Character]:
    """A roster may list the party too. One that gives no sides is all foes."""
    friendly = {*rules.settings.party, *sides_of(party)}
    names = {fold(one.name) for one in party}
    hostile = [one for one in roster if one.side not in friendly]
    return hostile or [replace(one, side=FOES) for one in roster if fold(one.name) not in names]


def _split(rules: Ruleset, everyone: Iterable[Character], side: str | None) -> tuple[list[Character], list[Character]]:
    """The party is that side, or else the players' sides, or else the first side that is likely to be theirs."""
    present = [one for one in everyone if one.status == "in the fight"]
    if side:
        with within("party"):
            sides = [pick(side, sides_of(present), "side")]
    else:
        # One charmed hero does not bring the whole of the other side over.
        the_gms = {one.side for one in present if one.npc}
        played = {one.side for one in present if one.player}
        sides = [one for one in sides_of(present) if one in rules.settings.party or one in played - the_gms]
        likeliest = [one for one in present if one.player] or [one for one in present if not one.npc] or present
        sides = sides or sides_of(likeliest)[:1]
    return [one for one in present if one.side in sides], [one for one in present if one.side not in sides]


def _mustered(
    rules: Ruleset, groups: Iterable[Group], party: Sequence[Character], foes: Sequence[Character] = ()
) -> list[Character]:
    """New foes, on the side of those who are there already."""
    made = muster(rules, sheets_of(joined(groups)), taken=[one.name for one in (*party, *foes)])
    return [replace(one, side=foes[0].side) for one in made] if foes else made
