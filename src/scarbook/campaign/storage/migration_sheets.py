"""What format 2 keeps on a sheet, and format 1 did not: who is the GM's, and how the archived left.

Each is added to the log as a fact of the entry that made it so, and undo and redo then carry it like any other.
Like the rest of the migration, this works on plain data and spells out what it needs.
"""

import re
from contextlib import suppress
from copy import deepcopy
from typing import Any

Plain = dict[str, Any]

_FOLLOWED = ("side", "player", "hero", "status", "npc", "left")
_SHIPPED_PARTY = ["heroes", "party", "players", "pcs", "allies"]
_OTHER_SIDE = {"before": "after", "after": "before"}


class Sheets:
    """Give it every entry in order, and then each record. A log that is being salvaged may have gaps."""

    def __init__(self) -> None:
        self._people: dict[str, Plain] = {}
        """The followed values of each character, as the log has left them so far."""
        self._parties: dict[str, Any] = {}
        """The party's sides in the base rules and in the house rules."""
        self._added: dict[int, list[Plain]] = {}

    def entry(self, entry: Plain) -> None:
        facts, party = entry.get("facts", []), self._party()
        added = self._added.get(entry["reverses"], []) if "reverses" in entry else []
        if added and entry["action"]["action"] == "undo":
            facts = [*map(_reversed, added[::-1]), *facts]
        else:
            facts = [*facts, *added]
        for fact in facts:
            self._follow(fact)
        if "reverses" not in entry:
            touched = self._people if self._party() != party else dict.fromkeys(fact["record"] for fact in facts)
            if added := [*self._foes(list(touched)), *self._leavings(entry)]:
                self._added[entry.get("id", 0)] = added
            for fact in added:
                self._follow(fact)
            facts += added
        if facts:
            entry["facts"] = facts

    def record(self, key: str, record: Plain) -> Plain:
        if key == "rules":
            for half in record.values():
                _close_up_bag(half)
        if key in ("rules", "scene"):
            return record
        left = self._people.get(key, {}).get("left") if record.get("status") == "archived" else None
        return record | ({"npc": True} if self._was_foe(record) else {}) | ({"left": left} if left else {})

    def _party(self) -> list[str]:
        house = self._parties.get("house")
        return list(self._parties.get("base") or _SHIPPED_PARTY if house is None else house)

    def _was_foe(self, one: Plain) -> bool:
        """Format 1 took anyone for a foe who had no player, bag or Injury, and was on no side of the party's."""
        hero = one.get("hero", {})
        return not (one.get("player") or hero.get("bag") or hero.get("injuries") or one.get("side") in self._party())

    def _foes(self, keys: list[str]) -> list[Plain]:
        return [
            {"record": key, "path": ["npc"], "before" if "npc" in one else "after": True}
            for key in keys
            if (one := self._people.get(key)) and self._was_foe(one) != ("npc" in one)
        ]

    def _leavings(self, entry: Plain) -> list[Plain]:
        facts = []
        ended = [fact.get("before") for fact in entry.get("facts", ()) if fact["path"] == ["encounter"]]
        where = {"encounter": ended[0]["name"]} if ended and ended[0] else {}
        for fact in entry.get("facts", ()):
            if fact["path"] == ["status"] and fact.get("after") == "archived":
                left = {"status": fact.get("before", "in the fight"), "day": entry["day"], **where}
                facts.append({"record": fact["record"], "path": ["left"], "after": left})
            elif fact["path"] == ["status"] and (was := self._people.get(fact["record"], {}).get("left")):
                facts.append({"record": fact["record"], "path": ["left"], "before": was})
        return facts

    def _follow(self, fact: Plain) -> None:
        key, path = fact["record"], fact["path"]
        if key == "rules":
            self._follow_rules(fact)
        elif key == "scene":
            return
        elif path and path[0] in _FOLLOWED:
            with suppress(KeyError):
                _apply(self._people[key], fact)
        elif not path and "after" in fact:
            self._people[key] = {name: deepcopy(value) for name, value in fact["after"].items() if name in _FOLLOWED}
        elif not path:
            self._people.pop(key, None)

    def _follow_rules(self, fact: Plain) -> None:
        """A fact about the rules holds both their halves, or the whole of one."""
        before, after = (
            {fact["path"][0]: fact.get(side, {})} if fact["path"] else fact.get(side, {})
            for side in ("before", "after")
        )
        for half in (*before.values(), *after.values()):
            _close_up_bag(half)
        self._parties |= {name: half.get("settings", {}).get("party") for name, half in after.items()}


def _reversed(fact: Plain) -> Plain:
    return {_OTHER_SIDE.get(key, key): value for key, value in fact.items()}


def _apply(holder: Plain, fact: Plain) -> None:
    *parents, last = fact["path"]
    for key in parents:
        holder = holder[key]
    if (at := fact.get("at")) is not None:
        holder[last][at : at + len(fact["before"])] = fact["after"]
    elif "after" in fact:
        holder[last] = deepcopy(fact["after"])
    else:
        del holder[last]


def _close_up_bag(rules: Plain) -> None:
    """Format 1 read `1C 2I` in a sample bag as the one token `1C2I`."""
    if bag := rules.get("rhuna", {}).get("bag"):
        rules["rhuna"]["bag"] = re.sub(r"(\d\s*[ci])[^\S\n]+(?=\d+\s*[ci])", r"\1", bag, flags=re.IGNORECASE)
