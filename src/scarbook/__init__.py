"""Scarbook: the injury engine for Heroes Bane and Rhuna.

>>> from scarbook import Blow, Sheet, TableDice, default_rules, make_character, strike, suffer
>>> rules = default_rules()
>>> guard = make_character(rules, Sheet("Guard", armor=("hauberk",))).fighter
>>> outcome = strike(rules, guard, Blow("blunt", at="torso"), TableDice(given={"d12": 8}))
>>> print(outcome.steps[2])
d12 8 − hauberk 3 = 5, Minor Injury [stated]
>>> suffer(rules, guard, outcome).vigor
9
"""

from scarbook.campaign import GM, Campaign, Draft, Entry, draw_purpose, player_log, player_view, sheet
from scarbook.campaign.actions import *  # noqa: F403
from scarbook.campaign.actions import ACTIONS, Action
from scarbook.campaign.calls import Call
from scarbook.campaign.views.history import history
from scarbook.characters import Character, Sheet, make_character
from scarbook.dice import TableDice, Unanswered, chances
from scarbook.errors import BadInput, Forbidden, ScarbookError, Stale, StorageError
from scarbook.heroes_bane import Blow, Fighter, Outcome, Override, end_day, end_round, strike, suffer
from scarbook.rhuna import Clash, Hero, Performance, perform
from scarbook.rulesets import Armor, Attack, Rider, Ruleset, default_rules, house_rules, read_rules

__all__ = [
    "GM",
    "Action",
    "Armor",
    "Attack",
    "BadInput",
    "Blow",
    "Call",
    "Campaign",
    "Character",
    "Clash",
    "Draft",
    "Entry",
    "Fighter",
    "Forbidden",
    "Hero",
    "Outcome",
    "Override",
    "Performance",
    "Rider",
    "Ruleset",
    "ScarbookError",
    "Sheet",
    "Stale",
    "StorageError",
    "TableDice",
    "Unanswered",
    "chances",
    "default_rules",
    "draw_purpose",
    "end_day",
    "end_round",
    "history",
    "house_rules",
    "make_character",
    "perform",
    "player_log",
    "player_view",
    "read_rules",
    "sheet",
    "strike",
    "suffer",
]
__all__ += [kind.__name__ for kind in ACTIONS.values()]
