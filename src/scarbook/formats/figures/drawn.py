"""Our drawings, and fitting a body to one of them."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
from msgspec.structs import replace

from scarbook.formats.figures.region import Region
from scarbook.heroes_bane import Anatomy
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import likeness_of

_DRAWN_WITH = {"face": "head", "neck": "torso", "back": "torso", "groin": "torso", "hand": "arm", "foot": "leg"}
"""On a body that lacks one of these parts, its shape joins that of the other."""
_CAN_GO = ("wing", "tail")
"""A drawing is still whole without these."""


def drawing_for(rules: Ruleset, body: Anatomy) -> dict[str, Region] | None:
    """The drawing that shows every location of a body: the one that it is named after, or else the closest."""
    likenesses = {
        replace(place, part=likeness_of(rules, place.part)).name: location for location, place in body.places.items()
    }
    choices = sorted(drawings(), key=lambda name: (name != body.name, name not in body.name, len(drawings()[name])))
    for name in choices:
        for locations in ({location: location for location in body.places}, likenesses):
            if len(locations) == len(body.places) and (fitted := _fitted(drawings()[name], locations)):
                return fitted
    return None


def _fitted(drawing: dict[str, Region], locations: dict[str, str]) -> dict[str, Region] | None:
    """`locations` says which of the body's locations takes each place in the drawing."""
    if not locations.keys() <= drawing.keys():
        return None
    fitted = {locations[place]: region for place, region in drawing.items() if place in locations}
    for place, spare in drawing.items():
        side, gap, part = place.rpartition(" ")
        if place in locations or spare.apart or part in _CAN_GO:
            continue
        location = locations.get(f"{side}{gap}{_DRAWN_WITH.get(part)}")
        if location is None:
            return None
        own = fitted[location]
        fitted[location] = replace(own, shape=f"{own.shape} {spare.shape}", lines=f"{own.lines} {spare.lines}".strip())
    return fitted


@cache
def drawings() -> dict[str, dict[str, Region]]:
    """Each drawing by the name of its body."""
    written = tomllib.loads(files("scarbook.formats.figures").joinpath("drawings.toml").read_text(encoding="utf-8"))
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
