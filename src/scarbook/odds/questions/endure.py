"""How long a target lasts under one blow a round, and how long their armor does."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct, to_builtins

from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, Fighter
from scarbook.names import counted
from scarbook.odds.engine.outcomes import Outcomes
from scarbook.odds.progress import Progress, TooLarge, share, unwatched
from scarbook.odds.questions.assumptions import about_blow, about_rules, about_target, attack_name
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series, chance_cell, percent
from scarbook.odds.report.intervals import check_count, chosen_seed, interval, margin_cell, simulated
from scarbook.rulesets import Ruleset

Until = Literal["down", "out"]

MAX_ROUNDS = 1000
MAX_BLOWS = 100_000_000_000
FALLBACK_TRIALS = 1_000_000
SIDE_TRIALS = 10_000
"""For the lesser findings, on Morale and on armor, where those are simulated."""


class PieceLife(Struct, frozen=True):
    """`median` is `None` if that is past `MAX_ROUNDS`. `destroyed` is the chance by the last round asked for."""

    name: str
    wears: bool
    median: int | None
    destroyed: float

    @property
    def lasts(self) -> Cell:
        return _round_cell(self.median, MAX_ROUNDS) if self.wears else Cell("never")


class EndureOdds(Struct, frozen=True):
    """`down_by_round` is cumulative from round 1, and counts the broken too if `until` is `out`.

    `out_by_round` always counts both, and like `pieces` is empty without details.
    `trials` and `seed` are `None` on an exact answer.
    """

    title: str
    until: Until
    down_by_round: tuple[float, ...]
    out_by_round: tuple[float, ...]
    pieces: tuple[PieceLife, ...]
    trials: int | None
    seed: int | None
    assumptions: tuple[str, ...]
    pieces_exact: bool = True
    """The life of armor can be simulated though the rest is exact."""

    @property
    def method(self) -> Method:
        return "simulated" if self.trials else "exact"

    @property
    def median(self) -> int | None:
        """The round by which the chance is even, if that is among those asked for."""
        return _reaching(self.down_by_round, 0.5)

    @property
    def worst_tenth(self) -> int | None:
        """The round by which the unluckiest tenth have fallen."""
        return _reaching(self.down_by_round, 0.1)

    @property
    def morale_first(self) -> bool:
        """Whether, at the end of some round, at least one in twenty is broken and not yet down."""
        return self._broken_only()[0] >= 0.05

    @property
    def intervals(self) -> tuple[tuple[float, float], ...]:
        return tuple(interval(chance, self.trials) for chance in self.down_by_round) if self.trials else ()

    def _broken_only(self) -> tuple[float, int]:
        gaps = [out - down for out, down in zip(self.out_by_round, self.down_by_round, strict=False)] or [0.0]
        return max(gaps), gaps.index(max(gaps)) + 1

    def data(self) -> dict[str, Any]:
        keys = ["down_by_round", "method", "until", "median", "worst_tenth", "out_by_round", "morale_first", "pieces"]
        keys += ["trials", "seed", "intervals"] if self.trials else []
        return {key: to_builtins(getattr(self, key)) for key in (*keys, "assumptions")}

    def figures(self) -> dict[str, Cell]:
        rounds = len(self.down_by_round)
        marks = sorted({-(-rounds * fifth // 5) for fifth in range(1, 6)})
        return {
            "median": _round_cell(self.median, rounds),
            "worst tenth": _round_cell(self.worst_tenth, rounds),
            **{f"{self.until} by round {mark}": chance_cell(self.down_by_round[mark - 1]) for mark in marks},
            **{f"{name} destroyed": piece.lasts for name, piece in _told_apart(self.pieces).items()},
        }

    def report(self) -> Report:
        rounds = len(self.down_by_round)
        by_round = {self.until.capitalize(): [chance_cell(chance, bar=True) for chance in self.down_by_round]}
        series = [Series(self.until, self.down_by_round, self.intervals)]
        if self.trials:
            by_round["Margin"] = [margin_cell(chance, self.trials) for chance in self.down_by_round]
        notes = [
            f"Median: {self.until} {_by(self.median, rounds)}. Worst tenth: {_by(self.worst_tenth, rounds)}.",
        ]
        if self.morale_first:
            gap, when = self._broken_only()
            out = _reaching(self.out_by_round, 0.5)
            notes.append(
                f"Morale would {'sometimes ' * (out == self.median)}go first: after round {when}, {percent(gap)} are "
                f"broken but not down. Counting them, the median is out {_by(out, rounds)}."
            )
            by_round["Down or broken"] = [chance_cell(chance) for chance in self.out_by_round]
            series.append(Series("down or broken", self.out_by_round))
        labels = tuple(str(number) for number in range(1, rounds + 1))
        rows = tuple(zip(map(Cell, labels), *by_round.values(), strict=True))
        tables = [ReportTable("By the end of each round", ("Round", *by_round), rows)]
        if self.pieces:
            lives = tuple(
                (Cell(name), piece.lasts, chance_cell(piece.destroyed, bar=True))
                for name, piece in _told_apart(self.pieces).items()
            )
            tables.append(ReportTable("Armor", ("Piece", "Destroyed (median)", f"By round {rounds}"), lives))
        chart = Chart("lines", "Round", f"Chance of being {self.until}", labels, tuple(series))
        basis = simulated(self.trials, self.seed or 0) if self.trials else "Exact"
        return Report(self.title, basis, tuple(notes), tuple(tables), chart, self.assumptions)


def _reaching(chances: Sequence[float], level: float) -> int | None:
    return next((number for number, chance in enumerate(chances, 1) if chance >= level), None)


def _round_cell(number: int | None, last: int) -> Cell:
    return Cell(f"round {number}" if number else f"after round {last}", number)


def _by(number: int | None, last: int) -> str:
    return f"by round {number}" if number else f"after round {last}, if at all"


def _told_apart(pieces: Sequence[PieceLife]) -> dict[str, PieceLife]:
    names = [piece.name for piece in pieces]
    return {
        f"{piece.name} ({place})" if names.count(piece.name) > 1 else piece.name: piece
        for place, piece in enumerate(pieces, 1)
    }


def endure_odds(
    rules: Ruleset,
    fighter: Fighter,
    blow: Blow,
    rounds: int = 20,
    *,
    until: Until = "down",
    simulate: int | None = None,
    seed: int | None = None,
    details: bool = True,
    name: str = "The target",
    progress: Progress = unwatched,
    workers: int | None = None,
) -> EndureOdds:
    """The chance that `fighter` has fallen by each round. Exact, unless it is too large or `simulate` gives trials.

    Without `details` it leaves out Morale and the life of armor, which take about half the time.

    >>> from scarbook.rulesets import default_rules
    >>> endure_odds(default_rules(), Fighter(12, 12, 6, 6, "humanoid"), Blow("slashing")).median
    3
    """
    from scarbook.odds.engine.endurance import Endurance

    check_count("rounds", rounds, MAX_ROUNDS)
    if until not in ("down", "out"):
        raise BadInput("A target can be followed until they are down or out.")
    if simulate is not None:
        check_count("trials", simulate, MAX_BLOWS // rounds)
    endurance = Endurance(Outcomes(rules, lambda: progress(0)), fighter, blow, rounds, chosen_seed(seed), workers)
    assumptions = [
        about_blow(rules, fighter, blow),
        about_target(rules, fighter, name),
        "One such blow lands each round, and then conditions tick. Nothing is treated or repaired.",
        "Down means collapsed, and out means down or broken.",
    ]
    trials, main = simulate, share(progress, 0, 0.9)
    if not trials:
        try:
            fallen = endurance.exact(until, main)
        except TooLarge:
            trials = FALLBACK_TRIALS
            assumptions.append("This is past the size that can be worked out exactly, so it was simulated.")
    if trials:
        fallen = endurance.simulated(until, trials, main)
    rest = share(progress, 0.9, 1)
    rough = f"from {SIDE_TRIALS:,} trials with seed {endurance.seed}, so within about one point"
    out = fallen
    if until == "down" and details:
        out, exactly = endurance.out_by_round(SIDE_TRIALS, rest, exact=not trials)
        out = list(map(max, out, fallen))
        assumptions += [] if exactly else [f"The chance of being down or broken is simulated, {rough}."]
    curves, exactly = endurance.destroyed_by_round(MAX_ROUNDS, SIDE_TRIALS, lambda: rest(1)) if details else ({}, True)
    pieces = tuple(
        PieceLife(piece.name, True, _reaching(curves[at], 0.5), curves[at][rounds - 1])
        if at in curves
        else PieceLife(piece.name, False, None, 0.0)
        for at, piece in enumerate(fighter.armor)
        if piece.intact and details
    )
    if pieces:
        how = "" if exactly else f" It is simulated, {rough}."
        assumptions.append(f"The life of armor is as if blows went on after its wearer fell.{how}")
    title = f"{name}: {counted(rounds, 'round')} of {attack_name(blow)}"
    used = endurance.seed if trials else None
    return EndureOdds(
        title,
        until,
        tuple(fallen),
        tuple(out) if details else (),
        pieces,
        trials,
        used,
        (*assumptions, *about_rules(rules)),
        exactly,
    )
