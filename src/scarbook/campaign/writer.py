"""The one path by which a campaign is written, and doing each request once."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from os import urandom
from random import Random

from scarbook.campaign.actions import Action
from scarbook.campaign.entries import GM, Entry
from scarbook.campaign.facts import apply_facts
from scarbook.campaign.ledger import Ledger
from scarbook.campaign.narrating import lines_shown
from scarbook.campaign.rehearsal import rehearse
from scarbook.campaign.state import RULES
from scarbook.campaign.storage.store import Store
from scarbook.campaign.work import Work
from scarbook.dice import Roll, TableDice
from scarbook.errors import BadInput, Stale, within
from scarbook.reading import Label, tidy


class Writer(Ledger):
    """The part of a `Campaign` that turns an action into an entry, and saves it."""

    def __init__(self, store: Store, seed: int | None = None) -> None:
        super().__init__(store)
        self._random = None if seed is None else Random(seed)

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

    # The one write path

    def _rehearse(
        self, action: Action, kept: Iterable[Roll], by: str = GM, ask: bool = False, *, previewed: Entry | None = None
    ) -> Entry:
        state = self.state()
        with within(shape=type(action)):
            dice = TableDice(self._random, action.given(), kept, ask)
            # Ids are random so that undoing an Add cannot hand a player's key to someone else.
            work = Work(state, self.archived, dice, lambda: urandom(6).hex())
            if previewed:
                work.previewed = self._lines_that_stand(previewed)
            return rehearse(state, work, action, by)

    def _lines_that_stand(self, preview: Entry) -> dict[tuple[str, str], str]:
        """A preview's lines hold, whatever was heard since, unless the rules or their target have changed."""
        lines: dict[tuple[str, str], str] = {}
        for target_id in preview.hurts:
            if not any(self.store.changed_since(record, preview.id - 1) for record in (RULES, target_id)):
                lines |= lines_shown(preview, target_id)
        return lines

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
        self._save(entry, _request_key(request, entry.by) if request else None)
        return entry

    def _save(self, entry: Entry, request: str | None = None) -> None:
        keys = dict.fromkeys(fact.record for fact in entry.facts)
        records = self.store.plain_records(keys)
        apply_facts(records, entry.facts)
        self.store.write_records(records, keys, entry.id)
        self.store.append(entry, request)


def _request_key(request: str, by: str) -> str:
    return f"{by} {tidy(request, Label, 'request')}"
