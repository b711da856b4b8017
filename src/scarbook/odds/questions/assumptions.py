"""The sentences in which answers state what they assume."""

from functools import lru_cache

from scarbook.characters import attack_words
from scarbook.fields import in_words
from scarbook.heroes_bane import Blow, Fighter, Piece, nature_of
from scarbook.names import counted, fold, listed
from scarbook.odds.engine.outcomes import is_located
from scarbook.rulesets import Attack, Ruleset
from scarbook.rulesets.files import written
from scarbook.rulesets.house import values_changed_by
from scarbook.rulesets.places import ROLLED
from scarbook.rulesets.schema import Tables

_FOES_LISTED = 3


def attack_name(blow: Blow) -> str:
    return attack_words(Attack(fold(blow.type), modifier=blow.modifier, rider=blow.rider, pierces=blow.pierces))


def about_blow(rules: Ruleset, target: Fighter, blow: Blow) -> str:
    at = fold(blow.at or "random")
    where = f"at a location rolled on the {target.body} table" if at in ROLLED else f"aimed at the {at}"
    choice = fold(blow.natural_20 or "")
    taken = "taken as severity" if choice == "severity" else f"moved to the {choice}"
    twenty = f"a natural 20 {taken}" if choice else "no natural 20"
    return (
        f"The blow has hit: {attack_name(blow)}, {where if is_located(rules, blow) else 'with no location'}, {twenty}."
    )


def has_morale(rules: Ruleset, target: Fighter) -> bool:
    """The fearless lose none, so a report leaves it out."""
    return not nature_of(rules, target.traits).fearless


def about_target(rules: Ruleset, target: Fighter, name: str) -> str:
    armor = listed([_piece(piece) for piece in target.armor if piece.intact], "and") or "no armor"
    held = listed(list(dict.fromkeys(condition.name for condition in target.conditions)), "and")
    morale = f", Morale {target.morale}" if has_morale(rules, target) else ""
    start = f"{name} starts with Vigor {target.vigor}{morale} and {armor}."
    if target.traits:
        start += f" Traits: {listed(target.traits, 'and')}."
    return f"{start} Already in force: {held}." if held else start


def _piece(piece: Piece) -> str:
    own = "" if piece.protection is None else f", Protection {piece.protection}"
    wear = "never wears" if piece.durability is None else f"Durability {piece.durability}"
    return f"{piece.name} ({'sealed ' * piece.sealed}{piece.material}{own}, {wear})"


def setting_words(setting: str) -> str:
    """A rule's path as people say it, such as `Materials › Mail › Protection`."""
    return in_words(Tables, tuple(setting.split(".")))


@lru_cache(maxsize=4)
def about_rules(rules: Ruleset) -> tuple[str, ...]:
    said = ["The rules start from Scarbook's defaults, in which most amounts are house numbers and not the game's."]
    # There can be hundreds of injury tables and of foes, so they are counted and not listed.
    own_foes = len(rules.house.get("foes", ()))
    unlisted = ("injury_tables", "foes") if own_foes > _FOES_LISTED else ("injury_tables",)
    if others := {section: changes for section, changes in rules.house.items() if section not in unlisted}:
        changed = values_changed_by(others, rules.base).items()
        house = [f"{setting_words(at)} {'removed' if new is None else f'= {written(new)}'}" for at, new in changed]
        said += [f"Changed: {listed(house, 'and')}."] if house else []
    if "foes" in unlisted:
        said.append(f"The group has added or changed {counted(own_foes, 'foe')}.")
    if rules.injury_tables:
        said.append(
            f"The group's own rows replace those numbers, in {counted(len(rules.injury_tables), 'injury table')}."
        )
    return tuple(said)
