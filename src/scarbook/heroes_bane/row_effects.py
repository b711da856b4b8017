"""The cells of an injury table as effects, and the names of their dice."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from scarbook.dice import Dice, Die, parse_die
from scarbook.heroes_bane.due import Due
from scarbook.heroes_bane.rows import Row
from scarbook.names import counted
from scarbook.rulesets import Ruleset
from scarbook.rulesets.cells import Amount, Clause, Gain, parse_amount, parse_clauses, parse_heals
from scarbook.rulesets.injury_tables import EFFECT_COLUMNS, rows_of
from scarbook.rulesets.schema import Effect
from scarbook.steps import Step

_OTHER_DICE = frozenset({"d12", "location", "side", "conducts", "natural 20", "wound text", "penalty", "heals"})


def row_effects(rules: Ruleset, row: Row, column: str, rider: bool, taken: frozenset[str]) -> list[Due]:
    """What a cell does. `taken` has the names of the blow's other dice, which these must keep clear of."""
    whose = "rider " if rider else "" if row.for_type else "location "
    if not (effects := _cell_effects(rules, getattr(row.cells, column), column, whose, taken)):
        return []
    path, label = f"injury_tables.{row.table}", row.label
    return [
        replace(due, path=path, label=label, step=Step(f"{label}: {due.result}", row.origin, due.name))
        for due in effects
    ]


@lru_cache(maxsize=8192)
def _cell_effects(rules: Ruleset, cell: str, column: str, whose: str, taken: frozenset[str]) -> tuple[Due, ...]:
    """The effects of a cell, wherever it stands. Most cells of a full set of tables are repeats."""
    used: dict[str, int] = {}

    def die_name(name: str) -> str:
        used[name] = used.get(name, 0) + 1
        numbered = name if used[name] == 1 else f"{name} {used[name]}"
        clashes = whose + numbered in taken or numbered in _OTHER_DICE
        return f"{whose}row {numbered}" if clashes else whose + numbered

    extra = "" if EFFECT_COLUMNS[column] else "extra "
    found = []
    for written in parse_clauses(cell, EFFECT_COLUMNS[column]):
        clause = replace(written, gives=tuple(_as_meant(rules, gain) for gain in written.gives))
        subject = clause.gives[0].name if clause.gives else extra + ("vigor" if clause.vigor else "morale")
        name = die_name(subject if clause.gives else f"{subject} chance") if clause.chance else whose + subject
        formulas = [(called, amount) for called, amount in _amounts(clause, extra) if isinstance(amount, str)]
        dice = tuple((die_name(called), parse_die(formula)) for called, formula in formulas)
        tests = Effect(chance=clause.chance, at=clause.at, not_at=clause.not_at)
        due = Due("", name, tests, not clause.besides_shock, 0, (), "", _result(clause), Step(""), (), clause, dice)
        if due.result:
            found.append(due if dice else _with_numbers(due, clause))
    return tuple(found)


def _as_meant(rules: Ruleset, gain: Gain) -> Gain:
    """`staggered 2` is two rounds, as it has no amount. `chilled 2 rounds` is an amount, as it loses 1 a round."""
    lasts = rules.conditions[gain.name].lasts
    if lasts == "rounds" and gain.amount is not None:
        return Gain(gain.name, None, gain.amount)
    return Gain(gain.name, gain.rounds) if lasts == "draining" and gain.rounds is not None else gain


def _amounts(clause: Clause, extra: str) -> Iterator[tuple[str, Amount | None]]:
    """Each amount of a clause, with what its dice would be called. `_fallen` takes their faces in this order."""
    yield f"{extra}vigor", clause.vigor
    yield f"{extra}morale", clause.morale
    for gain in clause.gives:
        yield f"{gain.name} amount", gain.amount
        yield f"{gain.name} rounds", gain.rounds


def _result(clause: Clause) -> str:
    costs = {"Vigor": clause.vigor, "Morale": clause.morale}
    words = [f"−{amount} {pool}" for pool, amount in costs.items() if amount]
    for gain in _given(clause):
        rounds = "" if gain.rounds is None else f" for {gain.rounds} round{'' if gain.rounds == 1 else 's'}"
        words.append(gain.name + ("" if gain.amount is None else f" {gain.amount}") + rounds)
    return ", ".join(words)


