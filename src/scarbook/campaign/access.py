"""Who may do what, and the keys that say who someone is. Keys are no part of the log."""

from scarbook.campaign.actions import Action, ChooseScar, Edit, ShareInjury, TakeInjury
from scarbook.campaign.entries import GM
from scarbook.campaign.storage.store import Store
from scarbook.errors import Forbidden

PLAYER_ACTIONS = (Edit, TakeInjury, ChooseScar, ShareInjury)
_OWN_VALUES = {"bag", "draw"}


def permit(viewer: str, action: Action) -> None:
    """A player may enter their own bag and choose their own Injury and scars, naming themselves by id.

    The refusal is the same whatever was asked, so that it says nothing of who else is in the campaign.
    """
    if viewer == GM:
        return
    too_much = (isinstance(action, Edit) and not action.values().keys() <= _OWN_VALUES) or (
        isinstance(action, TakeInjury) and (action.replacing or action.story)
    )
    if not isinstance(action, PLAYER_ACTIONS) or too_much or action.name != viewer:
        raise Forbidden("Only the GM can do that.")


class Keys:
    """One unguessable key for the GM, and one for each character that a player joins as."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def issued(self) -> dict[str, str]:
        """Each viewer's key."""
        with self._store.reading():
            return dict(self._store.db.execute("SELECT viewer, key FROM keys"))

    def key_for(self, viewer: str) -> str:
        """The viewer's key, made now if they have none."""
        from secrets import token_urlsafe

        if viewer not in self.issued():
            with self._store.writing():
                self._store.db.execute("INSERT OR IGNORE INTO keys VALUES (?, ?)", (viewer, token_urlsafe(24)))
        return self.issued()[viewer]

    def revoke(self, viewer: str) -> None:
        with self._store.writing():
            self._store.db.execute("DELETE FROM keys WHERE viewer = ?", (viewer,))

    def viewer_with(self, key: str) -> str | None:
        """Whose key this is, if anyone's."""
        from secrets import compare_digest

        offered = key.encode(errors="replace")
        return next((who for who, own in self.issued().items() if compare_digest(own.encode(), offered)), None)
