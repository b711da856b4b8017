"""Who dealt each blow in a log of format 1, which kept only the name as it was typed."""

from typing import Any

from scarbook.names import fold

Plain = dict[str, Any]


class Attackers:
    """Give it every entry in order."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        """What each character is called at this point in the log."""
        self._archived: set[str] = set()

    def entry(self, entry: Plain) -> Plain:
        action = entry.get("action", {})
        if action.get("action") == "hit" and action.get("by") and (attacker := self._meant_by(action["by"])):
            entry["attacker"] = attacker
        for fact in entry.get("facts", ()):
            self._follow(fact["record"], fact["path"], fact.get("after"))
        return entry

    def _follow(self, record: str, path: list[str], after: Any) -> None:
        if not path and not after:
            self._names.pop(record, None)
        elif not path and "name" in after:
            self._names[record] = after["name"]
        elif path == ["name"]:
            self._names[record] = after
        elif path == ["status"] and after == "archived":
            self._archived.add(record)
        elif path == ["status"]:
            self._archived.discard(record)

    def _meant_by(self, typed: str) -> str | None:
        """An id, a whole name or the start of one, among those who were in play."""
        if typed in self._names:
            return typed
        wanted = fold(typed)
        names = {one: fold(name) for one, name in self._names.items() if one not in self._archived}
        starting = [one for one, name in names.items() if name.startswith(wanted)]
        return min(starting, key=lambda one: len(names[one]), default=None)
