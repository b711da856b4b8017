"""Whether a ruleset keeps the promises that make the game worth playing."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, to_builtins

from scarbook.errors import BadInput
from scarbook.names import counted, listed, pick
from scarbook.odds.progress import Progress, unwatched
from scarbook.odds.promises import PROMISES, Finding
from scarbook.odds.promises.bench import ARMORS, ATTACK_BONUS, DEFENSE, Bench
from scarbook.odds.promises.measuring import measure
from scarbook.odds.questions.assumptions import about_rules
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series
from scarbook.odds.report.intervals import Z, check_count, chosen_seed
from scarbook.rulesets import Ruleset

USUAL_TRIALS = 3200
MAX_TRIALS = 1_000_000
USUAL_SIZE = 4
MAX_SIZE = 20


class BalanceOdds(Struct, frozen=True):
    """`best_aims` is by pairing. `fights` is how many were played in all."""

    promises: tuple[Finding, ...]
    best_aims: dict[str, str]
    fights: int
    trials: int
    seed: int
    assumptions: tuple[str, ...]

    @property
    def method(self) -> Method:
        return "simulated" if self.fights else "exact"

    @property
    def broken(self) -> list[Finding]:
        return [one for one in self.promises if one.kept is False]

    def data(self) -> dict[str, Any]:
        promises = [
            to_builtins(one) | {key: getattr(PROMISES[one.name], key) for key in ("words", "least", "most")}
            for one in self.promises
        ]
        keys = ("best_aims", "method", "fights", "trials", "seed", "assumptions")
        return {"promises": promises} | {key: getattr(self, key) for key in keys}

    def figures(self) -> dict[str, Cell]:
        return {one.name: figure_cell(one) for one in self.promises}

    def summary(self) -> str:
        kept, broken = sum(one.kept is True for one in self.promises), len(self.broken)
        unmeasured = len(self.promises) - kept - broken
        said = f"Kept: {kept} of {counted(len(self.promises), 'promise')}."
        return said + f" Broken: {broken}." * bool(broken) + f" Not measured: {unmeasured}." * bool(unmeasured)

    def report(self) -> Report:
        rows = tuple(
            (Cell(one.name), figure_cell(one), Cell(PROMISES[one.name].wanted), Cell(verdict(one)), Cell(one.worst))
            for one in self.promises
        )
        tables = [ReportTable("The promises", ("Promise", "Figure", "Wanted", "Verdict", "Worst case"), rows)]
        meanings = tuple((Cell(one.name), Cell(PROMISES[one.name].words)) for one in self.promises)
        tables.append(ReportTable("What each figure is", ("Promise", "Its figure"), meanings))
        if self.best_aims:
            aims = tuple((Cell(side), Cell(aim)) for side, aim in self.best_aims.items())
            tables.append(ReportTable("The best aims", ("Pairing", "Best aim"), aims))
        notes = (self.summary(), *(_note(one) for one in self.promises if not one.kept))
        basis = f"Simulated: {self.fights:,} fights, seed {self.seed}" if self.fights else "Exact"
        return Report("The promises of the rules", basis, notes, tuple(tables), self._chart(), self.assumptions)

    def _chart(self) -> Chart:
        measured = [one for one in self.promises if one.figure is not None]
        series = Series("kept", tuple(map(_share_kept, measured)), flagged=tuple(one.name for one in self.broken))
        labels = tuple(one.name for one in measured)
        return Chart("bars", "Promise", "Share of its cases that keep it", labels, (series,))


def figure_cell(finding: Finding) -> Cell:
    if finding.figure is None:
        return Cell("none")
    return Cell(PROMISES[finding.name].shown(finding.figure), finding.figure, flagged=not finding.kept)


def verdict(finding: Finding) -> str:
    if finding.figure is None or finding.margin is None:
        return "not measured"
    promise = PROMISES[finding.name]
    distance = promise.distance(finding.margin)
    said = (
        f"kept, with {distance} to spare" if finding.kept else f"broken by {distance}{promise.or_more(finding.figure)}"
    )
    return f"{said} (a close call)" if finding.close else said


def _note(finding: Finding) -> str:
    promise = PROMISES[finding.name]
    if finding.figure is None:
        return f"Not measured: {promise.name}. {finding.obstacle}"
    figure = f"{promise.shown(finding.figure)} ({finding.worst})"
    return f"Broken: {promise.name}. Its figure is {figure}, and should be {promise.wanted}."


def _share_kept(finding: Finding) -> float:
    margins = [round(PROMISES[finding.name].margin(figure), 12) for figure in finding.cases.values()]
    return sum(margin >= 0 for margin in margins) / len(margins)


def balance_odds(
    rules: Ruleset,
    promises: Iterable[str] | None = None,
    *,
    trials: int | None = None,
    size: int = USUAL_SIZE,
    seed: int | None = None,
    progress: Progress = unwatched,
    workers: int | None = None,
) -> BalanceOdds:
    """Measure every promise, or only those named, with `size` people on each side of a fight.

    A fight that decides a figure is played `trials` times, and most others far fewer.

    >>> from scarbook.rulesets import default_rules, with_value
    >>> rules = with_value(default_rules(), "materials.mail.durability", 40)
    >>> balance_odds(rules, ["durability matters"]).promises[0].kept
    False
    """
    names = list(PROMISES) if promises is None else [pick(name, PROMISES, "promise") for name in promises]
    if not names:
        raise BadInput("Name at least one promise.")
    trials, seed = USUAL_TRIALS if trials is None else trials, chosen_seed(seed)
    check_count("trials", trials, MAX_TRIALS)
    check_count("people on a side", size, MAX_SIZE)
    bench = Bench(rules, size=size, seed=seed, workers=workers)
    findings = measure(bench, [PROMISES[name] for name in dict.fromkeys(names)], trials, progress)
    by_armor = sorted(bench.best_aims, key=lambda side: list(ARMORS).index(side.armor))
    aims = {str(side): bench.best_aims[side] for side in by_armor}
    assumptions = (*(_about_fights(size, trials) if bench.fights_played else ()), _NOT_PLAYTESTED, *about_rules(rules))
    return BalanceOdds(tuple(findings), aims, bench.fights_played, trials, seed, assumptions)


_NOT_PLAYTESTED = "The promises are Scarbook's own and not the game's. They are measured, and have not been playtested."


def _about_fights(size: int, trials: int) -> tuple[str, ...]:
    return (
        f"Fights are {size} against {size}, with the usual Vigor and Morale, attack +{ATTACK_BONUS} and Defense "
        f"{DEFENSE}. A draw is half a win.",
        f"The pairings are sword, mace and spear, each in {listed(list(ARMORS), 'and')}.",
        "The best aim is the part, or the rolled location, that wins most against an equal side that rolls. Both sides "
        "use theirs unless the promise says otherwise.",
        f"A simulated chance is within about {Z * 50 / trials**0.5:.1f} points. Where two aims are nearly as good, "
        "another seed may choose the other, and move a figure further.",
    )
