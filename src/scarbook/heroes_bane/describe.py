"""What a wound is called, and a line to read aloud."""

from scarbook.dice import Dice
from scarbook.heroes_bane.armor import names_of
from scarbook.heroes_bane.blow import Hurt
from scarbook.heroes_bane.fighter import Fighter
from scarbook.rulesets import Ruleset
from scarbook.rulesets.narration import WoundLine, wound_lines
from scarbook.rulesets.places import is_at, part_of


def label(rules: Ruleset, band: str, damage: str, location: str | None) -> str:
    """The plain, clinical name of a wound.

    >>> from scarbook.rulesets import default_rules
    >>> label(default_rules(), "serious", "blunt", "left leg")
    'Serious Trauma, left leg (blunt)'
    """
    title = rules.bands[band].title if band in rules.bands else band
    return f"{title}, {location} ({damage})" if location else f"{title} ({damage})"


def group_table(rules: Ruleset, hurt: Hurt) -> str | None:
    """The name of the group's own wound table for a hurt: the most particular that fits, and then the newest."""
    part = part_of(rules, hurt.location) if hurt.location else None
    fitting = {
        name: sum(map(bool, (table.types, table.at, table.bands)))
        for name, table in rules.wound_text.items()
        if (hurt.band in table.bands if table.bands else hurt.wounds)
        and (not table.types or hurt.type in table.types)
        and (not table.at or is_at(rules, part, table.at))
    }
    return max(reversed(fitting), key=fitting.__getitem__, default=None)


def describe(rules: Ruleset, target: Fighter, hurt: Hurt, dice: Dice, die_name: str = "wound text") -> WoundLine | None:
    """Words for a hurt: from the group's table if one fits, or else ours. `None` leaves the plain label."""
    if rules.settings.clinical:
        return None
    part = part_of(rules, hurt.location) if hurt.location else None
    if (name := group_table(rules, hurt)) is not None:
        die, rows = rules.wound_text[name].rows()
        face = dice.roll(die_name, die)
        return next(WoundLine("", text) for low, high, text in rows if low <= face <= high)
    piece = None if hurt.piece is None else target.armor[hurt.piece]
    if hurt.wounds:
        ours = wound_lines(hurt.type)
        exact = ours.at.get(part or "", {}).get(hurt.band)
        lines = [exact] if exact else ours.any.get(hurt.band, [])
    else:
        by_material = wound_lines("absorbed").any
        names = names_of(rules, piece.material) if piece else ()
        lines = next((by_material[name] for name in names if name in by_material), [])
    # A rider, an override or a house rule can leave out what a line tells of.
    gained = {name for name, _ in hurt.gains}
    lines = [line for line in lines if gained.issuperset(line.claims)]
    if not lines:
        return None
    # The roll and the wounds so far pick among equal lines, so the words need no die of their own.
    line = lines[(hurt.raw + target.wounds_taken) % len(lines)]
    text = line.text.replace("{part}", hurt.location or "body")
    return WoundLine(line.name, text.replace("{piece}", piece.name if piece else "armor"))
