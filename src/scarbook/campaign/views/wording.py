"""The words for changes, wounds, armor and conditions, which the terminal, pages, print and recaps all share."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, get_args

from msgspec.structs import replace

from scarbook.characters import Leaving, Status
from scarbook.fields import in_words
from scarbook.names import counted, listed
from scarbook.rulesets import BROKEN, COLLAPSED
from scarbook.rulesets.files import written
from scarbook.rulesets.schema import Tables
from scarbook.steps import Change, Lasting, Step

if TYPE_CHECKING:
    from scarbook.campaign.views.sheets import ConditionView, InjuryView, PieceView, SheetView, WoundView

LABELS = {
    "vigor": "Vigor",
    "morale": "Morale",
    "max_vigor": "maximum Vigor",
    "max_morale": "maximum Morale",
    "fatigue": "Fatigue",
    "strain": "Strain",
    "wounds": "Wounds",
    "position": "Position",
    "armor": "Clash armor",
    "health": "Health",
    "attack_bonus": "attack bonus",
    "turns": "turns a round",
    "defense": "Defense",
    "durability": "Durability",
    "max_durability": "maximum Durability",
    "protection": "Protection",
}
"""What a value is called in a sentence, where that is not its key."""
_UNSET = {"protection": "its material's", "defense": "the usual", "draw": "the usual"}
_ENDS = {
    "unknown": "the GM knows how badly",
    "settled": "the GM decides",
    "treated": "until treated",
    "healed": "until the wound heals",
    "cleared": "until cleared",
}


# Changes


def worded(steps: Iterable[Step]) -> tuple[Step, ...]:
    """The steps with each change put into words. The log keeps only its data."""
    return tuple(replace(step, text=change_line(step.change)) if step.change else step for step in steps)


@lru_cache(maxsize=4096)
def change_line(change: Change) -> str:
    """A change on a line of its own. Every read of the log needs these, and the same few come again and again.

    >>> change_line(Change("vigor", 12, 9, name="Mira"))
    'Mira: Vigor 12 → 9'
    """
    line = f"{change.name}: {change_words(change)}" if change.name else change_words(change)
    return f"no longer so, {line}" if change.undone else line


def change_words(change: Change, name_rule: Callable[[str], str] = str) -> str:
    """A change without whose it is. `name_rule` gives what to call a rule, from its path."""
    of = change.of
    after: Any = change.after
    match change.what:
        case "wound":
            event = "healed" if after is None else "new wound" if change.before is None else "comes to light"
            return f"{event}, {of}"
        case "condition":
            return _condition_change(of, after)
        case "durability" if after == 0:
            return f"{_moved(change)}, destroyed"
        case "worn":
            return f"{'puts on' if after else 'takes off'} the {of}"
        case "adds":
            return f"the {of} {'adds' if after else 'no longer adds'} to other armor"
        case "pieces":
            return f"armor is now {listed(after, 'and') or 'none'}"
        case "attacks":
            return f"attacks are now {listed(after, 'and') or 'none'}"
        case "traits":
            return f"traits are now {listed(after, 'and') or 'none'}"
        case "mounted":
            return "is riding" if after else "is on foot"
        case "bag":
            return f"bag is now {after or 'the sample bag'}"
        case "injury" if after is None:
            return f"no longer has {of}"
        case "injury":
            return f"{of}, {'as story with no token' if after == 'story' else 'with its token in the bag'}"
        case "bane":
            return f"{'has' if after else 'no longer has'} the Bane {of}"
        case "offer":
            return f"a scar is offered: {listed(after)}, or none"
        case "hidden":
            return "hidden" if after else "appears"
        case "npc":
            return "is the GM's" if after else "is of the party"
        case "attack":
            return f"{of} is now {after}"
        case "notes":
            return "notes changed"
        case "status" | "other":
            return str(after)
        case "rule":
            return f"{name_rule(of)}: {written(change.before)} → {written(after)}"
        case "more rules":
            return f"and {after} more"
    return _moved(change)


def rule_name(path: str) -> str:
    """What a page calls the rule at a dotted path."""
    return in_words(Tables, tuple(path.split(".")))


def _moved(change: Change) -> str:
    unset = _UNSET.get(change.what, "none")
    before, after = (unset if value is None else value for value in (change.before, change.after))
    return f"{change.of} {LABELS.get(change.what, change.what)} {before} → {after}".lstrip()


def _condition_change(name: str, now: Lasting | None) -> str:
    if now is None:
        return f"{name} ends"
    if name in (COLLAPSED, BROKEN):
        return name
    wounds = f" from {now.wounds} wounds" if now.wounds > 1 else ""
    return f"{name}{wounds} ({time_left(now)})"


def how_left(left: Leaving | None) -> str:
    """What tells one archived character from another of the same name.

    >>> how_left(Leaving("dead", 3, "The ford"))
    'dead, The ford, day 3'
    """
    if left is None:
        return ""
    fate = None if left.status == "in the fight" else left.status
    return ", ".join(filter(None, (fate, left.encounter, f"day {left.day}")))


def status(stored: str, games: Sequence[str]) -> str:
    """Only Heroes Bane has a fight to be in."""
    return "in play" if stored == "in the fight" and "heroes bane" not in games else stored


def statuses(games: Sequence[str]) -> dict[str, str]:
    """Each status, and what a list of them calls it."""
    return {stored: status(stored, games).capitalize() for stored in get_args(Status)}


def turn_words(names: Sequence[str]) -> str:
    """Whose turn it is.

    >>> turn_words(["Mira", "Horse"])
    "Mira's turn, with Horse"
    """
    holder, *others = names
    return f"{holder}'s turn" + (f", with {listed(others, 'and')}" if others else "")


# Conditions


def time_left(lasting: Lasting) -> str:
    """How much of a condition is left, or what ends it."""
    if lasting.until == "days":
        return f"at least {countdown(lasting)}"
    return _ENDS.get(lasting.until) or countdown(lasting)


def countdown(lasting: Lasting) -> str:
    """The numbers that a card has room for. It is empty for a condition that has none."""
    match lasting.until:
        case "due":
            return f"{lasting.amount} due in {counted(lasting.time, 'round')}"
        case "rounds":
            return counted(lasting.time, "round")
        case "days" | "set days":
            return counted(lasting.time, "day")
        case "daily":
            return f"{lasting.amount} Vigor a day"
    return ""


def condition_name(held: "ConditionView") -> str:
    """Such as `bleeding ×2`."""
    return f"{held.name} ×{held.count}" if held.count > 1 else held.name


def condition_line(held: "ConditionView") -> str:
    return f"{condition_name(held)} ({held.left}{', secret' if held.secret else ''})"


def condition_meaning(held: "ConditionView") -> str:
    """What it is like, and then what Scarbook does about it."""
    return f"{held.description} {held.does}".lstrip()


def attack_numbers(sheet: "SheetView") -> str:
    """Such as `Defense 12, attack +3`, as they stand."""
    stopped = f" (cannot attack: {listed(sheet.cannot_attack, 'and')})" if sheet.cannot_attack else ""
    turns = f", {sheet.gm['turns']} turns a round" if sheet.gm and sheet.gm["turns"] > 1 else ""
    return f"Defense {sheet.defense}, attack {sheet.attack_bonus:+}".replace("-", "−") + turns + stopped


def penalties(sheet: "SheetView") -> list[str]:
    return [_penalty(kind, amount) for kind, amount in sheet.penalties.items()]


def _penalty(kind: str | None, amount: int) -> str:
    return f"{kind} −{amount}"


# Wounds and Injuries


def wound_notes(wound: "WoundView") -> list[str]:
    """What a wound costs, and when it heals."""
    heals = f"heals in {counted(wound.days_left, 'day')}" if wound.days_left else "heals when the GM says"
    penalty = [_penalty(wound.penalty_kind, wound.penalty)] if wound.penalty else []
    return [*wound.conditions, *penalty, heals]


def wound_line(wound: "WoundView") -> str:
    name = f"{wound.name}: " if wound.name else ""
    return ", ".join([name + wound.label, *wound_notes(wound), *(["secret"] if wound.secret else [])])


def injury_notes(injury: "InjuryView") -> list[str]:
    story = [] if injury.token else ["story only"]
    return [injury.type.capitalize(), *story, *([counted(injury.flares, "Flare")] if injury.flares else [])]


def flares_line(days: Iterable[int]) -> str:
    """When an Injury has Flared.

    >>> flares_line([1, 1, 4])
    '3 Flares, on days 1 and 4'
    """
    each = [str(day) for day in days]
    distinct = list(dict.fromkeys(each))
    return f"{counted(len(each), 'Flare')}, on {'days' if len(distinct) > 1 else 'day'} {listed(distinct, 'and')}"


def hardship(sheet: "SheetView") -> dict[str, int]:
    return {LABELS[key]: getattr(sheet.hardship, key) for key in ("fatigue", "strain", "wounds")}


def clash(sheet: "SheetView") -> dict[str, int | str]:
    return {key.capitalize(): value for key, value in sheet.clash.items()}


# Armor


def durability(piece: "PieceView") -> str:
    return "never wears" if piece.durability is None else f"{piece.durability}/{piece.max_durability}"


def piece_marks(piece: "PieceView") -> list[str]:
    """What is out of the ordinary about a piece."""
    marks = {
        f"Defense +{piece.defense}": piece.defense,
        "adds to other armor": piece.adds,
        "sealed": piece.sealed,
        "destroyed": piece.durability == 0,
        "not worn": not piece.worn,
    }
    return [mark for mark, holds in marks.items() if holds]


def piece_line(piece: "PieceView") -> str:
    wear = durability(piece) if piece.durability is None else f"Durability {durability(piece)}"
    notes = ", ".join([piece.material, f"Protection {piece.protection}", wear, *piece_marks(piece)])
    return f"{piece.name} ({notes}): {', '.join(piece.covers)}"
