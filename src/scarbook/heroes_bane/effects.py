"""Which of a ruleset's effects can follow a blow, worked out once for each kind of blow."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from scarbook.dice import parse_range
from scarbook.heroes_bane.armor import goes_through_wound, names_of
from scarbook.heroes_bane.due import Due, Gains
from scarbook.heroes_bane.row_effects import row_effects, table_names
from scarbook.heroes_bane.rows import NO_ROWS, Rows, rows_for
from scarbook.rulesets import Ruleset
from scarbook.rulesets.injury_tables import EFFECT_COLUMNS
from scarbook.rulesets.places import is_at
from scarbook.rulesets.schema import MAX_SEVERITY, Effect
from scarbook.steps import Step


def named_effects(rules: Ruleset) -> Iterator[tuple[str, str, Effect]]:
    """Every effect's path and name, with the effect."""
    for section in ("bands", "types", "parts"):
        for owner in getattr(rules, section):
            yield from _effects_of(rules, section, owner)
    yield from _effects_of(rules, "wear", "")


def dice_names(rules: Ruleset) -> list[str]:
    """Everything that a blow can ask of the dice under these rules."""
    return list(dict.fromkeys(["location", "side", "natural 20", *_house_dice(rules), *_table_names(rules)[0]]))


def effect_names(rules: Ruleset) -> list[str]:
    """Everything that an override can call an effect."""
    names = [name for _, name, _ in named_effects(rules)]
    return [*names, *(f"rider {name}" for name in names), *_table_names(rules)[1]]


def _house_dice(rules: Ruleset) -> list[str]:
    names = ["d12", "conducts", *(name for _, name, effect in named_effects(rules) if effect.chance)]
    return [*names, *(f"rider {name}" for name in names)]


def _table_names(rules: Ruleset) -> tuple[list[str], list[str]]:
    return table_names(rules, frozenset(_house_dice(rules))) if rules.injury_tables else ([], [])


def _effects_of(rules: Ruleset, section: str, owner: str) -> Iterator[tuple[str, str, Effect]]:
    if section == "wear":
        for name, effect in rules.wear.items():
            yield f"wear.{name}", f"wear {name}", effect
    else:
        for name, effect in getattr(rules, section)[owner].effects.items():
            called = name if section == "types" else f"{owner} {name}"
            yield f"{section}.{owner}.effects.{name}", called, effect


@lru_cache(maxsize=16384)
def effects_due(
    rules: Ruleset, damage: str, part: str | None, severity: int, material: str | None, rider: bool
) -> tuple[Due, ...]:
    """Steps 6 to 8 in order: the effects of the band, the type and the location, or of their rows, and then wear."""
    due = [
        one for one in effects_anywhere(rules, damage, part, severity, material, rider) if fits_place(rules, one, part)
    ]
    return tuple(sorted(due, key=lambda one: bool(one.wear)))


def fits_place(rules: Ruleset, due: Due, part: str | None) -> bool:
    at, not_at = due.effect.at, due.effect.not_at
    return (not at or is_at(rules, part, at)) and not (not_at and is_at(rules, part, not_at))


def is_armors_say(due: Due) -> bool:
    """Whether it wears armor, or tests armor or raw severity. No injury table replaces such an effect."""
    return _tests_armor(due.effect) or due.path.startswith("wear.")


def _tests_armor(effect: Effect) -> bool:
    return bool(effect.wear or effect.armor or effect.raw is not None)


def effects_anywhere(
    rules: Ruleset, damage: str, part: str | None, severity: int, material: str | None, rider: bool
) -> list[Due]:
    """The effects that are due, before asking which of them need another place."""

    rows = rows_for(rules, damage, None if rider else part, severity) if rules.injury_tables else NO_ROWS

    def house(section: str, owner: str, replaced: frozenset[str]) -> list[Due]:
        possible = _possible(rules, section, owner, damage, material, rider, replaced)
        return [one for needed, one in possible if severity in needed] if possible else []

    kind = rules.types[damage]
    of_type = house("bands", rules.band_of[severity], rows.replaced) if kind.band_effects else []
    of_type += house("types", damage, rows.replaced)
    of_part = house("parts", part, rows.replaced_of_part) if part and kind.location_effects and not rider else []
    wear = house("wear", "", NO_ROWS.replaced)
    if rows is NO_ROWS:
        return of_type + of_part + wear
    taken = frozenset([one.name for one in (*of_type, *of_part, *wear) if one.effect.chance])
    type_rows, part_rows = _of_rows(rules, rows, rider, taken)
    if of_part or part_rows:
        # Under a table shock is a floor for the whole blow. Under the house rules it is part of the type's own Vigor.
        floor = "vigor" in rows.of_type
        of_part = [
            one if is_armors_say(one) else replace(one, toward_shock=floor and (one.toward_shock or not one.clause))
            for one in part_rows + of_part
        ]
    return type_rows + of_type + of_part + wear


