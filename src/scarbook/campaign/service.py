"""The one service that every interface calls."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from os import urandom
from pathlib import Path
from random import Random
from typing import Any, Self

from msgspec import UNSET
from msgspec.structs import replace

from scarbook.campaign.access import Keys, permit
from scarbook.campaign.actions import Action, Configure, Perform, checked, parse_action
from scarbook.campaign.entries import BLOW, DRAW, GM, Draft, Entry, draw_purpose
from scarbook.campaign.facts import Fact, apply_facts
from scarbook.campaign.ledger import Ledger
from scarbook.campaign.rehearsal import now, plain, rehearse, rules_record
from scarbook.campaign.state import BOTH_GAMES, RULES, SCENE, Game, Scene, State
from scarbook.campaign.storage.store import Store
from scarbook.campaign.wording import worded
from scarbook.campaign.work import Work
from scarbook.dice import Roll, TableDice
from scarbook.errors import BadInput, Forbidden, Stale, StorageError, within
from scarbook.reading import Label, tidy
from scarbook.rhuna import bag_of
from scarbook.rulesets import Ruleset, default_rules
from scarbook.steps import Step

MAX_DRAFTS = 500


class Campaign(Ledger):
    """A campaign file. Any number of threads and processes may have it open.

    >>> from scarbook import Add, Hit, Sheet
    >>> campaign = Campaign.create()
    >>> _ = campaign.do(Add(Sheet("Guard", armor=("hauberk",))))
    >>> _ = campaign.do(Hit("guard", "blunt", at="torso", d12=8))
    >>> campaign.character("Guard").fighter.vigor
    9
    """

    def __init__(self, store: Store, seed: int | None = None) -> None:
        super().__init__(store)
        self.keys = Keys(store)
        self._random = None if seed is None else Random(seed)

    @classmethod
    def create(
        cls,
        path: str | Path | None = None,
        *,
        title: str | None = None,
        games: Sequence[Game] = BOTH_GAMES,
        rules: Ruleset | None = None,
        seed: int | None = None,
    ) -> Self:
        """A new campaign, in memory if there is no `path`. It never overwrites a file."""
        file = None if path is None else Path(path)
        name = tidy(title or (file.stem[:80] if file else "Campaign"), Label, "title")
        played = tuple(sorted(set(tidy(list(games), tuple[Game, ...], "games")))) or BOTH_GAMES
        records = {RULES: plain(rules_record(rules or default_rules())), SCENE: plain(Scene(name, played))}
        if file:
            _reserve(file)
        campaign = cls(Store(file), seed)
        with campaign.store.writing():
            campaign.store.lay_out()
            facts = tuple(Fact(key, (), UNSET, record) for key, record in records.items())
            action = plain(Configure(name, played))
            campaign._save(Entry(1, f"{name} begins", action, now(), 1, 1, facts=facts, standing="reversal"))
        return campaign

    @classmethod
    def open(cls, path: str | Path, *, seed: int | None = None) -> Self:
        """An existing campaign. A file that is newer, damaged or something else is refused untouched."""
        if not Path(path).is_file():
            raise StorageError(f"There is no campaign file at {path}.")
        campaign = cls(Store(Path(path)), seed)
        try:
            campaign.store.admit()
            campaign.state()
        except StorageError:
            campaign.close()
            raise
        return campaign

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    # Doing a thing once

    def writing(self) -> AbstractContextManager[None]:
        """Everything that is done inside is saved whole or not at all, with no other writer in between."""
        return self.store.writing()

    def once(self, request: str | None, deed: Callable[[], str], *, by: str = GM) -> str:
        """Do a deed of any kind, whole, and return what it says. A repeat of the `request` only says that again."""
        with self.writing():
            if not request:
                return deed()
            key = _request_key(request, by)
            said = self._said(key)
            if said is None:
                said = deed()
                self.store.keep_receipt(key, by, said)
            return said

    def fate(self, request: str, *, by: str = GM) -> str | None:
        """What was said of a request whose answer was lost, or `None` if it was not done.

        Either answer is final: a request that is still on its way is refused when it arrives.
        """
        key = _request_key(request, by)
        with self.writing():
            if receipt := self.store.receipt(key):
                return receipt[0]
            if entry := self.store.entry("WHERE request = ?", key):
                return entry.title
            self.store.keep_receipt(key, by, None)
            return None

    def _said(self, key: str) -> str | None:
        receipt = self.store.receipt(key)
        if receipt and receipt[0] is None:
            raise Stale("That request was given up before it arrived, so nothing was done.")
        return receipt[0] if receipt else None

    # Acting

    def do(
        self,
        action: Action,
        *,
        by: str = GM,
        request: str | None = None,
        seen: int | None = None,
        ask: bool = False,
        kept: Sequence[Roll] = (),
    ) -> Entry:
        """Apply an action, whole or not at all.

        A `request` id makes a retry return the first result. With the revision that the sender has `seen`, the
        action is refused if what it would change has changed since. With `ask`, no die is rolled: the first
        that was not given raises `Unanswered`. Pass its rolls back as `kept`, and none is rolled again.
        """
        action = checked(action)
        permit(by, action)
        with self.store.writing():
            if done := self._already(request, by):
                return done
            waiting = None
            if isinstance(action, Perform):
                action, waiting = self._resumed(action)
                kept = (*kept, *(waiting.kept if waiting else ()))
            entry = self._rehearse(action, kept, by, ask)
            if waiting:
                entry = replace(entry, judges=waiting.entry.action)
                self.store.drop_draft(waiting.purpose)
            if seen is not None and any(self.store.changed_since(fact.record, seen) for fact in entry.facts):
                raise Stale("That has changed since you last looked, so nothing was done: look again.")
            return self._commit(entry, request)

    def rehearse(self, action: Action) -> Entry:
        """The entry that an action would make. Nothing is kept, not even its dice."""
        with self.store.reading():
            return self._rehearse(checked(action), ())

    def undo(self, entry: int | None = None, *, request: str | None = None) -> Entry:
        """Take back the last action. Name the `entry` that you saw, and two devices undo it once."""
        return self._reverse("undo", entry, request)

    def redo(self, entry: int | None = None, *, request: str | None = None) -> Entry:
        """Restore the action that was last undone, with the same facts."""
        return self._reverse("redo", entry, request)

    def _reverse(self, verb: str, number: int | None, request: str | None) -> Entry:
        undoing = verb == "undo"
        with self.store.writing():
            if done := self._already(request, GM):
                return done
            target = self.next_undo() if undoing else self.next_redo()
            if number is not None and (target is None or target.id != number):
                raise Stale(f"Entry {number} is not the one to {verb} any more.")
            if target is None:
                raise BadInput(f"There is nothing to {verb}.")
            state = self.state()
            entry = Entry(
                state.revision + 1,
                f"{'Undone' if undoing else 'Redone'}: {target.title}",
                {"action": verb, "entry": target.id},
                now(),
                state.scene.day,
                state.scene.round,
                steps=worded(
                    Step("", kind="change", who=step.who, change=replace(step.change, undone=undoing))
                    for step in target.steps
                    if step.change
                ),
                facts=tuple(fact.reversed() for fact in target.facts[::-1]) if undoing else target.facts,
                reverses=target.id,
                standing="reversal",
            )
            self.store.set_standing(target.id, "undone" if undoing else "live")
            self._commit(entry, request)
            if target.judges:
                self._reverse_judgment(target.judges, target.rolls, undoing)
            return entry

    def _reverse_judgment(self, draw: dict[str, Any], rolls: Sequence[Roll], undoing: bool) -> None:
        """Undoing a judgment gives the Hero the same hand back, so that a slip costs no one their draw."""
        purpose = draw_purpose(draw["name"])
        self.store.drop_draft(purpose)
        if undoing:
            with suppress(BadInput):
                self.preview(parse_action(draw), purpose, kept=rolls)

    # Drafts

    def preview(self, action: Action, purpose: str = BLOW, *, ask: bool = False, kept: Sequence[Roll] = ()) -> Draft:
        """What an action would do. Its dice are kept, so previewing again under this purpose rerolls nothing."""
        action, purpose = checked(action), tidy(purpose, Label, "purpose")
        with self.store.writing():
            old = self.store.draft(purpose)
            if old is None and len(self.store.purposes()) >= MAX_DRAFTS:
                raise BadInput(f"{MAX_DRAFTS} drafts are waiting already: apply or discard some.")
            kept = old.kept + tuple(kept) if old else tuple(kept)
            entry = self._rehearse(action, kept, ask=ask)
            draft = Draft(purpose, entry, _with_rolls(kept, entry))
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
            entry = self._rehearse(action, draft.kept)
            if _as_shown(entry) == _as_shown(draft.entry):
                self.store.drop_draft(purpose)
                return self._commit(entry, request)
            self.preview(action, purpose)
        raise Stale("Things have changed since that preview, so it was previewed again with the same dice.")

    def discard(self, purpose: str = BLOW) -> None:
        """Throw a draft away, dice and all."""
        with self.store.writing():
            self.store.drop_draft(purpose)

    def draw(self, performance: Perform, *, by: str = GM) -> Draft:
        """Start a Hero's Performance, or add to the one that waits, without judging it for good.

        A player may only draw, or type in a real hand, for themselves and once.
        """
        action = checked(performance)
        assert isinstance(action, Perform)
        if by != GM and action != Perform(by, drew=action.drew):
            raise Forbidden("Only the GM can do that.")
        with self.store.writing():
            waiting = self.store.draft(draw_purpose(by))
            if waiting and not waiting.entry.action.get("called"):
                return waiting
            action = self._resumed(action)[0]
            return self.preview(action, draw_purpose(action.name))

    def _resumed(self, action: Perform) -> tuple[Perform, Draft | None]:
        """A Performance laid over the one that waits for this Hero, if any does."""
        hero = self.character(action.name).id
        waiting = self.store.draft(draw_purpose(hero))
        said = waiting.entry.action if waiting else {}
        resumed = parse_action({**said, **plain(action), "name": hero, "called": action.called})
        assert isinstance(resumed, Perform)
        return resumed, waiting

    # The one write path

    def _rehearse(self, action: Action, kept: Iterable[Roll], by: str = GM, ask: bool = False) -> Entry:
        state = self.state()
        dice = TableDice(self._random, action.given(), kept, ask)
        # Ids are random so that undoing an Add cannot hand a player's key to someone else.
        work = Work(state, self.archived, dice, lambda: urandom(6).hex())
        with within(shape=type(action)):
            return rehearse(state, work, action, by)

    def _already(self, request: str | None, by: str) -> Entry | None:
        if not request:
            return None
        key = _request_key(request, by)
        self._said(key)
        return self.store.entry("WHERE request = ?", key)

    def _commit(self, entry: Entry, request: str | None) -> Entry:
        if entry.action["action"] == "perform" and entry.succeeded is None:
            raise BadInput("Say whether the Performance succeeded or failed, or give its need.")
        if entry.standing == "live":
            self.store.drop_undone()
        before = self.state()
        self._save(entry, _request_key(request, entry.by) if request else None)
        self._void_draws(before, entry)
        return entry

    def _save(self, entry: Entry, request: str | None = None) -> None:
        keys = dict.fromkeys(fact.record for fact in entry.facts)
        records = self.store.plain_records(keys)
        apply_facts(records, entry.facts)
        self.store.write_records(records, keys, entry.id)
        self.store.append(entry, request)

    def _void_draws(self, before: State, entry: Entry) -> None:
        """A waiting draw means nothing once its bag changes, and a player must not escape one that way."""
        heroes = [purpose.removeprefix(DRAW) for purpose in self.store.purposes() if purpose.startswith(DRAW)]
        for hero in heroes:
            if _bag(before, hero) != _bag(self.state(), hero):
                if entry.by != GM:
                    raise Forbidden("Your bag cannot change while a Performance waits for the WorldKeeper.")
                self.store.drop_draft(draw_purpose(hero))


def _bag(state: State, character_id: str) -> object:
    one = state.characters.get(character_id)
    return one and (bag_of(state.rules, one.hero), one.hero.draw or state.rules.rhuna.draw)


def _as_shown(entry: Entry) -> list[Step]:
    return [replace(step, change=None) for step in entry.steps]


def _request_key(request: str, by: str) -> str:
    return f"{by} {tidy(request, Label, 'request')}"


def _with_rolls(kept: tuple[Roll, ...], entry: Entry) -> tuple[Roll, ...]:
    return tuple(dict.fromkeys((*kept, *(roll for roll in entry.rolls if roll.by == "machine"))))


def _reserve(file: Path) -> None:
    """An empty file is what an interrupted start leaves, and holds nothing to lose."""
    try:
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(0o600)
        if file.is_dir() or file.stat().st_size:
            raise StorageError(f"{file} already exists, and a new campaign never overwrites a file.")
    except OSError as error:
        raise StorageError(f"Cannot make {file}: {error.strerror}.") from None
