"""How a campaign stands, kept between reads so that only what changed is decoded again."""

from typing import Any

import msgspec

from scarbook.campaign.play.heard import Heard
from scarbook.campaign.play.prepared import SavedEncounter
from scarbook.campaign.state import HEARD, PREPARED, RULES, SCENE, Scene, State
from scarbook.campaign.storage.store import Store
from scarbook.characters import Character
from scarbook.rulesets import Ruleset, assemble


def decoded_record(
    key: str, data: str | bytes
) -> Ruleset | Scene | dict[str, Heard] | dict[str, SavedEncounter] | Character:
    """Anything that is wrong with it is a `ValueError`."""
    if key == RULES:
        record = msgspec.json.decode(data, type=dict[str, dict[str, object]])
        return assemble(record.get("base", {}), record.get("house", {}))
    if key == SCENE:
        return msgspec.json.decode(data, type=Scene)
    if key == HEARD:
        return msgspec.json.decode(data, type=dict[str, Heard])
    if key == PREPARED:
        return msgspec.json.decode(data, type=dict[str, SavedEncounter])
    return msgspec.json.decode(data, type=Character)


class Known:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._state: State | None = None
        self._surprises = 0
        self._records: dict[str, tuple[str, Any]] = {}
        """Each record in play, as it is stored and as a value."""

    def state(self) -> State:
        """Call it inside a transaction."""
        store, revision = self._store, self._store.revision()
        # After a surprise even the same revision may be another history, so every record is compared.
        old = self._state if self._surprises == store.surprises else None
        if old and old.revision == revision:
            return old
        since = old.revision if old and old.revision < revision else 0
        records = dict(self._records) if since else {}
        for key, data in store.records_since(since):
            if data is None:
                records.pop(key, None)
            else:
                records[key] = self._record(key, data)
        if RULES not in records or SCENE not in records:
            raise store.damaged()
        people = [(key, value) for key, (_, value) in records.items() if isinstance(value, Character)]
        people.sort(key=lambda item: item[1].joined)
        heard = records[HEARD][1] if HEARD in records else {}
        prepared = records[PREPARED][1] if PREPARED in records else {}
        self._state = State(revision, records[RULES][1], records[SCENE][1], dict(people), heard, prepared)
        self._records, self._surprises = records, store.surprises
        return self._state

    def _record(self, key: str, data: str) -> tuple[str, Any]:
        known = self._records.get(key)
        if known and known[0] == data:
            return known
        try:
            return data, decoded_record(key, data)
        except (ValueError, TypeError) as error:
            raise self._store.damaged() from error
