"""A figure for a body that fits no drawing: a column of head and trunk, with the rest growing from its sides.

As in the drawings, the creature faces us, so its right is on our left.
"""

import re
from math import hypot

from msgspec import Struct

from scarbook.formats.figures.region import HEIGHT, WIDTH, Region
from scarbook.heroes_bane import Anatomy
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import likeness_of

_TOP_DOWN = ("head", "face", "neck", "wing", "arm", "hand", "torso", "back", "groin", "limb", "leg", "foot", "tail")
"""The kinds of thing that can be drawn, from the top of a creature down."""
_TRUNK = ("torso", "back", "groin")
_HALF_WIDTHS = {"head": 34, "face": 30, "neck": 22, "torso": 50, "back": 46, "groin": 38}
_GROWS_ON = {"head": "neck", "hand": "arm", "foot": "leg"}

_SEGMENT, _ROW, _PAIRED_ROW = 58, 76, 112
"""The least heights of a part of the column, of a branch, and of a branch that is two locations."""
_TAIL_LENGTH = 100
_TAIL = "M-13,0 L13,0 C8,30 8,54 38,58 C20,74 -14,60 -13,0 Z"
_REACH = 116
"""How far across a branch's stalk goes."""

# What a branch ends in. Each is drawn about the end of a stalk that points to our right.
_HEAD = "M-4,-8 L-10,-24 L6,-14 C20,-18 30,-8 46,-5 C50,0 46,4 26,4 L42,11 C24,20 6,18 -4,8 Z"
_HAND = "M0,-7 L10,-18 L15,-15 L12,-8 L32,-10 L32,-5 L20,-2 L35,1 L33,6 L20,5 L29,12 L25,15 C12,12 6,12 0,7 Z"
_FOOT = "M0,-8 C14,-10 30,-2 38,12 L26,8 L22,15 L14,9 L6,14 L0,8 Z"
_WING = "M0,-6 L6,-20 C24,-22 42,-14 52,2 C42,-2 36,2 34,14 C26,6 18,8 12,18 C8,12 4,8 0,6 Z"
_TIP = "M0,-6 C14,-6 30,-8 34,-22 C42,-4 22,8 0,6 Z"
_EYES = "M-22,-12 L-12,-8 M22,-12 L12,-8"
_ENDS = {"head": _HEAD, "face": _HEAD, "arm": _HAND, "hand": _HAND, "leg": _FOOT, "foot": _FOOT, "wing": _WING}
_DETAILS = {_HEAD: "M14,-7 L22,-5", _WING: "M7,-17 L33,10 M7,-17 L12,14"}


class _Branch(Struct, frozen=True):
    """What grows from one side. Its stalk and its end are one location, or two such as an arm and its hand."""

    stalk: str
    end: str

    @property
    def height(self) -> int:
        return _ROW if self.stalk == self.end else _PAIRED_ROW


def laid_out(rules: Ruleset, body: Anatomy) -> dict[str, Region]:
    """A region for each location, in the order of drawing."""
    kinds = {location: _kind(rules, part) for location, part in body.parts.items()}
    order = sorted(kinds, key=lambda location: (_TOP_DOWN.index(kinds[location]), body.places[location].number))
    column = [one for one in order if kinds[one] in _HALF_WIDTHS and one == body.parts[one]] or order[:1]
    tail = [one for one in order if kinds[one] == "tail" and one == body.parts[one] and one not in column][:1]
    sides = _by_side(body, _branches(body, kinds, [one for one in order if one not in column + tail]))
    below = _TAIL_LENGTH * len(tail)
    height = max(HEIGHT, _SEGMENT * len(column) + below, *(sum(one.height for one in side) for side in sides.values()))
    middle, trunk = _column(column, kinds, height - below)
    regions = {one: _hanging(trunk[1]) for one in tail}
    for sign, branches in sides.items():
        spare = (height - sum(one.height for one in branches)) // max(1, len(branches))
        top = 0
        for branch in branches:
            y = top + (branch.height + spare) // 2
            root = trunk[0] + (trunk[1] - trunk[0]) * y // height
            regions |= _grown(branch, kinds[branch.end], sign, root, y)
            top += branch.height + spare
    return regions | middle


def _kind(rules: Ruleset, part: str) -> str:
    """What a part is drawn as: what it is like, or failing that what its roles suggest."""
    if (likeness := likeness_of(rules, part)) in _TOP_DOWN:
        return likeness
    roles = rules.parts[part].roles
    if "trunk" in roles:
        return "torso"
    return "head" if "vital" in roles else "limb" if "limb" in roles or rules.parts[part].plural else "torso"


