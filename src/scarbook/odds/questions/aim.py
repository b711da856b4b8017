"""Where to aim at one target, and what to do with a natural 20."""

from collections import defaultdict
from functools import partial
from operator import attrgetter
from typing import Any, Literal, get_args

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from scarbook.dice import runs
from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, Fighter, anatomy
from scarbook.names import listed, pick
from scarbook.odds.engine.blow_cost import ABOUT_TOLL, Toll, best_on_twenty, every_aim, toll_on_twenty
from scarbook.odds.engine.outcomes import Outcomes, is_lasting, is_located, wear_of
from scarbook.odds.progress import Progress, TooLarge, share, unwatched
from scarbook.odds.questions.assumptions import about_rules, about_target, attack_name, has_morale
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series, chance_cell, number_cell
from scarbook.odds.report.intervals import Z, chosen_seed
from scarbook.rulesets import Ruleset

Ranking = Literal["down", "out", "toll", "vigor", "morale", "wear"]

HORIZON = 50
TRIALS = 200_000
_STEPS = 1_000_000
_TIE = 1e-9
_TITLES = {"toll": "Toll", "vigor": "Vigor at once", "morale": "Morale", "wear": "Wear"}


class Aim(Struct, frozen=True):
    """Averages for one location. `rounds` is until the target falls if every blow goes there; the rest is one blow.

    `margin` is half the 95% interval of `rounds`, if that was simulated.
    """

    at: str
    rounds: float
    toll: float
    vigor: float
    morale: float
    wear: float
    lasting: float
    margin: float | None = None


class Twenty(Struct, frozen=True):
    """A natural 20 at one location: the best choice for each face, and the toll with the bonus always or with those."""

    at: str
    choices: dict[int, str]
    severity: float
    best: float


class AimOdds(Struct, frozen=True):
    """`ranked` is best first."""

    title: str
    by: Ranking
    ranked: tuple[Aim, ...]
    natural_20: tuple[Twenty, ...]
    seed: int | None
    assumptions: tuple[str, ...]
    has_morale: bool = True

    @property
    def method(self) -> Method:
        return "exact" if self.seed is None else "simulated"

    def data(self) -> dict[str, Any]:
        keys = ("by", "ranked", "natural_20", "method", "seed", "assumptions")
        return {key: to_builtins(getattr(self, key), str_keys=True) for key in keys}

    @property
    def _rounds_title(self) -> str:
        return "Rounds to out" if self.by == "out" else "Rounds to down"

    def figures(self) -> dict[str, Cell]:
        unit = _TITLES.get(self.by, self._rounds_title).lower()
        scores = {f"{aim.at}: {unit}": number_cell(_score(aim, self.by)) for aim in self.ranked}
        return {"best": Cell(self.ranked[0].at)} | scores

    def report(self) -> Report:
        scores = tuple(_score(aim, self.by) for aim in self.ranked)
        columns = {"rounds": self._rounds_title, **_TITLES}
        if not self.has_morale:
            del columns["morale"]
        ranked_by = self.by if self.by in _TITLES else "rounds"
        rows = tuple(
            (
                Cell(aim.at),
                *(number_cell(getattr(aim, key), max(scores) if key == ranked_by else None) for key in columns),
                chance_cell(aim.lasting),
            )
            for aim in self.ranked
        )
        twenties = tuple(
            (Cell(one.at), Cell(_advice(one)), number_cell(one.severity), number_cell(one.best))
            for one in self.natural_20
        )
        tables = (
            ReportTable("Locations, best first", ("Aim", *columns.values(), "Lasting wound"), rows),
            ReportTable("On a natural 20", ("Aim", "Best choice, by the roll", "Toll: bonus", "Toll: best"), twenties),
        )
        best = [aim.at for aim, score in zip(self.ranked, scores, strict=True) if abs(score - scores[0]) < _TIE]
        place = 1 + [aim.at for aim in self.ranked].index("reckless")
        note = f"Best: {listed(best)}. The Reckless roll ranks {place} of {len(scores)}."
        if len(best) == len(scores):
            note = "By this measure it makes no difference where the blow lands."
        rough = listed([f"{aim.at} ±{aim.margin:.2f}" for aim in self.ranked if aim.margin is not None], "and")
        basis = f"Exact, but for rounds simulated in {TRIALS:,} trials with seed {self.seed} (95% interval: {rough})"
        labels = tuple(aim.at for aim in self.ranked)
        axis = columns[ranked_by] + (" (fewer is better)" if ranked_by == "rounds" else "")
        chart = Chart("bars", "Aim", axis, labels, (Series("average", scores),), percent=False)
        return Report(self.title, basis if rough else "Exact", (note,), tables, chart, self.assumptions)


