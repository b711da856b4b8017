"""What a wound is called, and a line to read aloud."""

from collections.abc import Sequence
from zlib import crc32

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


def describe(
    rules: Ruleset,
    target: Fighter,
    hurt: Hurt,
    dice: Dice,
    die_name: str = "wound text",
    *,
    heard: Sequence[str] = (),
    salt: str | None = None,
) -> WoundLine | None:
    """Words for a hurt: from the group's table if one fits, or else ours. `None` leaves the plain label.

    `heard` names the lines that were used lately, oldest first. Of ours that fit, the one used longest ago is taken.
    Among unused ones the part's own comes first, and then `salt`, or the roll, decides: the words need no die.
    """
    if rules.settings.clinical:
        return None
    if (name := group_table(rules, hurt)) is not None:
        die, rows = rules.wound_text[name].rows()
        face = dice.roll(die_name, die)
        return next(WoundLine("", text) for low, high, text in rows if low <= face <= high)
    own = _own_line(rules, hurt)
    last_heard = {name: when for when, name in enumerate(heard)}
    seed = crc32((str(hurt.raw) if salt is None else salt).encode())

    def staleness(line: WoundLine) -> tuple[int, bool, int]:
        return last_heard.get(line.name, -1), line is not own, crc32(line.name.encode(), seed)

    line = min(fitting_lines(rules, target, hurt), key=staleness, default=None)
    return line and _filled_in(line, target, hurt)


def line_that_reads(rules: Ruleset, target: Fighter, hurt: Hurt, spoken: str) -> WoundLine | None:
    """The line behind some words that were shown for a hurt. Words that are no longer ours come back with no name."""
    lines = (_filled_in(line, target, hurt) for line in fitting_lines(rules, target, hurt))
    return next((line for line in lines if line.spoken == spoken), WoundLine("", spoken) if spoken else None)


def fitting_lines(rules: Ruleset, target: Fighter, hurt: Hurt) -> list[WoundLine]:
    """Our lines that say nothing untrue of this hurt or this target."""
    lines = _wound_lines(rules, hurt) if hurt.wounds else _absorbed_lines(rules, target, hurt)
    # A rider, a trait, an override or a house rule can leave out what a line tells of.
    gained = {name for name, _ in hurt.gains}
    lacking = frozenset[str]()
    return [line for line in lines if gained.issuperset(line.claims) and lacking.isdisjoint(line.needs)]


def _wound_lines(rules: Ruleset, hurt: Hurt) -> list[WoundLine]:
    own = _own_line(rules, hurt)
    return [*([own] if own else []), *wound_lines(hurt.type).any.get(hurt.band, [])]


def _own_line(rules: Ruleset, hurt: Hurt) -> WoundLine | None:
    """The line that was written for just this part and band."""
    if not (hurt.wounds and hurt.location):
        return None
    return wound_lines(hurt.type).at.get(part_of(rules, hurt.location), {}).get(hurt.band)


def _absorbed_lines(rules: Ruleset, target: Fighter, hurt: Hurt) -> list[WoundLine]:
    if hurt.piece is None:
        return []
    listed = wound_lines("absorbed").any
    materials = names_of(rules, target.armor[hurt.piece].material)
    of_material = next((listed[name] for name in materials if name in listed), [])
    return [*of_material, *listed.get(hurt.type, []), *listed["any"]]


def _filled_in(line: WoundLine, target: Fighter, hurt: Hurt) -> WoundLine:
    piece = "armor" if hurt.piece is None else target.armor[hurt.piece].name
    return WoundLine(line.name, line.text.replace("{part}", hurt.location or "body").replace("{piece}", piece))
