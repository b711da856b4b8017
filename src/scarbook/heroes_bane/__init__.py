"""The injury sequence of Heroes Bane, as pure functions of frozen values."""

from scarbook.heroes_bane.armor import make_armor, protection_of, repaired
from scarbook.heroes_bane.attack import attack_roll, d20_needed, defense_of, net_attack_bonus, stopped_by
from scarbook.heroes_bane.blow import Blow, Hurt, Outcome, Override
from scarbook.heroes_bane.body import Anatomy, anatomy, locate
from scarbook.heroes_bane.effects import dice_names
from scarbook.heroes_bane.fighter import Cause, Condition, Fighter, OneOff, Piece, Wound
from scarbook.heroes_bane.harm import suffer
from scarbook.heroes_bane.in_force import tables_in_force
from scarbook.heroes_bane.recovery import end_day, heal, play_out, pressing, without
from scarbook.heroes_bane.rounds import end_round
from scarbook.heroes_bane.sequence import strike
from scarbook.heroes_bane.traits import Nature, nature_of

__all__ = [
    "Anatomy",
    "Blow",
    "Cause",
    "Condition",
    "Fighter",
    "Hurt",
    "Nature",
    "OneOff",
    "Outcome",
    "Override",
    "Piece",
    "Wound",
    "anatomy",
    "attack_roll",
    "d20_needed",
    "defense_of",
    "dice_names",
    "end_day",
    "end_round",
    "heal",
    "locate",
    "make_armor",
    "nature_of",
    "net_attack_bonus",
    "play_out",
    "pressing",
    "protection_of",
    "repaired",
    "stopped_by",
    "strike",
    "suffer",
    "tables_in_force",
    "without",
]
