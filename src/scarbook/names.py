"""Finding a thing by the name that someone typed."""

import unicodedata
from collections.abc import Iterable, Sequence

from scarbook.errors import BadInput

_LISTED = 16
_OFFERED = 200
_LONGEST = 300
_PLAIN = str.maketrans({"-": " ", "_": " ", "’": "'"})


def fold(name: str) -> str:
    """The spelling under which names are compared.

    >>> fold(" Left_ARM ")
    'left arm'
    """
    # Sorting a long run of accents takes minutes, and nothing so long is a name.
    composed = unicodedata.normalize("NFKC", name) if len(name) <= _LONGEST else name
    return " ".join(composed.casefold().translate(_PLAIN).split())


def listed(words: Sequence[str], last: str = "or") -> str:
    """Words as a phrase, cut short when there are too many to read.

    >>> listed(["face", "head", "neck"])
    'face, head or neck'
    """
    if len(words) > _LISTED:
        return f"{', '.join(words[:_LISTED])} {last} {len(words) - _LISTED} more"
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "day"), counted(3, "day")
    ('1 day', '3 days')
    """
    return f"{number} {noun}{'' if number == 1 else 's'}"


def quoted(text: object) -> str:
    """Someone's text as it appears in a message: in quotes, on one line and not too long."""
    try:
        shown = str(text)
    except (ValueError, RecursionError):
        return "something so large"
    return repr(shown if len(shown) <= 60 else f"{shown[:57]}...")


def near_spellings(typed: str, names: Iterable[str], *, alike: float = 0.65) -> list[str]:
    """The few names that `typed` could be a slip for, likeliest first. At an `alike` of 1 they must be the same."""
    from difflib import get_close_matches

    known = {fold(name): name for name in names}
    return [known[key] for key in get_close_matches(fold(typed)[:80], known, cutoff=alike)]


def pick(typed: str, names: Iterable[str], what: str, *, abbreviated: bool = False) -> str:
    """The name that `typed` means. An exact name always wins; a guess is never made.

    >>> pick("dan", ["Daniel", "Dan"], "character", abbreviated=True)
    'Dan'
    """
    if isinstance(names, dict | list | tuple) and typed in names:
        return typed
    known = {fold(name): name for name in names}
    wanted = fold(typed)
    if wanted in known:
        return known[wanted]
    starting = [name for key, name in known.items() if wanted and key.startswith(wanted)]
    # "Bandit 1" is a whole label, never short for "Bandit 12".
    if abbreviated and starting and not wanted[-1].isdigit():
        if len(starting) == 1:
            return starting[0]
        raise BadInput(f"{quoted(typed)} could be {listed(starting)}: say which.", candidates=starting)

    close = starting or near_spellings(typed, known.values())
    missing = f"There is no {what} {quoted(typed)}"
    if close:
        raise BadInput(f"{missing}: did you mean {listed(close)}?", candidates=close)
    every = list(known.values())
    raise BadInput(f"{missing}: choose {listed(every)}." if every else f"{missing}.", candidates=every[:_OFFERED])
