"""Running an action on a scratch copy, to get the entry that it would make."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from scarbook.campaign.actions import Action
from scarbook.campaign.changes import character_changes, rule_changes
from scarbook.campaign.entries import Entry
from scarbook.campaign.facts import Fact, facts_between
from scarbook.campaign.play.heard import heard_record
from scarbook.campaign.state import BOTH_GAMES, HEARD, PREPARED, RULES, SCENE, State
from scarbook.campaign.views.wording import worded
from scarbook.campaign.work import Work
from scarbook.characters import Character
from scarbook.errors import within
from scarbook.rulesets import Ruleset
from scarbook.scars import offers
from scarbook.steps import Step


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def plain(value: Any) -> Any:
    """A value as it is after being stored and read back."""
    return UNSET if value is None else msgspec.json.decode(msgspec.json.encode(value))


def rules_record(rules: Ruleset) -> dict[str, Any]:
    return {"base": rules.base, "house": rules.house}


def rehearse(state: State, work: Work, action: Action, by: str) -> Entry:
    """The entry for an action. Nothing is saved."""
    with within(shape=type(action)):
        title = action.run(work)
    for key, before in sorted(work.before.items(), key=lambda item: work.characters[item[0]].joined):
        if before is not None:
            _remember_healing(work, before, work.characters[key])
            work.steps += character_changes(work.rules, before, work.characters[key])
    if work.rules is not state.rules:
        work.steps += rule_changes(state.rules, work.rules)
    return Entry(
        id=work.entry,
        title=title,
        action=plain(action),
        time=now(),
        day=state.scene.day,
        round=state.scene.round,
        by=by,
        rolls=tuple(work.dice.rolls),
        steps=worded(_discreet(work, step) for step in work.steps),
        facts=tuple(_facts(state, work)),
        hurts=work.hurts,
        attacker=work.attacker,
        hand=work.hand,
        succeeded=work.succeeded,
    )


def _remember_healing(work: Work, before: Character, after: Character) -> None:
    """However a lasting wound comes to heal, it goes into the history and may leave a scar."""
    still_open = {wound.number for wound in after.fighter.wounds}
    healed = tuple(w for w in before.fighter.wounds if w.lasting and w.number not in still_open)
    new = offers(work.rules, after.hero, before.fighter, after.fighter, after.healed)
    scars = tuple(new) if work.scene.games == BOTH_GAMES else ()
    work.put(replace(after, healed=after.healed + healed, offers=after.offers + scars))


def _discreet(work: Work, step: Step) -> Step:
    """What happens to a hidden character stays off the public log, even after they are revealed."""
    if step.audience == "everyone" and step.who and work.characters[step.who].hidden:
        return replace(step, audience="owner")
    return step


def _facts(state: State, work: Work) -> Iterator[Fact]:
    if work.rules is not state.rules:
        yield from facts_between(RULES, plain(rules_record(state.rules)), plain(rules_record(work.rules)))
    if work.scene is not state.scene:
        yield from facts_between(SCENE, plain(state.scene), plain(work.scene))
    for key, before in work.before.items():
        yield from facts_between(key, plain(before), plain(work.characters[key]))
    if work.prepared is not state.prepared:
        yield from facts_between(PREPARED, plain(state.prepared or None), plain(work.prepared or None))
    if work.heard is not state.heard:
        yield from facts_between(HEARD, heard_record(state.heard), heard_record(work.heard))
