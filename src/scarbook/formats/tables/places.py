"""The locations that the words of a table mean, however it writes their sides."""

import re
from collections.abc import Mapping, Sequence

from scarbook.formats.tables.model import Row
from scarbook.names import fold
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import all_spellings_of, locations_named, part_of

_SIDE = r"(l|lt|lft|left|r|rt|rgt|right)"
_SIDE_FIRST = re.compile(rf"\(?{_SIDE}(?:[.)] ?| )(.+)")
_SIDE_LAST = re.compile(rf"(.+?)(?: ?[,(/] ?| ){_SIDE}\.?\)?")
_SHORT_SIDE = re.compile(r"^(lt|lft|rt|rgt)\. ", re.IGNORECASE)
_LONGEST = 200


def place_names(rules: Ruleset) -> set[str]:
    return {name for part in rules.parts for name in all_spellings_of(rules, part)}


def part_or_role(rules: Ruleset, word: str) -> str:
    """The role that a word names, or the part of the location that it names. Left and right share."""
    if any(fold(word) in part.roles for part in rules.parts.values()):
        return fold(word)
    return part_of(rules, locations_named(rules, word)[0])


def spelled(words: str) -> str:
    """A place as the rules would write it.

    >>> [spelled(words) for words in ("R. Arm", "Leg (left)", "Wing, L", "The Head*")]
    ['right arm', 'left leg', 'left wing', 'head']
    """
    words = fold(words[:_LONGEST]).rstrip(".*†‡!").removeprefix("the ")
    if match := _SIDE_FIRST.fullmatch(words):
        side, part = match.groups()
    elif match := _SIDE_LAST.fullmatch(words):
        part, side = match.groups()
    else:
        return words
    return f"{'left' if side[0] == 'l' else 'right'} {part}"


def place_words(rows: Sequence[Row], known: set[str]) -> list[str]:
    """The words with which each row names its place. A label that opens every row is passed over."""
    named = [(row if row.title else Row(0, 0, _SHORT_SIDE.sub(r"\1 ", row.text))).named() for row in rows]
    labels = {spelled(name) for name, _ in named}
    if len(rows) > 1 and len(labels) == 1 and labels.isdisjoint(known) and all(rest for _, rest in named):
        named = [Row(0, 0, _SHORT_SIDE.sub(r"\1 ", rest)).named() for _, rest in named]
    return [_without_aside(name, known) for name, _ in named]


def _without_aside(name: str, known: set[str]) -> str:
    """`Head (-5 to hit)` is the head. `Arm (weapon)` is left to be asked about, since it may mean one side."""
    whole, short = spelled(name), spelled(name.rpartition("(")[0])
    return short if whole not in known and short in known and f"left {short}" not in known else whole


def meaning(word: str, renames: Mapping[str, str]) -> str:
    """What a word is said to mean. If claw means hand, left claw means left hand."""
    side, _, part = word.partition(" ")
    if word not in renames and side in ("left", "right") and part in renames:
        return f"{side} {renames[part]}"
    return renames.get(word, word)