def _given(clause: Clause) -> list[Gain]:
    """None of a condition, or no rounds of it, is no condition."""
    return [gain for gain in clause.gives if 0 not in (gain.amount, gain.rounds)]


def _with_numbers(due: Due, clause: Clause) -> Due:
    """The effect that does what a clause with no dice says."""
    return replace(
        due,
        effect=replace(due.effect, vigor=clause.vigor, morale=clause.morale),
        gains=tuple((gain.name, int(gain.amount or 1)) for gain in _given(clause)),
        timers=tuple((gain.name, int(gain.rounds)) for gain in _given(clause) if gain.rounds),
        dice=(),
    )


def rolled(due: Due, dice: Dice) -> Due:
    """An effect with its amounts rolled."""
    return _fallen(due, tuple([dice.roll(name, die) for name, die in due.dice]))


@lru_cache(maxsize=8192)
def _fallen(due: Due, faces: tuple[int, ...]) -> Due:
    left = iter(faces)

    def number(amount: Amount | None) -> int | None:
        return max(0, next(left)) if isinstance(amount, str) else amount

    written = due.clause or Clause()
    vigor, morale = number(written.vigor) or 0, number(written.morale) or 0
    gives = tuple(Gain(gain.name, number(gain.amount), number(gain.rounds)) for gain in written.gives)
    clause = Clause(vigor, morale, gives)
    shown = ", ".join(f"{die.name} {face}" for (_, die), face in zip(due.dice, faces, strict=True))
    result = f"{_result(clause) or 'nothing'} ({shown})"
    return replace(_with_numbers(due, clause), result=result, step=replace(due.step, text=f"{due.label}: {result}"))


def row_penalty(row: Row, kind: str, dice: Dice, steps: list[Step]) -> int:
    """The penalty that a row gives to a wound on a part that has one."""
    amount, shown = parse_amount(row.cells.penalty or ""), ""
    if isinstance(amount, str):
        die = parse_die(amount)
        face = dice.roll("penalty", die)
        amount, shown = max(0, face), f" ({die.name} {face})"
    if amount or shown:
        steps.append(Step(f"{row.label}: {kind} penalty {amount}{shown}", row.origin))
    return amount


def row_heals(row: Row, rider: bool, dice: Dice, steps: list[Step]) -> int:
    """The days that a row's wound takes to heal, or 0 if the GM is to say."""
    die, days, step = _healing(row)
    if die:
        # No odds turn on how long a wound takes to heal, so to them every face means the same.
        face = dice.roll("rider heals" if rider else "heals", die, (die.faces[0],))
        days *= max(1, face)
        step = Step(f"{row.label}: heals in {counted(days, 'day')} ({die.name} {face})", row.origin)
    steps.append(step)
    return days


@lru_cache(maxsize=8192)
def _healing(row: Row) -> tuple[Die | None, int, Step]:
    """The die, and the days for each point of it. With no die, the days and the step that says so."""
    heals = parse_heals(row.cells.heals or "")
    if isinstance(heals.amount, str):
        return parse_die(heals.amount), heals.days, Step("")
    days = heals.amount * heals.days
    when = f"in {counted(days, 'day')}" if days else "only when the GM says"
    return None, days, Step(f"{row.label}: heals {when}", row.origin)


@lru_cache(maxsize=16)
def table_names(rules: Ruleset, taken: frozenset[str]) -> tuple[list[str], list[str]]:
    """What the tables' dice can be called, and their effects, where house effects may have `taken` some names."""
    cells = {
        (getattr(row, column), column, whose)
        for table in rules.injury_tables.values()
        for whose in (("", "rider ") if not table.at else ("",) if table.types else ("location ",))
        for row in rows_of(table)
        for column in EFFECT_COLUMNS
        if getattr(row, column)
    }
    due = [
        one for cell in sorted(cells) for clear in (frozenset(), taken) for one in _cell_effects(rules, *cell, clear)
    ]
    dice = [one.name for one in due if one.effect.chance] + [name for one in due for name, _ in one.dice]
    return ["penalty", "heals", "rider heals", *dice], [one.name for one in due]
