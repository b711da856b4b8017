"""What waits to be applied: previews, which keep their dice, and Heroes' draws."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from scarbook.campaign.actions import Action, Hit, Perform, checked, parse_action
from scarbook.campaign.actions.blows import MAX_TARGETS, numbered_die, whose_die
from scarbook.campaign.calls import Call
from scarbook.campaign.entries import BLOW, DEVICE, DRAW, GM, Draft, Entry, draw_purpose
from scarbook.campaign.rehearsal import plain
from scarbook.campaign.state import State
from scarbook.campaign.writer import Writer
from scarbook.dice import Roll
from scarbook.errors import BadInput, Forbidden, Stale, located, within
from scarbook.reading import Label, load, tidy
from scarbook.rhuna import bag_of, draw_of

MAX_DRAFTS = 500
MAX_DEVICE_DRAFTS = 20


class Drafts(Writer):
    """The part of a `Campaign` that keeps drafts, each under its purpose."""

    # Previews

    def preview(self, action: Action, purpose: str = BLOW, *, ask: bool = False, kept: Sequence[Roll] = ()) -> Draft:
        """What an action would do. Its dice are kept, so previewing again under this purpose rerolls nothing."""
        action, purpose = checked(action), tidy(purpose, Label, "purpose")
        with self.store.writing():
            old = self.store.draft(purpose)
            if old is None:
                self._make_room(purpose)
            holders = tuple(self.character(name).id for name in action.targets) if isinstance(action, Hit) else ()
            earlier, holders = _dice_passed_on(old, holders) if old else ((), holders)
            entry = self._rehearse(action, (*earlier, *kept), ask=ask)
            draft = Draft(purpose, entry, _with_rolls((*earlier, *kept), entry), holders, old.proposal if old else None)
            self.store.keep_draft(draft)
            return draft

    def alternatives(self, actions: Iterable[Action], purpose: str = BLOW) -> list[Entry]:
        """What each of these would do in a draft's place, with its dice. Picking one later gives just that."""
        with self.store.writing():
            old = self._waiting(purpose)
            kept, entries = old.kept, []
            for action in actions:
                entries.append(self._rehearse(checked(action), kept))
                kept = _with_rolls(kept, entries[-1])
            if kept != old.kept:
                self.store.keep_draft(replace(old, kept=kept))
            return entries

    def apply(self, purpose: str = BLOW, *, request: str | None = None) -> Entry:
        """Apply a draft just as it was previewed. If it would now go otherwise, it is previewed again instead."""
        with self.store.writing():
            if done := self._already(request, GM):
                return done
            draft = self._waiting(purpose)
            action = parse_action(draft.entry.action)
            entry = self._rehearse(action, draft.kept, previewed=draft.entry)
            if entry.fingerprint == draft.entry.fingerprint:
                self._finish(draft, entry)
                return self._commit(entry, request)
            self.preview(action, purpose)
        raise Stale("Things have changed since that preview, so it was previewed again with the same dice.")

    def discard(self, purpose: str = BLOW) -> None:
        """Throw a draft away, dice and all. A player's attack goes back to them instead."""
        with self.store.writing():
            if draft := self.store.draft(purpose):
                self._finish(draft, None)

    def _finish(self, draft: Draft, applied: Entry | None) -> None:
        self.store.drop_draft(draft.purpose)

    def take_over(self, purpose: str, new_purpose: str) -> None:
        """Move a draft, dice and all, to another purpose, in place of any that was there."""
        with self.store.writing():
            draft = self._waiting(purpose)
            self.store.drop_draft(purpose)
            self.store.drop_draft(new_purpose)
            self._make_room(new_purpose)
            self.store.keep_draft(replace(draft, purpose=new_purpose))

    def _make_room(self, purpose: str) -> None:
        """Devices come and go without a word, so the one that was used longest ago gives way to a new one."""
        purposes = self.store.purposes()
        devices = [one for one in purposes if one.startswith(DEVICE)]
        if purpose.startswith(DEVICE) and len(devices) >= MAX_DEVICE_DRAFTS:
            self.store.drop_draft(min(devices, key=lambda one: self._waiting(one).entry.time))
        elif len(purposes) >= MAX_DRAFTS:
            raise BadInput(f"{MAX_DRAFTS} drafts are waiting already: apply or discard some.")

    # Draws

    def draw(self, performance: Perform, *, by: str = GM) -> Draft:
        """Start a Hero's Performance, or add to the one that waits, without judging it for good.

        A player may only draw, or type in a real hand, for themselves and once. A real hand they may type again.
        """
        action = checked(performance)
        assert isinstance(action, Perform)
        if by != GM and action != Perform(by, drew=action.drew):
            raise Forbidden("Only the GM can do that.")
        with self.store.writing():
            waiting = self.store.draft(draw_purpose(by))
            if waiting and not waiting.entry.action.get("called"):
                if action.drew is None:
                    return waiting
                if "drew" not in waiting.entry.action:
                    raise Stale("Your hand is drawn already, and only one from a real bag can be corrected.")
            action = self._resumed(action)[0]
            return self.preview(action, draw_purpose(action.name))

    def call(self, call: Call) -> list[Draft]:
        """Call on each of these Heroes to draw, or if one of them cannot, on none. It replaces an unanswered call."""
        call = load(plain(call), Call)
        if not call.names:
            raise BadInput("Choose at least one Hero to call on.", field="names")
        with self.store.writing():
            with within("names"):
                heroes = {one.id: one for one in map(self.character, call.names)}
            drafts = []
            for hero in heroes.values():
                waiting = self.store.draft(draw_purpose(hero.id))
                if waiting and not waiting.entry.action.get("called"):
                    raise BadInput(f"{hero.name} has a hand waiting: judge it or put it away first.", field="names")
                with located(hero.name):
                    drafts.append(self.preview(call.on(hero.id), draw_purpose(hero.id)))
            return drafts

    def _resumed(self, action: Perform) -> tuple[Perform, Draft | None]:
        """A Performance laid over the one that waits for this Hero, if any does."""
        hero = self.character(action.name).id
        waiting = self.store.draft(draw_purpose(hero))
        said = waiting.entry.action if waiting else {}
        if action.no_clash:
            said = {key: value for key, value in said.items() if key != "clash"}
        resumed = parse_action({**said, **plain(action), "name": hero, "called": action.called, "no_clash": False})
        assert isinstance(resumed, Perform)
        return resumed, waiting

    # What an entry does to the drafts that wait

    def _commit(self, entry: Entry, request: str | None) -> Entry:
        before = self.state()
        entry = super()._commit(entry, request)
        self._void_draws(before, entry)
        if before.scene.encounter and not self.state().scene.encounter:
            self._void_blows()
        return entry

    def _void_blows(self) -> None:
        """Dice that were rolled in one encounter must not turn up in the next."""
        for draft in self.drafts():
            if draft.entry.hurts:
                self.store.drop_draft(draft.purpose)

    def _void_draws(self, before: State, entry: Entry) -> None:
        """A waiting draw means nothing once its bag changes or its Hero dies. No player may escape one that way."""
        heroes = [purpose.removeprefix(DRAW) for purpose in self.store.purposes() if purpose.startswith(DRAW)]
        for hero in heroes:
            if _bag(before, hero) != _bag(self.state(), hero):
                if entry.by != GM:
                    raise Forbidden("Your bag cannot change while a Performance waits for the WorldKeeper.")
                self.store.drop_draft(draw_purpose(hero))


