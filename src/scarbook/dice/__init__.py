"""The questions that a rule can ask, and who answers them. Knows no game."""

from scarbook.dice.die import D6, Die, parse_die, plain_die
from scarbook.dice.enumerator import chances, estimated_ways, every_way
from scarbook.dice.questions import Dice, Roll, TableDice, Unanswered
from scarbook.dice.ranges import coverage, parse_range, parse_rolls, runs

__all__ = [
    "D6",
    "Dice",
    "Die",
    "Roll",
    "TableDice",
    "Unanswered",
    "chances",
    "coverage",
    "estimated_ways",
    "every_way",
    "parse_die",
    "parse_range",
    "parse_rolls",
    "plain_die",
    "runs",
]
