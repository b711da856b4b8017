"""The lasting Injuries of Rhuna, as pure functions of frozen values."""

from scarbook.rhuna.bag import Hand, bag_of, check_bag, check_draw, draw, draw_of, injury_token, own_bag, worth
from scarbook.rhuna.clash import Clash, after_clash
from scarbook.rhuna.hardship import endure
from scarbook.rhuna.hero import (
    Hardship,
    Hero,
    Injury,
    at_limit,
    make_injury,
    offered_injuries,
    take_injury,
    words_for,
)
from scarbook.rhuna.need import Need, parse_need
from scarbook.rhuna.performance import ANOTHER, Performance, Performed, flaring, perform
from scarbook.rulesets.tokens import Impact, Token, parse_bag, parse_impact, write_bag

__all__ = [
    "ANOTHER",
    "Clash",
    "Hand",
    "Hardship",
    "Hero",
    "Impact",
    "Injury",
    "Need",
    "Performance",
    "Performed",
    "Token",
    "after_clash",
    "at_limit",
    "bag_of",
    "check_bag",
    "check_draw",
    "draw",
    "draw_of",
    "endure",
    "flaring",
    "injury_token",
    "make_injury",
    "offered_injuries",
    "own_bag",
    "parse_bag",
    "parse_impact",
    "parse_need",
    "perform",
    "take_injury",
    "words_for",
    "worth",
    "write_bag",
]
