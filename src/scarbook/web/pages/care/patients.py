"""Who needs something from the GM that time alone will not give them."""

from collections import Counter

from msgspec import Struct

from scarbook.campaign.views.sheets import ConditionView, PieceView, SheetView, WoundView
from scarbook.rulesets import DEATH_RISK, Ruleset


class Patient(Struct, frozen=True):
    """`damaged` has each piece under what to call it: its name, or its number if it has a twin."""

    sheet: SheetView
    conditions: list[ConditionView]
    wounds: list[WoundView]
    damaged: dict[str | int, PieceView]


def patients(rules: Ruleset, sheets: list[SheetView]) -> list[Patient]:
    """The most urgent first."""
    everyone = (_patient(rules, sheet) for sheet in sorted(sheets, key=_urgency))
    return [patient for patient in everyone if patient.conditions or patient.wounds or patient.damaged]


def on_the_mend(sheets: list[SheetView]) -> list[tuple[SheetView, WoundView]]:
    """The party's wounds that days will heal, the slowest first."""
    mending = [(sheet, wound) for sheet in sheets if not sheet.gm["foe"] for wound in sheet.wounds if wound.days_left]
    return sorted(mending, key=lambda pair: -(pair[1].days_left or 0))


def _patient(rules: Ruleset, sheet: SheetView) -> Patient:
    named = Counter(piece.name for piece in sheet.armor)
    return Patient(
        sheet,
        conditions=[
            held
            for held in sheet.most_urgent_first
            if held.pressing or held.one_off or rules.conditions[held.name].lasts == "cleared"
        ],
        wounds=[wound for wound in sheet.wounds if not wound.days_left],
        damaged={
            piece.name if named[piece.name] == 1 and not piece.name.isdigit() else piece.number: piece
            for piece in sheet.armor
            if piece.damaged
        },
    )


def _urgency(sheet: SheetView) -> tuple[bool, ...]:
    pressing = any(held.pressing for held in sheet.condition_details)
    return DEATH_RISK not in sheet.conditions, not pressing, sheet.gm["foe"], not sheet.offers, not sheet.down


def is_drained(sheet: SheetView) -> bool:
    """Whether healing could give them back any Vigor or Morale."""
    return sheet.vigor < sheet.max_vigor or (sheet.morale < sheet.max_morale and not sheet.fearless)