def _branches(body: Anatomy, kinds: dict[str, str], locations: list[str]) -> list[_Branch]:
    ends: dict[str, str] = {}
    for end in locations:
        stalks = (
            one
            for one in locations
            if kinds[one] == _GROWS_ON.get(kinds[end]) and body.places[one].lines_up_with(body.places[end])
        )
        if stalk := next((one for one in stalks if one not in ends), None):
            ends[stalk] = end
    return [_Branch(one, ends.get(one, one)) for one in locations if one not in ends.values()]


def _by_side(body: Anatomy, branches: list[_Branch]) -> dict[int, list[_Branch]]:
    """The branches on our left (−1) and on our right (1). One that has no side goes where there are fewer."""
    sides: dict[int, list[_Branch]] = {-1: [], 1: []}
    for branch in branches:
        emptier = min(sides, key=lambda sign: len(sides[sign]))
        sides[{"right": -1, "left": 1}.get(body.places[branch.stalk].side, emptier)].append(branch)
    return sides


def _column(column: list[str], kinds: dict[str, str], height: int) -> tuple[dict[str, Region], tuple[int, int]]:
    """The parts down the middle, and the stretch of them from which branches grow."""
    trunk = [one for one in column if kinds[one] in _TRUNK] or column
    above = _SEGMENT * (len(column) - len(trunk))
    each = max(_SEGMENT, min(height - above, height * 3 // 5) // len(trunk))
    top = (height - above - each * len(trunk)) // 2
    stretch = (top + above + 8, top + above + each * len(trunk) - 8)
    regions = {}
    for location in column:
        tall = each if location in trunk else _SEGMENT
        half, y = _HALF_WIDTHS.get(kinds[location], 46), top + tall // 2
        first, last, wide = top + 1, top + tall - 1, half * 4 // 5
        shape = (
            f"M0,{first} C{wide},{first} {half},{first + tall // 5} {half},{y} "
            f"C{half},{last - tall // 5} {wide},{last} 0,{last} C{-wide},{last} {-half},{last - tall // 5} {-half},{y} "
            f"C{-half},{first + tall // 5} {-wide},{first} 0,{first} Z"
        )
        eyes = _moved(_EYES, 1, 0, y) if kinds[location] == "head" else ""
        regions[location] = Region(shape, (0, y - 14), (0, y + 12), eyes, inside=True)
        top += tall
    return regions, stretch


def _hanging(top: int) -> Region:
    """A single tail, which hangs from the foot of the column."""
    return Region(_moved(_TAIL, 1, 0, top), (0, top + 28), (0, top + _TAIL_LENGTH - 14))


def _grown(branch: _Branch, kind: str, sign: int, root: int, y: int) -> dict[str, Region]:
    """A branch that leaves the trunk at `root` and ends level with `y`."""
    one_piece = branch.stalk == branch.end
    tip = y - 16 if one_piece else y
    end = _ENDS.get(kind, _TIP)
    stalk = _stalk(sign, root, tip)
    outline, details = (_moved(path, sign, _REACH, tip) for path in (end, _DETAILS.get(end, "")))
    # A long name is drawn in, to stay on the canvas.
    across = max(90, min(_REACH + 10, WIDTH // 2 - 7 * max(len(branch.stalk), len(branch.end)) // 2))
    spot, label = (sign * (_REACH - 14), tip), (sign * across, tip + 30)
    if one_piece:
        return {branch.stalk: Region(f"{stalk} {outline}", spot, label, details)}
    return {
        branch.stalk: Region(stalk, spot, label),
        branch.end: Region(outline, (sign * (_REACH + 22), tip), (label[0], tip - 32), details),
    }


def _stalk(sign: int, root: int, tip: int) -> str:
    """The outline of a tapering curve. The farther up or down it goes, the closer it keeps to the middle."""
    bend = max(30, 76 - abs(tip - root) // 3)
    upper, lower = [], []
    for step in range(17):
        # A point on a quadratic Bézier curve, and the direction there.
        done, left = step / 16, 1 - step / 16
        x = left**2 * 16 + 2 * left * done * bend + done**2 * _REACH
        y = left**2 * root + (1 - left**2) * tip
        across, down = left * (bend - 16) + done * (_REACH - bend), left * (tip - root)
        half = (11 - 5 * done) / hypot(across, down)
        upper.append(f"{sign * (x + down * half):.1f},{y - across * half:.1f}")
        lower.append(f"{sign * (x - down * half):.1f},{y + across * half:.1f}")
    return f"M{' L'.join(upper + lower[::-1])} Z"


def _moved(path: str, sign: int, x: int, y: int) -> str:
    return re.sub(r"(-?\d+),(-?\d+)", lambda at: f"{sign * (x + int(at[1]))},{y + int(at[2])}", path)