def _of_rows(rules: Ruleset, rows: Rows, rider: bool, taken: frozenset[str]) -> tuple[list[Due], list[Due]]:
    """The effects of the rows that stand in for the type, and of those that stand in for the part alone."""
    of_type: list[Due] = []
    of_part: list[Due] = []
    for column in EFFECT_COLUMNS:
        if (row := rows.of_type.get(column)) and getattr(row.cells, column):
            of_type += row_effects(rules, row, column, rider, taken)
        if (row := rows.of_part.get(column)) and not row.for_type:
            of_part += row_effects(rules, row, column, rider, taken)
    return of_type, of_part


def _without(columns: frozenset[str], due: Due) -> Due:
    effect = replace(
        due.effect,
        vigor=0 if "vigor" in columns else due.effect.vigor,
        morale=0 if "morale" in columns else due.effect.morale,
        gives=() if "conditions" in columns else due.effect.gives,
    )
    result = effect_result(effect, 0)
    step = replace(due.step, text=f"{due.label}: {result}")
    return replace(due, effect=effect, gains=due.gains if effect.gives else (), result=result, step=step)


@lru_cache(maxsize=1024)
def band_costs(
    rules: Ruleset, damage: str, name: str, replaced: frozenset[str]
) -> tuple[int, int, Gains, tuple[Step, ...]]:
    """The Vigor, Morale and put-off amount that a band costs for a damage type, with the step that says so.

    `replaced` has the columns for which an injury table speaks instead.
    """
    kind, band = rules.types[damage], rules.bands[name]
    vigor = band.vigor if kind.band_vigor == "vigor" and "vigor" not in replaced else 0
    morale = (band.morale if kind.band_effects else 0) + (band.vigor if kind.band_vigor == "morale" else 0)
    morale = 0 if "morale" in replaced else morale
    put_off = band.vigor and kind.band_vigor in rules.conditions and "conditions" not in replaced
    gains = ((kind.band_vigor, band.vigor),) if put_off else ()
    costs = [f"−{vigor} Vigor"] if vigor else [f"{held} {amount}, in place of Vigor now" for held, amount in gains]
    if morale:
        costs.append(f"−{morale} Morale")
    step = Step(f"{band.title}: {', '.join(costs)}", rules.origin(f"bands.{name}.vigor"))
    return vigor, morale, gains, (step,) if costs else ()


@lru_cache(maxsize=4096)
def _possible(
    rules: Ruleset, section: str, owner: str, damage: str, material: str | None, rider: bool, replaced: frozenset[str]
) -> list[tuple[frozenset[int], Due]]:
    """An owner's effects that suit this damage type and armor, each with the final severities that it needs.

    What a row has `replaced`, by column, is taken out of them.
    """
    wholly = replaced.issuperset(EFFECT_COLUMNS)
    wears = rules.types[damage].wears and material is not None and not (rider and goes_through_wound(rules, damage))
    worn = ("any", *names_of(rules, material)) if material else ("none",)
    found = []
    for path, name, effect in _effects_of(rules, section, owner):
        stands = not replaced or _tests_armor(effect)
        if wholly and not stands:
            continue
        wear = effect.wear if wears else 0
        result = effect_result(effect, wear)
        suits = (not effect.types or damage in effect.types) and (not effect.armor or set(effect.armor) & set(worn))
        if result and suits:
            label = f"{(owner or 'armor').capitalize()}, {path.rpartition('.')[2]}"
            name = f"rider {name}" if rider else name
            step = Step(f"{label}: {result}", rules.origin(path), name)
            gains = tuple((condition, effect.amount) for condition in effect.gives)
            due = Due(path, name, effect, section == "types", wear, gains, label, result, step)
            if stands or (due := _without(replaced, due)).result:
                found.append((_severities(rules, effect.band, effect.up_to, effect.final), due))
    return found


@lru_cache(maxsize=1024)
def _severities(rules: Ruleset, band: str | None, up_to: str | None, final: str | None) -> frozenset[int]:
    low, high = parse_range(final, 0, MAX_SEVERITY) if final else (0, MAX_SEVERITY)
    bands = rules.band_of
    return frozenset(
        severity
        for severity, name in enumerate(bands)
        if low <= severity <= high
        and (rules.bands[name].wounds or band or final)
        and (not band or severity >= bands.index(band))
        and (not up_to or bands.index(name) <= bands.index(up_to))
    )


def effect_result(effect: Effect, wear: int) -> str:
    costs = {"Vigor": effect.vigor, "Morale": effect.morale, "Durability": wear}
    gains = [name if effect.amount == 1 else f"{name} {effect.amount}" for name in effect.gives]
    return ", ".join([*(f"−{amount} {pool}" for pool, amount in costs.items() if amount), *gains])
