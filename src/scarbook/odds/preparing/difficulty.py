"""How hard one fight is for a party as it stands, and what each hero risks in it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from msgspec import Struct, to_builtins

from scarbook.characters import Character
from scarbook.odds.engine.policies import Policies
from scarbook.odds.preparing.costs import ABOUT_COSTS, RISKS, Account, Costs
from scarbook.odds.preparing.labels import Difficulty, about_labels, label_for
from scarbook.odds.preparing.meeting import USUAL, arena_for, meet, trials_for
from scarbook.odds.preparing.ratings import USUAL_TRIALS, Rating, ratings
from scarbook.odds.progress import Progress, share, unwatched
from scarbook.odds.report import Cell, Chart, Method, Report, Series, chance_cell, percent
from scarbook.odds.report.intervals import chosen_seed, interval, margin_cell, simulated
from scarbook.rulesets import Ruleset

_TRIALS_UNREINFORCED = 2500
"""That figure is only for comparison, and the label should not wait long for it."""


class DifficultyOdds(Struct, frozen=True):
    """All of it counts any reinforcements from the first round. `unreinforced` is the fight if they never come."""

    difficulty: Difficulty
    wins: float
    draws: float
    costs: Costs
    unreinforced: Rating | None
    trials: int
    seed: int
    side_policies: dict[str, Policies]
    assumptions: tuple[str, ...]
    cautions: tuple[str, ...]
    method: ClassVar[Method] = "simulated"

    def data(self) -> dict[str, Any]:
        chances = {"wins": self.wins, "anyone_down": self.costs.anyone_down}
        intervals = {key: interval(chance, self.trials) for key, chance in chances.items()}
        own = {key: value for key, value in to_builtins(self).items() if key != "costs"}
        return own | self.costs.data(self.trials) | {"method": self.method, "intervals": intervals}

    def figures(self) -> dict[str, Cell]:
        headline = {"difficulty": Cell(self.difficulty), "party wins": chance_cell(self.wins)}
        return headline | {"margin": margin_cell(self.wins, self.trials)} | self.costs.figures()

    def report(self) -> Report:
        heroes = self.costs.heroes[:20]
        notes = [
            f"The party loses {percent(1 - self.wins)} of the time, and someone goes down "
            f"{percent(self.costs.anyone_down)} of the time.",
            *self.costs.notes(),
        ]
        if alone := self.unreinforced:
            notes.append(
                "The reinforcements are counted as there from the first round. If they never come it is "
                f"{alone.difficulty}, and the party loses about {percent(1 - alone.wins)} of the time."
            )
        series = tuple(
            Series(title.lower(), chances, tuple(interval(chance, self.trials) for chance in chances))
            for key, title in RISKS.items()
            for chances in [tuple(getattr(one, key) for one in heroes)]
        )
        chart = Chart("bars", "Hero", "Chance", tuple(one.name for one in heroes), series)
        basis = simulated(self.trials, self.seed)
        title = f"This fight is {self.difficulty}"
        return Report(title, basis, (*notes, *self.cautions), (self.costs.table(),), chart, self.assumptions)


def difficulty_odds(
    rules: Ruleset,
    party: Iterable[Character],
    foes: Iterable[Character],
    *,
    reinforcements: Sequence[Character] = (),
    trials: int | None = None,
    seed: int | None = None,
    policies: Policies = USUAL,
    side_policies: Mapping[str, Policies] = {},
    progress: Progress = unwatched,
) -> DifficultyOdds:
    """Play the `party` against the `foes` and any `reinforcements`. Asking again under the same rules is quicker."""
    foes = list(foes)
    meeting = meet(rules, party, [*foes, *reinforcements], policies, side_policies)
    trials, seed = trials_for(meeting, trials, USUAL_TRIALS), chosen_seed(seed)
    ends = arena_for(rules).ends(meeting.lineup(), trials, seed, progress=share(progress, 0, 0.8))
    account = Account(rules, meeting.party, trials)
    account.add(ends)
    costs, (won, *_, drawn) = account.costs(), ends.tally.wins.tolist()
    unreinforced = None
    if reinforcements and (at_first := meeting.against(foes)).foes:
        [unreinforced] = ratings(rules, [at_first], min(trials, _TRIALS_UNREINFORCED), seed, share(progress, 0.8, 1))
    return DifficultyOdds(
        difficulty=label_for(rules, (trials - won) / trials, costs.anyone_down),
        wins=won / trials,
        draws=drawn / trials,
        costs=costs,
        unreinforced=unreinforced,
        trials=trials,
        seed=seed,
        side_policies=meeting.policies,
        assumptions=(about_labels(rules), *ABOUT_COSTS, *meeting.assumptions(rules)),
        cautions=meeting.cautions(),
    )
