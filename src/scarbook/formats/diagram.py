"""A body as a drawing, with its wounds and armor by location. Screens and printed sheets share it."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from html import escape
from importlib.resources import files
from math import ceil, hypot
from typing import Any

import msgspec
from msgspec import Struct

from scarbook.campaign import SheetView
from scarbook.heroes_bane import Piece, anatomy, protection_of
from scarbook.heroes_bane.armor import layered, pieces_over
from scarbook.names import listed
from scarbook.rulesets import Ruleset

WORST_GRADE = 5
_WIDTH, _HEIGHT = 340, 400
_INK = "#271d17"
_FILLS = ("#fff", "#f6ecc0", "#f5d29a", "#efa87c", "#e07a72", "#b5688d")
_SHIELD = "M0,-11 L10,-8 L10,1 C10,6 5,10 0,12 C-5,10 -10,6 -10,1 L-10,-8 Z"
_SCAR = "M-7,7 L7,-7 M-7,1 L-1,7 M-3,-3 L3,3 M1,-7 L7,-1"


class Region(Struct, frozen=True):
    """One location as it is drawn: its outline, its details, where its marks go and where its name goes."""

    shape: str
    spot: tuple[int, int]
    label: tuple[int, int]
    lines: str = ""
    inside: bool = False


class Marks(Struct, frozen=True):
    """What is drawn on one location. `wounds` is a caption, and `summary` says it all in words."""

    wounds: str
    grade: int
    protection: int | None
    summary: str


def grade(rules: Ruleset, band: str) -> int:
    """How bad a band is, from 0 for no wound to `WORST_GRADE`, however many bands the rules have.

    >>> from scarbook.rulesets import default_rules
    >>> [grade(default_rules(), band) for band in ("absorbed", "light", "serious", "catastrophic")]
    [0, 1, 3, 5]
    """
    if band not in rules.bands:
        return 1
    wounding = [name for name in dict.fromkeys(rules.band_of) if rules.bands[name].wounds]
    return ceil(WORST_GRADE * (wounding.index(band) + 1) / len(wounding)) if band in wounding else 0


@lru_cache(maxsize=64)
def figure(rules: Ruleset, body: str) -> dict[str, Region]:
    """Each location of a body, in the order of drawing. A body that we have no picture of gets a plain layout."""
    parts = anatomy(rules, body).parts
    drawn = _figures().get(body, {})
    return drawn if drawn.keys() == parts.keys() else _plain(parts)


def diagram(rules: Ruleset, sheet: SheetView, attributes: Callable[[str], Mapping[str, str]] | None = None) -> str:
    """A character's body as an SVG element. It is colored for paper, and has classes for a screen's own colors.

    With `attributes`, each location's group gets those that are returned for it, and can be made a control.
    """
    regions = figure(rules, sheet.body)
    tiled = all(region.inside for region in regions.values())
    height = max(region.label[1] for region in regions.values()) + 32 if tiled else _HEIGHT
    armor = msgspec.convert(sheet.armor, list[Piece], from_attributes=True)
    summaries, groups = [], []
    for location, region in regions.items():
        marks = _marks(rules, sheet, armor, location)
        armored = marks.protection is not None
        if marks.wounds or armored:
            summaries.append(marks.summary)
        own = {"class": f"place grade-{marks.grade}{' armored' * armored}{' inside' * region.inside}"}
        own |= attributes(location) if attributes else {}
        drawing = _drawn(region, location, marks)
        groups.append(f"<g{_attributes(own)}><title>{escape(marks.summary)}</title>{drawing}</g>")
    about = f"{sheet.name}'s body" if attributes else ". ".join([f"{sheet.name}'s body", *summaries])
    root = {
        "xmlns": "http://www.w3.org/2000/svg",
        "class": "body",
        "viewBox": f"{-_WIDTH // 2} 0 {_WIDTH} {height}",
        "role": "group" if attributes else "img",
        "aria-label": about,
        "fill": _INK,
        "font-family": "sans-serif",
        "font-size": "13",
        "text-anchor": "middle",
        "stroke-linejoin": "round",
        "stroke-linecap": "round",
    }
    return f"<svg{_attributes(root)}>{''.join(groups)}</svg>"


def _marks(rules: Ruleset, sheet: SheetView, armor: Sequence[Piece], location: str) -> Marks:
    bands = [wound.band for wound in sheet.wounds if wound.location == location]
    caption, level, protection, facts = "", 0, None, []
    if bands:
        worst = max(bands, key=lambda band: grade(rules, band))
        level = grade(rules, worst)
        caption = f"{worst.capitalize()} ×{len(bands)}" if len(bands) > 1 else worst.capitalize()
        facts.append(f"{len(bands)} wounds, the worst {worst}" if len(bands) > 1 else f"1 wound, {worst}")
    if layers := [(armor[at].name, protection_of(rules, armor[at])) for at in pieces_over(armor, location)]:
        protection = layered(rules, [own for _, own in layers])
        each = listed([f"{name} {own}" for name, own in layers], "and")
        facts.append(f"{each}, together {protection}" if len(layers) > 1 else each)
    return Marks(caption, level, protection, "; ".join([location.capitalize(), *facts]))


def _attributes(values: Mapping[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in values.items())


@lru_cache(maxsize=2048)
def _drawn(region: Region, location: str, marks: Marks) -> str:
    return "".join(_elements(region, location, marks))


def _elements(region: Region, location: str, marks: Marks) -> Iterator[str]:
    wounds, protection = marks.wounds, marks.protection
    (x, y), (label_x, label_y) = region.spot, region.label
    fill = "#dde5ea" if protection is not None and not marks.grade else _FILLS[marks.grade]
    # The name is part of the target, which makes even a hand as large as a thumb.
    yield f'<rect class="reach" x="{label_x - 34}" y="{label_y - 23}" width="68" height="46" fill-opacity="0"/>'
    yield f'<path class="flesh" d="{region.shape}" fill="{fill}" stroke="{_INK}"/>'
    if region.lines:
        yield f'<path class="lines" d="{region.lines}" fill="none" stroke="{_INK}" stroke-opacity=".45"/>'
    if (distance := hypot(label_x - x, label_y - y)) > 50:
        # From the edge of the name to the edge of the marks.
        across, down = (x - label_x) / distance, (y - label_y) / distance
        clear = min((3.6 * max(len(location), len(wounds)) + 4) / (abs(across) or 0.01), 17 / (abs(down) or 0.01))
        ends = (label_x + across * clear, label_y + down * clear, x - across * 8, y - down * 8)
        line = "M{:.0f},{:.0f} L{:.0f},{:.0f}".format(*ends)
        yield f'<path class="leader" d="{line}" stroke="{_INK}" stroke-dasharray="1 3"/>'
    if wounds:
        yield f'<path class="scar" transform="translate({x} {y})" d="{_SCAR}" stroke="{_INK}" stroke-width="2"/>'
    if protection is not None:
        # Over a wound the shield steps aside, to leave the stitches in sight.
        shield_x, shield_y = (x + (18 if x > 0 else -18), y - 6 * (not region.inside)) if wounds else (x, y)
        yield f'<g class="shield" transform="translate({shield_x} {shield_y})"><path d="{_SHIELD}" fill="#355a78"/>'
        yield f'<text y="4" fill="#fff" font-weight="bold">{protection}</text></g>'
    name_y = label_y + (-2 if wounds else 4)
    yield f'<text class="name" x="{label_x}" y="{name_y}">{escape(location.capitalize())}</text>'
    if wounds:
        yield f'<text class="hurt" x="{label_x}" y="{label_y + 12}" font-size="11" font-weight="bold">'
        yield f"{escape(wounds)}</text>"


@cache
def _figures() -> dict[str, dict[str, Region]]:
    written = tomllib.loads(files("scarbook.formats").joinpath("figures.toml").read_text(encoding="utf-8"))
    figures = {}
    for body, own in written.items():
        model = written.get(own.pop("like", None), {})
        places = {name: model.get(name, {}) | own.get(name, {}) for name in model | own}
        regions = {}
        for name, place in places.items():
            regions[name] = region = _region(place)
            if (left := name.replace("right ", "left ")) not in places:
                (x, y), (label_x, label_y) = region.spot, region.label
                regions[left] = Region(_mirrored(region.shape), (-x, y), (-label_x, label_y), _mirrored(region.lines))
        figures[body] = regions
    return figures


def _region(place: dict[str, Any]) -> Region:
    shape = place.get("shape") or f"{place['half']} {_mirrored(place['half'])}"
    return msgspec.convert(place | {"shape": shape}, Region)


def _mirrored(path: str) -> str:
    return re.sub(r"(-?\d+),", lambda match: f"{-int(match[1])},", path)


def _plain(parts: Mapping[str, str]) -> dict[str, Region]:
    """A tile for each location. As in the pictures the creature faces us, so its right is on our left."""
    paired = [
        place for part in dict.fromkeys(parts.values()) for place in (f"right {part}", f"left {part}") if place in parts
    ]
    single = [place for place in parts if place not in paired]
    columns = [[place for place in paired if place.startswith(side)] for side in ("right ", "left ")]
    columns = [columns[0], single, columns[1]] if paired else [single[start::3] for start in range(3)]
    step = max(62, min(90, _HEIGHT // max(map(len, columns))))
    regions = {}
    for x, column in zip((-113, 0, 113), columns, strict=True):
        for row, place in enumerate(column):
            top, bottom = row * step + 2, (row + 1) * step - 2
            middle = (top + bottom) // 2
            shape = f"M{x - 54},{top} L{x + 54},{top} L{x + 54},{bottom} L{x - 54},{bottom} Z"
            regions[place] = Region(shape, (x, middle - 15), (x, middle + 13), inside=True)
    return regions
