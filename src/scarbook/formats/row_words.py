"""A row of an injury table in words, as it will be played."""

import re
from functools import lru_cache

from scarbook.names import listed
from scarbook.rulesets.cells import (
    Pool,
    clause_text,
    clauses_text,
    heals_text,
    parse_amount,
    parse_clauses,
    parse_heals,
)
from scarbook.rulesets.injury_tables import InjuryRow
from scarbook.rulesets.schema import InjuryTable


def scope_words(table: InjuryTable) -> str:
    """What a table is for.

    >>> scope_words(InjuryTable("", ("blunt", "fire"), ("leg",))), scope_words(InjuryTable("", at=("limb",)))
    ('blunt or fire, at leg', 'any damage type, at limb')
    """
    types = listed(table.types) if table.types else "any damage type"
    return f"{types}, at {listed(table.at)}" if table.at else types


def told_words(row: InjuryRow) -> str:
    """The injury's name and its description."""
    return ": ".join(filter(None, (row.injury, row.description)))


def effects_words(row: InjuryRow) -> str:
    """What a row costs and gives. It is empty if the row does nothing.

    >>> effects_words(InjuryRow("7", vigor="1D4+1", morale="0", conditions="Bleeding; fracture on 5+", heals="3 weeks"))
    '−(1d4+1) Vigor; bleeding, fracture on 5+; heals in 3 weeks'
    """
    return _effects_words(row.vigor, row.morale, row.conditions, row.penalty, row.heals)


@lru_cache(maxsize=4096)
def _effects_words(
    vigor: str | None, morale: str | None, conditions: str | None, penalty: str | None, heals: str | None
) -> str:
    amount = parse_amount(penalty or "")
    words = (
        _losses(vigor or "", "vigor"),
        _losses(morale or "", "morale"),
        clauses_text(parse_clauses(conditions or "")),
        f"penalty {amount}" if amount else "",
        _healing(heals) if heals else "",
    )
    return "; ".join(filter(None, words))


def _losses(cell: str, pool: Pool) -> str:
    losses = filter(None, map(clause_text, parse_clauses(cell, pool)))
    # Without brackets, the minus would seem to belong only to the first term of a sum.
    return ", ".join("−" + re.sub(r"^\S+[-+]\S+", r"(\g<0>)", words) for words in losses)


def _healing(cell: str) -> str:
    heals = parse_heals(cell)
    return f"heals in {heals_text(heals)}" if heals.amount else "heals when the GM says"
