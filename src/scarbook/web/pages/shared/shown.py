"""How a form names what it showed, where a revision will not do.

A waiting hand and a player's link change without an entry in the log, and a player is never sent a revision.
"""

from hashlib import blake2b

import msgspec

from scarbook.errors import Stale
from scarbook.web.forms import Form


def fingerprint(shown: object) -> str:
    """What a form sends as `_shown`."""
    return blake2b(msgspec.json.encode(shown), digest_size=8).hexdigest()


def require_shown(form: Form, now: object, problem: str) -> None:
    """Refuse a form that was showing something other than what is there `now`."""
    if form.get("_shown") not in ("", fingerprint(now)):
        raise Stale(problem)
