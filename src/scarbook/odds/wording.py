"""The sentences in which answers state what they assume."""

from scarbook.heroes_bane import Blow, Fighter, Piece, protection_of
from scarbook.heroes_bane.body import ROLLED
from scarbook.names import fold, listed
from scarbook.odds.strikes import is_located
from scarbook.rulesets import Ruleset, assemble, differences


def attack_name(blow: Blow) -> str:
    """Such as `piercing +2 with poison`."""
    parts = (part for part in (blow, blow.rider) if part)
    return " with ".join(fold(part.type) + (f" {part.modifier:+}" if part.modifier else "") for part in parts)


def about_blow(rules: Ruleset, target: Fighter, blow: Blow) -> str:
    at = fold(blow.at or "random")
    where = f"at a location rolled on the {target.body} table" if at in ROLLED else f"aimed at the {at}"
    choice = fold(blow.natural_20 or "")
    taken = "taken as severity" if choice == "severity" else f"moved to the {choice}"
    twenty = f"a natural 20 {taken}" if choice else "no natural 20"
    return (
        f"The blow has hit: {attack_name(blow)}, {where if is_located(rules, blow) else 'with no location'}, {twenty}."
    )


def about_target(rules: Ruleset, target: Fighter, name: str) -> str:
    armor = listed([_piece(rules, piece) for piece in target.armor if piece.intact], "and") or "no armor"
    held = listed(list(dict.fromkeys(condition.name for condition in target.conditions)), "and")
    start = f"{name} starts with Vigor {target.vigor}, Morale {target.morale} and {armor}."
    return f"{start} Already in force: {held}." if held else start


def _piece(rules: Ruleset, piece: Piece) -> str:
    wear = "never wears" if piece.durability is None else f"Durability {piece.durability}"
    return f"{piece.name} ({'sealed ' * piece.sealed}{piece.material} {protection_of(rules, piece)}, {wear})"


def about_rules(rules: Ruleset) -> str:
    changed = differences(assemble(rules.base, {}), rules) if rules.house else []
    house = listed(
        [f"{path} {'removed' if new is None else f'= {str(new).lower()}'}" for path, _, new in changed], "and"
    )
    ours = "Scarbook's default rules, in which most amounts are house numbers and not the game's"
    return f"{ours}, with these changes: {house}." if house else f"{ours}."
