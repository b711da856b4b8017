"""The rules in force written out as injury tables, for a group to type over."""

from collections.abc import Sequence

from msgspec.structs import replace

from scarbook.heroes_bane.due import Due
from scarbook.heroes_bane.effects import band_costs, effects_anywhere, fits_place, is_armors_say
from scarbook.heroes_bane.rows import Rows, rows_for
from scarbook.rulesets import Ruleset
from scarbook.rulesets.cells import Clause, Gain, Heals, clauses_text, heals_text
from scarbook.rulesets.injury_tables import InjuryRow, table_of
from scarbook.rulesets.schema import BUILDING, InjuryTable


def tables_in_force(rules: Ruleset) -> dict[str, InjuryTable]:
    """A table for each damage type and part, with every column and a row for each severity.

    Each type also has a table with no part, which serves riders and creatures with no vitals. Adopted in place of
    the tables that the rules have, these play exactly as the rules do.

    >>> from scarbook.rulesets import default_rules
    >>> tables_in_force(default_rules())["blunt, leg"].rows.splitlines()[7]
    '7 |  |  | 4 | 1 | fracture, knockdown | 1 | 14 days'
    """
    return {
        table_name(damage, part): _table(rules, damage, part)
        for damage, kind in rules.types.items()
        for part in (None, *(rules.parts if kind.located else ()))
    }


def table_name(damage: str, part: str | None) -> str:
    return f"{damage}, {part}" if part else damage


def _table(rules: Ruleset, damage: str, part: str | None) -> InjuryTable:
    severities = range(1, len(rules.band_of))
    book = all(is_all_from_the_book(rules, rows_for(rules, damage, part, one), damage, part, one) for one in severities)
    rows = [row_in_force(rules, damage, part, severity) for severity in severities]
    return table_of(rows, [damage], [part] if part else [], book=book)


def is_all_from_the_book(rules: Ruleset, rows: Rows, damage: str, part: str | None, severity: int) -> bool:
    """Whether no house number would be passed off as the book's."""
    if not rows.of_type.keys() >= {"vigor", "morale", "conditions"} or not rows.heals:
        return False
    if _has_penalty(rules, damage, part, rows) and not rows.penalty:
        return False
    origins = [row.origin for row in (*rows.of_type.values(), *rows.of_part.values())]
    return all(
        origin == "book" for origin in origins + [one.step.origin for one in _due(rules, damage, part, severity)]
    )


def row_in_force(rules: Ruleset, damage: str, part: str | None, severity: int) -> InjuryRow:
    """All that a blow does at this final severity, apart from what armor has a say in."""
    rows = rows_for(rules, damage, part, severity)
    band = rules.bands[rules.band_of[severity]]
    clauses = _clauses(rules, damage, part, severity)
    # A clause that has a d6 and several results cannot be shared out among the columns.
    whole = [one for one in clauses if one.chance and (one.gives or (one.vigor and one.morale))]
    shared = [one for one in clauses if one not in whole]
    vigor = [replace(one, morale=0, gives=()) for one in shared if one.vigor]
    morale = [replace(one, vigor=0, gives=(), besides_shock=False) for one in shared if one.morale]
    conditions = [Clause(gives=(gain,), at=one.at, not_at=one.not_at) for one in shared for gain in one.gives]
    penalty = rows.penalty.cells.penalty if rows.penalty else str(band.penalty or "")
    return InjuryRow(
        severity=str(severity),
        injury=rows.words.name if rows.words else "",
        description=rows.words.text if rows.words else "",
        vigor=clauses_text(_summed(vigor, "vigor"), "vigor") or "0",
        morale=clauses_text(_summed(morale, "morale"), "morale") or "0",
        conditions=clauses_text([*_without_repeats(rules, conditions), *whole]),
        penalty=penalty if _has_penalty(rules, damage, part, rows) else "",
        heals=rows.heals.cells.heals if rows.heals else heals_text(Heals(band.heals_in)),
    )


def _has_penalty(rules: Ruleset, damage: str, part: str | None, rows: Rows) -> bool:
    kind = rules.types[damage]
    return kind.located and bool(kind.location_effects or rows.penalty) and bool(not part or rules.parts[part].penalty)


def _due(rules: Ruleset, damage: str, part: str | None, severity: int) -> list[Due]:
    """With no part, effects that test the place are kept, since a rider meets those tests wherever it lands."""
    anywhere = not part and rules.types[damage].located
    due = effects_anywhere(rules, damage, part, severity, None, False)
    return [one for one in due if not is_armors_say(one) and (anywhere or fits_place(rules, one, part))]


def _clauses(rules: Ruleset, damage: str, part: str | None, severity: int) -> list[Clause]:
    replaced = rows_for(rules, damage, part, severity).replaced
    vigor, morale, gains, _ = band_costs(rules, damage, rules.band_of[severity], replaced)
    clauses = [Clause(vigor, morale, tuple(Gain(*gain) for gain in gains), besides_shock=True)]
    clauses += [
        replace(_as_clause(one), besides_shock=not one.toward_shock) for one in _due(rules, damage, part, severity)
    ]
    if part or not rules.types[damage].located:
        clauses = [replace(one, at=(), not_at=()) for one in clauses]
    # Nearly always the type's own Vigor covers its shock, and then it is needless to say what comes besides.
    covered = sum(int(one.vigor) for one in clauses if _is_plain(one, "vigor"))
    shock_matters = covered < rules.types[damage].shock and not rules.settings.shock_adds
    return [
        replace(
            one,
            gives=tuple(_as_written(rules, gain) for gain in one.gives),
            besides_shock=one.besides_shock and shock_matters and bool(one.vigor),
        )
        for one in clauses
    ]


def _as_clause(due: Due) -> Clause:
    effect = due.effect
    gives = tuple(Gain(*gain) for gain in due.gains)
    return due.clause or Clause(effect.vigor, effect.morale, gives, effect.chance, effect.at, effect.not_at)


def _as_written(rules: Ruleset, gain: Gain) -> Gain:
    """With no amount where it would mean nothing, or goes without saying."""
    lasts = rules.conditions[gain.name].lasts
    return gain if lasts in BUILDING and (gain.amount, lasts) != (1, "cleared") else replace(gain, amount=None)


def _is_plain(clause: Clause, pool: str) -> bool:
    """Whether it takes a fixed amount from a pool, with no test."""
    tested = clause.chance or clause.at or clause.not_at or clause.besides_shock
    return isinstance(getattr(clause, pool), int) and not tested


def _summed(clauses: Sequence[Clause], pool: str) -> list[Clause]:
    total = sum(getattr(one, pool) for one in clauses if _is_plain(one, pool))
    return [replace(Clause(), **{pool: total}), *(one for one in clauses if not _is_plain(one, pool))]


def _without_repeats(rules: Ruleset, conditions: Sequence[Clause]) -> list[Clause]:
    """Twice is the same as once, unless amounts add up or dice are rolled for each."""
    kept: list[Clause] = []
    for one in conditions:
        [gain] = one.gives
        if one not in kept or gain != Gain(gain.name) or rules.conditions[gain.name].lasts in ("draining", "delayed"):
            kept.append(one)
    return kept
