"""What the house numbers promise about the game, and how each promise is measured.

To add one, write a `Promise` beside those of its kind.
"""

from scarbook.odds.promises import about_blows, about_fights, about_foes
from scarbook.odds.promises.promise import Finding, Promise

PROMISES: dict[str, Promise] = {
    promise.name: promise for kind in (about_fights, about_blows, about_foes) for promise in kind.PROMISES
}

__all__ = ["PROMISES", "Finding", "Promise"]