def _bag(state: State, character_id: str) -> object:
    one = state.characters.get(character_id)
    return one and (bag_of(state.rules, one.hero), draw_of(state.rules, one.hero), one.dead)


def _with_rolls(kept: tuple[Roll, ...], entry: Entry) -> tuple[Roll, ...]:
    return tuple(dict.fromkeys((*kept, *(roll for roll in entry.rolls if roll.by == "machine"))))


def _dice_passed_on(old: Draft, targets: tuple[str, ...]) -> tuple[tuple[Roll, ...], tuple[str, ...]]:
    """A draft's dice, numbered for these targets, and who then holds each set.

    Everyone keeps their own, even while they are off the blow. Only someone who is named in another's stead
    takes that one's dice, so that mending a wrong name rerolls nothing.
    """
    holders = list(old.holders or old.entry.hurts)
    if not (targets and holders):
        return old.kept, targets or old.holders
    newcomers = [one for one in targets if one not in holders]
    replaced = [one for one in old.entry.hurts if one not in targets]
    for newcomer, leaver in zip(newcomers, replaced, strict=False):
        holders[holders.index(leaver)] = newcomer
    now = tuple(dict.fromkeys((*targets, *holders)))[: 2 * MAX_TARGETS]
    moved = {place: now.index(one) for place, one in enumerate(holders) if one in now}
    rolls = []
    for roll in old.kept:
        name, place = whose_die(roll.name)
        if place in moved:
            rolls.append(replace(roll, name=numbered_die(name, moved[place])))
    return tuple(rolls), now
