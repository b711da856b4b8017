"""Measuring promises, with fights spent where the answer is close.

Every duel is played a little. Only those that could still change a best aim, or be a promise's worst case, are played
more. Last, a verdict that is still in doubt gets several times as many.
"""

from collections.abc import Mapping, Sequence
from math import ceil

from scarbook.errors import BadInput
from scarbook.odds.progress import Progress, share
from scarbook.odds.promises.bench import Bench, Case, Duel, Estimate, Side, Wins
from scarbook.odds.promises.promise import Finding, Promise

_STAGES = (1 / 16, 3 / 16, 12 / 16)
"""The share of `trials` that each stage plays of a duel that is still in doubt."""
CLOSE_CALL = 3
"""How many times `trials` are added where a verdict is in doubt."""

Cases = Mapping[str, Case]


def measure(bench: Bench, promises: Sequence[Promise], trials: int, progress: Progress) -> list[Finding]:
    found = {one.name: obstacle for one in promises if (obstacle := _lacking(bench, one))}
    aiming = dict.fromkeys(side for one in promises if one.name not in found for side in one.aiming)
    _find_best_aims(bench, list(aiming), trials, share(progress, 0, 0.6))
    cases: dict[Promise, Cases] = {}
    for promise in promises:
        progress(0.6)
        try:
            if promise.name not in found:
                cases[promise] = promise.cases(bench)
        except BadInput as error:
            found[promise.name] = Finding(promise.name, obstacle=str(error))
    _settle(bench, cases, trials, share(progress, 0.6, 1))
    found |= {promise.name: _finding(bench, promise, its) for promise, its in cases.items()}
    return [found[promise.name] for promise in promises]


def _lacking(bench: Bench, promise: Promise) -> Finding | None:
    try:
        for side in promise.aiming:
            bench.person(side.weapon, side.armor)
    except BadInput as error:
        return Finding(promise.name, obstacle=str(error))
    return None


def _stage(progress: Progress, number: int) -> Progress:
    return share(progress, number / (len(_STAGES) + 1), (number + 1) / (len(_STAGES) + 1))


def _find_best_aims(bench: Bench, sides: Sequence[Side], trials: int, progress: Progress) -> None:
    choices = [Wins(tuple(bench.aims(side).values())) for side in sides]
    for number, part in enumerate(_STAGES):
        duels = [
            duel for choice in choices if not number or _has_rivals(bench, choice) for duel in bench.deciding(choice)
        ]
        bench.play(duels, ceil(trials * part), _stage(progress, number))
    for side, choice in zip(sides, choices, strict=True):
        bench.best_aims[side] = max(choice.duels, key=bench.wins).first.aim


def _has_rivals(bench: Bench, choice: Wins) -> bool:
    best = bench.estimate(choice)
    return sum(bench.wins(duel).may_reach(best) for duel in choice.duels) > 1


def _settle(bench: Bench, cases: Mapping[Promise, Cases], trials: int, progress: Progress) -> None:
    every_duel = [duel for its in cases.values() for case in its.values() for duel in bench.deciding(case)]
    bench.play([duel for duel in every_duel if not bench.played(duel)], ceil(trials * _STAGES[0]), _stage(progress, 0))
    for number, part in enumerate(_STAGES[1:], 1):
        enough = trials * sum(_STAGES[: number + 1])
        duels = [duel for promise, its in cases.items() for duel in _in_doubt(bench, promise, its)]
        bench.play(
            [duel for duel in duels if bench.played(duel) < enough], ceil(trials * part), _stage(progress, number)
        )
    close = {promise: its for promise, its in cases.items() if _finding(bench, promise, its).close}
    duels = [duel for promise, its in close.items() for duel in _in_doubt(bench, promise, its)]
    bench.play(duels, trials * CLOSE_CALL, _stage(progress, len(_STAGES)))


def _in_doubt(bench: Bench, promise: Promise, cases: Cases) -> list[Duel]:
    """The duels of the cases that could be the promise's worst."""
    estimates = {label: bench.estimate(case) for label, case in cases.items()}
    shortfalls = {label: Estimate(-promise.margin(value), error) for label, (value, error) in estimates.items()}
    worst = max(shortfalls.values())
    rivals = [cases[label] for label, one in shortfalls.items() if one.error and one.may_reach(worst)]
    return [duel for case in rivals for duel in bench.deciding(case)]


def _finding(bench: Bench, promise: Promise, cases: Cases) -> Finding:
    estimates = {label: bench.estimate(case) for label, case in cases.items()}
    worst = min(estimates, key=lambda label: promise.margin(estimates[label].value))
    figure, error = estimates[worst]
    # Rounding keeps an exact figure that sits on its bound from missing it by a float's last digit.
    margin = round(promise.margin(figure), 12)
    figures = {label: one.value for label, one in estimates.items()}
    return Finding(promise.name, figure, margin >= 0, margin, error, worst, figures)