def _score(aim: Aim, by: Ranking) -> float:
    return float(getattr(aim, by)) if by in _TITLES else aim.rounds


def _advice(twenty: Twenty) -> str:
    rolls = defaultdict(list)
    for face, choice in twenty.choices.items():
        rolls["bonus" if choice == "severity" else f"move to {choice}"].append(face)
    if len(rolls) == 1:
        return f"always {next(iter(rolls))}"
    return "; ".join(f"{choice} on {runs(found)}" for choice, found in rolls.items())


def aim_odds(
    rules: Ruleset,
    fighter: Fighter,
    blow: Blow,
    *,
    by: Ranking = "down",
    seed: int | None = None,
    name: str = "The target",
    progress: Progress = unwatched,
) -> AimOdds:
    """Every location and the Reckless roll, ranked against `fighter`. The blow's own location is set aside."""
    from scarbook.odds.engine.endurance import Endurance

    if by not in get_args(Ranking):
        pick(by, get_args(Ranking), "ranking")
    if not is_located(rules, blow):
        raise BadInput(f"A blow of {attack_name(blow)} has no location, so there is nowhere to aim.")
    if by == "morale" and not has_morale(rules, fighter):
        raise BadInput(f"{name} is fearless, so no aim costs them any Morale.")
    blow, seed = replace(blow, natural_20=None), chosen_seed(seed)
    outcomes, toll = Outcomes(rules, lambda: progress(0)), Toll(rules, fighter)
    outcomes.expect(every_aim(outcomes, fighter, blow, twenties=True))
    measures = (toll, attrgetter("vigor"), attrgetter("morale"), wear_of, partial(is_lasting, rules))
    until = "out" if by == "out" else "down"
    places = [*anatomy(rules, fighter.body).parts, "reckless"]
    aims = []
    for number, at in enumerate(places):
        aimed = replace(blow, at=at)
        endurance = Endurance(outcomes, fighter, aimed, HORIZON, seed)
        stage = share(progress, number / len(places), (number + 1) / len(places))
        try:
            rounds, margin = _mean_rounds(endurance.exact(until, stage, _STEPS))[0], None
        except TooLarge:
            rounds, variance = _mean_rounds(endurance.simulated(until, TRIALS, stage))
            margin = Z * (variance / TRIALS) ** 0.5
        means = (outcomes.mean(fighter, aimed, measure) for measure in measures)
        aims.append(replace(Aim(at, rounds, *means), margin=margin))
    aims.sort(key=lambda aim: (round(_score(aim, by), 9) * (-1 if by in _TITLES else 1), -round(aim.toll, 9)))
    twenties = tuple(_twenty(outcomes, toll, fighter, replace(blow, at=one.at)) for one in aims if one.at != "reckless")
    assumptions = (
        about_target(rules, fighter, name),
        f"Rounds are the average until {until}, counting at most {HORIZON}, if one blow lands there every round, "
        "with no natural 20s and no treatment. The other columns are averages for the first blow.",
        ABOUT_TOLL,
        f"The natural 20's bonus is +{rules.settings.natural_20_bonus} severity. "
        "The best choice is the one with the highest toll, and the bonus on a tie.",
        *about_rules(rules),
    )
    used = seed if any(aim.margin is not None for aim in aims) else None
    title = f"{name}: where to aim {attack_name(blow)}"
    return AimOdds(title, by, tuple(aims), twenties, used, assumptions, has_morale(rules, fighter))


def _mean_rounds(fallen: list[float]) -> tuple[float, float]:
    """The mean and variance of the rounds played, each of which is played if the target stood after the last."""
    played = [1.0, *(1 - chance for chance in fallen[:-1])]
    mean = sum(played)
    return mean, max(0, sum((2 * before + 1) * chance for before, chance in enumerate(played)) - mean**2)


def _twenty(outcomes: Outcomes, toll: Toll, fighter: Fighter, blow: Blow) -> Twenty:
    best = best_on_twenty(outcomes, toll, fighter, blow)
    choices = {spot.face or 0: str(spot.blow.natural_20) for spot in best}
    chosen = sum(spot.chance * toll_on_twenty(outcomes, toll, fighter, spot) for spot in best)
    return Twenty(str(blow.at), choices, outcomes.mean(fighter, replace(blow, natural_20="severity"), toll), chosen)
