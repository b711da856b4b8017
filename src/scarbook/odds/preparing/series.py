"""Several encounters in a row, with wounds and wear carried from each to the next."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct, to_builtins

from scarbook.characters import Character
from scarbook.errors import BadInput, located
from scarbook.heroes_bane import Fighter
from scarbook.names import counted
from scarbook.odds.engine.policies import Policies
from scarbook.odds.preparing.costs import ABOUT_COSTS, Account, Costs, anyone_falls, armor_cell
from scarbook.odds.preparing.labels import Difficulty, about_labels, label_for
from scarbook.odds.preparing.meeting import USUAL, arena_for, meet, trials_for
from scarbook.odds.preparing.rests import Rest
from scarbook.odds.progress import Progress, share, unwatched
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series, chance_cell, percent
from scarbook.odds.report.intervals import chosen_seed, interval, margin_cell, simulated
from scarbook.rulesets import BROKEN, DEATH_RISK, Ruleset

if TYPE_CHECKING:
    from scarbook.odds.engine.condition_states import Ints
    from scarbook.odds.engine.ends import Ends

MAX_ENCOUNTERS = 12
USUAL_TRIALS = 2500
_ABOUT_SERIES = (
    "The party gives out at the first encounter that it does not win, and goes no further. The costs are counted up "
    "to there, and the days from there. Each label is for the party as it arrives. Reinforcements are there from the "
    "first round, and no armor is repaired.",
    "Treatment ends bleeding, fire, chill and poison at once. Without it they run their course, and bleeding ends in a "
    "death risk. The down and the broken sit out until a day of rest brings them back. No death risk is settled, so "
    "whoever is down with one stays out.",
)


class Stage(Struct, frozen=True):
    """One encounter of a series."""

    name: str
    foes: Sequence[Character]


class StageOdds(Struct, frozen=True):
    """The chances that the party `reaches` an encounter, and that it `gives_out` there, are of the whole series.

    The others are of the times that it is reached, and are `None` if it never was. `rest` comes before it.
    """

    name: str
    rest: Rest | None
    reaches: float = 0.0
    gives_out: float = 0.0
    difficulty: Difficulty | None = None
    wins: float | None = None
    able_heroes: float | None = None
    armor_lost: float | None = None


class SeriesOdds(Struct, frozen=True):
    """`wins` is the chance that the party wins every encounter."""

    encounters: tuple[StageOdds, ...]
    wins: float
    costs: Costs
    trials: int
    seed: int
    assumptions: tuple[str, ...]
    cautions: tuple[str, ...]
    method: ClassVar[Method] = "simulated"

    @property
    def gives_out_at(self) -> int | None:
        """The number, from 1, of the encounter that most often ends the series, if any does."""
        chances = [one.gives_out for one in self.encounters]
        return chances.index(max(chances)) + 1 if any(chances) else None

    def data(self) -> dict[str, Any]:
        own = {key: value for key, value in to_builtins(self).items() if key != "costs"}
        more = {"gives_out_at": self.gives_out_at, "intervals": {"wins": interval(self.wins, self.trials)}}
        return own | self.costs.data(self.trials) | more | {"method": self.method}

    def figures(self) -> dict[str, Cell]:
        stages = {f"gives out at {at}": chance_cell(one.gives_out) for at, one in enumerate(self.encounters, 1)}
        whole = {"party wins": chance_cell(self.wins), "margin": margin_cell(self.wins, self.trials)}
        return whole | stages | self.costs.figures()

    def report(self) -> Report:
        names = tuple(f"{at}. {one.name}" for at, one in enumerate(self.encounters, 1))
        verdict = f"The party gets through {percent(self.wins)} of the time."
        if at := self.gives_out_at:
            worst = self.encounters[at - 1]
            verdict += f" It most often gives out at encounter {at}, {worst.name} ({percent(worst.gives_out)})."
        columns = ("Encounter", "Gives out", "Label", "Gets there", "Able heroes", "Armor lost", "Before it")
        rows = tuple((Cell(name), *_cells(one)) for name, one in zip(names, self.encounters, strict=True))
        chances = (*(one.gives_out for one in self.encounters), self.wins)
        series = Series("chance", chances, tuple(interval(chance, self.trials) for chance in chances))
        return Report(
            title=f"A series of {counted(len(names), 'encounter')}",
            basis=simulated(self.trials, self.seed),
            notes=(verdict, *self.costs.notes(), *self.cautions),
            tables=(ReportTable("Each encounter", columns, rows), self.costs.table()),
            chart=Chart("bars", "Encounter", "Where the party gives out", (*names, "Gets through"), (series,)),
            assumptions=self.assumptions,
        )


def _cells(one: StageOdds) -> tuple[Cell, ...]:
    unknown = Cell("–")
    return (
        chance_cell(one.gives_out),
        Cell(one.difficulty) if one.difficulty else unknown,
        chance_cell(one.reaches),
        unknown if one.able_heroes is None else Cell(f"{one.able_heroes:.1f}", one.able_heroes),
        unknown if one.armor_lost is None else armor_cell(one.armor_lost),
        Cell(str(one.rest)) if one.rest else unknown,
    )


def series_odds(
    rules: Ruleset,
    party: Iterable[Character],
    encounters: Sequence[Stage],
    rests: Sequence[Rest] = (Rest(),),
    *,
    trials: int | None = None,
    seed: int | None = None,
    policies: Policies = USUAL,
    side_policies: Mapping[str, Policies] = {},
    progress: Progress = unwatched,
) -> SeriesOdds:
    """Play the `party` through the `encounters`. `rests` has one rest for all the gaps, or one for each."""
    import numpy as np

    before = _rests_before(len(encounters), rests)
    for stage in encounters:
        if not any(one.status == "in the fight" for one in stage.foes):
            raise BadInput(f"{stage.name} has no foes.")
    whole = meet(rules, party, [one for stage in encounters for one in stage.foes], policies, side_policies)
    meetings = [whole.against(stage.foes) for stage in encounters]
    trials, seed = min(trials_for(one, trials, USUAL_TRIALS) for one in meetings), chosen_seed(seed)
    journey = _Journey(rules, whole.party, np.arange(trials))
    stages = []
    for at, (stage, meeting, rest) in enumerate(zip(encounters, meetings, before, strict=True)):
        part = share(progress, at / len(encounters), (at + 1) / len(encounters))
        if not len(journey.going):
            stages.append(StageOdds(stage.name, rest))
            continue
        starts = journey.after(rest, share(part, 0, 0.5)) if rest else {}
        with located(stage.name):
            ends = arena_for(rules).ends(
                meeting.lineup(), len(journey.going), seed + at, starts=starts, progress=share(part, 0.5, 1)
            )
        stages.append(journey.fought(stage.name, rest, ends, starts))
    assumptions = (*_ABOUT_SERIES, about_labels(rules), *ABOUT_COSTS, *whole.assumptions(rules))
    wins, costs = len(journey.going) / trials, journey.account.costs()
    return SeriesOdds(tuple(stages), wins, costs, trials, seed, assumptions, whole.cautions())


def _rests_before(encounters: int, rests: Sequence[Rest]) -> list[Rest | None]:
    if not 1 <= encounters <= MAX_ENCOUNTERS:
        raise BadInput(f"A series has from 1 to {MAX_ENCOUNTERS} encounters, and this one has {encounters}.")
    gaps = encounters - 1
    if len(rests) not in (1, gaps):
        raise BadInput(f"With {counted(gaps, 'gap')} between the encounters, give one rest for all or one for each.")
    return [None, *(list(rests) * gaps)[:gaps]]


class _Journey:
    """A party on its way through a series. `going` has the trials in which it has won every fight so far."""

    _last: "Ends"

    def __init__(self, rules: Ruleset, party: Sequence[Character], going: "Ints") -> None:
        self._rules, self._party, self._trials = rules, party, len(going)
        self.going, self.account = going, Account(rules, party, len(going))

    def fought(self, name: str, rest: Rest | None, ends: "Ends", starts: Mapping[int, list[Fighter]]) -> StageOdds:
        import numpy as np

        self.account.add(ends, self.going)
        reached, size = len(self.going), len(self._party)
        self.going, self._last = self.going[ends.winner == 0], ends
        lost = reached - len(self.going)
        arrivals = [starts.get(at, [one.fighter]) for at, one in enumerate(self._party)]
        came_down = np.array([[fighter.down for fighter in own] for own in arrivals]).T
        anyone_down = anyone_falls(self._party, ends.down[:, :size] & ~came_down)
        return StageOdds(
            name,
            rest,
            reaches=reached / self._trials,
            gives_out=lost / self._trials,
            difficulty=label_for(self._rules, lost / reached, anyone_down),
            wins=len(self.going) / reached,
            able_heroes=sum(sum(not fighter.out for fighter in own) / len(own) for own in arrivals),
            armor_lost=float(ends.durability_lost[:, :size].sum() / reached),
        )

    def after(self, rest: Rest, progress: Progress) -> dict[int, list[Fighter]]:
        """Each hero as they begin the next fight, in each trial. What befalls them in the rest is counted too."""
        tended, rested = cache(partial(rest.tended, self._rules)), cache(partial(rest.rested, self._rules))
        starts: dict[int, list[Fighter]] = {at: [] for at in range(len(self._party))}
        won = (self._last.winner == 0).nonzero()[0].tolist()
        for done, (trial, in_last) in enumerate(zip(self.going.tolist(), won, strict=True)):
            progress(done / len(won))
            for at, own in starts.items():
                fighter = tended(self._last.fighter(in_last, at))
                self.account.down[trial, at] |= fighter.down
                self.account.broken[trial, at] |= fighter.has(BROKEN)
                self.account.death_risk[trial, at] |= fighter.has(DEATH_RISK)
                own.append(rested(fighter))
        return starts
