"""Who wins a fight, how long it takes and what it costs, from playing it many times."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from math import sqrt
from typing import Any, ClassVar

from msgspec import Struct, to_builtins

from scarbook.characters import Character
from scarbook.errors import BadInput
from scarbook.heroes_bane import anatomy
from scarbook.heroes_bane.attack import penalty_counts
from scarbook.names import listed, pick
from scarbook.odds.engine.policies import Policies, has_location
from scarbook.odds.progress import Progress, unwatched
from scarbook.odds.questions.assumptions import about_rules
from scarbook.odds.report import Cell, Chart, Method, Report, ReportTable, Series, chance_cell, number_cell, percent
from scarbook.odds.report.intervals import Z, check_count, chosen_seed, interval, margin_cell, simulated
from scarbook.reading import load
from scarbook.rulesets import Ruleset

MAX_TRIAL_SLOTS = 2_000_000_000
"""Trials times characters."""
USUAL_TRIALS = 100_000
_USUAL_SLOTS = 2_000_000
_FATES = {"down": "Down", "out": "Out", "death_risk": "Death risk", "lasting_wound": "Lasting wound"}
_USUAL = Policies()


class Fate(Struct, frozen=True):
    """One character's chance of ending the fight in each way."""

    name: str
    side: str
    down: float
    out: float
    death_risk: float
    lasting_wound: float


class FightOdds(Struct, frozen=True):
    """`lengths[n]` is the share of fights that end in round `n`. `side_policies` has those of every side."""

    wins: dict[str, float]
    draws: float
    lengths: tuple[float, ...]
    characters: tuple[Fate, ...]
    trials: int
    seed: int
    policies: Policies
    assumptions: tuple[str, ...]
    side_policies: dict[str, Policies]
    method: ClassVar[Method] = "simulated"

    @property
    def mean_rounds(self) -> float:
        return sum(number * share for number, share in enumerate(self.lengths))

    @property
    def rounds_margin(self) -> float:
        """Half the 95% interval of `mean_rounds`."""
        mean = self.mean_rounds
        return Z * sqrt(sum((n - mean) ** 2 * share for n, share in enumerate(self.lengths)) / self.trials)

    def over_by(self, level: float) -> int:
        """The round by which this share of fights is over."""
        return next(number for number, share in enumerate(accumulate(self.lengths)) if share >= level - 1e-12)

    def data(self) -> dict[str, Any]:
        mean, margin = self.mean_rounds, self.rounds_margin
        return {
            "wins": self.wins,
            "draws": self.draws,
            "trials": self.trials,
            "seed": self.seed,
            "method": self.method,
            "intervals": {
                "wins": {side: interval(share, self.trials) for side, share in self.wins.items()},
                "draws": interval(self.draws, self.trials),
                "mean_rounds": (mean - margin, mean + margin),
            },
            "rounds": {"mean": mean, "median": self.over_by(0.5), "ends_in_round": self.lengths[1:]},
            "characters": [
                {**to_builtins(one), "intervals": {key: interval(getattr(one, key), self.trials) for key in _FATES}}
                for one in self.characters
            ],
            "policies": to_builtins(self.policies),
            "side_policies": to_builtins(self.side_policies),
            "assumptions": self.assumptions,
        }

    def _results(self) -> dict[str, float]:
        return {f"{side} win": share for side, share in self.wins.items()} | {"draw": self.draws}

    def figures(self) -> dict[str, Cell]:
        figures = {name: chance_cell(share) for name, share in self._results().items()}
        widest = max(self._results().values(), key=lambda share: share * (1 - share))
        figures |= {"margin": margin_cell(widest, self.trials), "average rounds": number_cell(self.mean_rounds)}
        return figures | {f"{one.name} down": chance_cell(one.down) for one in self.characters}

    def report(self) -> Report:
        results, trials = self._results(), self.trials
        who = tuple((Cell(name), chance_cell(p, bar=True), margin_cell(p, trials)) for name, p in results.items())
        fates = tuple(
            (
                Cell(one.name),
                Cell(one.side),
                *(chance_cell(share, bar=not at) for at, share in enumerate(shares)),
                margin_cell(max(shares, key=lambda share: share * (1 - share)), trials),
            )
            for one in self.characters
            for shares in [[getattr(one, key) for key in _FATES]]
        )
        first, last = self.over_by(0.001), self.over_by(0.999)
        lengths = tuple((Cell(str(n)), chance_cell(self.lengths[n], bar=True)) for n in range(first, last + 1))
        tables = (
            ReportTable("Who wins", ("Result", "Chance", "Margin"), who),
            ReportTable("At the end", ("Character", "Side", *_FATES.values(), "Margin"), fates),
            ReportTable("The round in which it ends", ("Round", "Chance"), lengths),
        )
        likeliest = max(results, key=results.__getitem__)
        notes = (
            f"Most likely: {likeliest}, {percent(results[likeliest])} of the time.",
            f"It takes {self.mean_rounds:.2f} ±{self.rounds_margin:.2f} rounds on average. "
            f"Half are over by round {self.over_by(0.5)}, and nine in ten by round {self.over_by(0.9)}.",
        )
        shares = [*results.values(), *(one.down for one in self.characters[:20])]
        labels = (*results, *(f"{one.name} down" for one in self.characters[:20]))
        series = Series("chance", tuple(shares), tuple(interval(share, trials) for share in shares))
        chart = Chart("bars", "Result", "Chance", labels, (series,))
        title = f"A fight: {' against '.join(self.wins)}"
        return Report(title, simulated(trials, self.seed), notes, tables, chart, self.assumptions)


def fight_odds(
    rules: Ruleset,
    characters: Iterable[Character],
    *,
    trials: int | None = None,
    seed: int | None = None,
    policies: Policies = _USUAL,
    side_policies: Mapping[str, Policies] = {},
    progress: Progress = unwatched,
    workers: int | None = None,
) -> FightOdds:
    """Play out a fight among those `characters` who are in the fight. A seed gives one result for any `workers`.

    A side that is named in `side_policies` follows those, and every other side follows `policies`.
    """
    from scarbook.odds.engine.arena import Arena, Lineup
    from scarbook.odds.engine.tally import Tally

    present = [one for one in characters if one.status == "in the fight"]
    sides = list(dict.fromkeys(one.side for one in present))
    Lineup(present).check()
    policies = checked_policies(rules, policies, present)
    followed = dict.fromkeys(sides, policies)
    for typed, own in side_policies.items():
        side = pick(typed, sides, "side")
        followed[side] = checked_policies(rules, own, [one for one in present if one.side != side])
    present.sort(key=lambda one: sides.index(one.side))
    trials = min(USUAL_TRIALS, _USUAL_SLOTS // len(present)) if trials is None else trials
    check_count("trials", trials, MAX_TRIAL_SLOTS // len(present))
    seed = chosen_seed(seed)
    [tally] = Arena(rules).play([Lineup(present, followed)], trials, seed, progress=progress, workers=workers)
    shares = Tally(*(counts / trials for counts in tally))
    *wins, draws = shares.wins.tolist()
    lengths = shares.lengths.tolist()
    while not lengths[-1]:
        lengths.pop()
    fates = tuple(
        Fate(one.name, one.side, **{key: float(getattr(shares, key)[at]) for key in _FATES})
        for at, one in enumerate(present)
    )
    by_side = dict(zip(sides, wins, strict=True))
    assumptions = about_fight(rules, present, followed)
    return FightOdds(by_side, draws, tuple(lengths), fates, trials, seed, policies, assumptions, followed)


def about_fight(rules: Ruleset, present: list[Character], followed: dict[str, Policies]) -> tuple[str, ...]:
    unarmed = [one.name for one in present if not one.attacks]
    return (
        "The attack roll is a house rule: each round everyone able attacks once, in an order drawn for the fight, and "
        f"lands on d20 + attack + accuracy − penalties ≥ Defense ({rules.fight.defense} unless given) + shield − "
        f"penalties{' + the cost of the aim' * rules.fight.aim}. The attack and its aim are chosen before the roll.",
        *(
            f"The {kind} penalty counts for nothing here: the rules for simulated fights take it from neither "
            "the attack nor Defense."
            for kind in _penalty_kinds(rules, present)
            if not penalty_counts(rules, kind)
        ),
        *(
            f"{one.name} takes {one.turns} turns a round, each with one attack and its own place in the order."
            for one in present
            if one.turns > 1
        ),
        *_policies_in_words(followed),
        "The down and the broken are out, and their conditions still tick. No one flees or is treated. The fight ends "
        f"the moment that one side is left. With none left, or after {rules.fight.rounds} rounds, it is a draw.",
        "A death risk is a question for the GM, not a death. Lasting wounds count only those from this fight.",
        *([f"With no saved attack, and so not attacking: {listed(unarmed, 'and')}."] if unarmed else []),
        *about_rules(rules),
    )


def _policies_in_words(followed: dict[str, Policies]) -> list[str]:
    sides_of = {one: [side for side in followed if followed[side] == one] for one in followed.values()}
    return [
        one.in_words(f"Among the {listed(sides, 'and')}, everyone") if len(sides_of) > 1 else one.in_words()
        for one, sides in sides_of.items()
    ]


def _penalty_kinds(rules: Ruleset, present: list[Character]) -> list[str]:
    """The kinds of penalty that these characters have, or that a wound could give them."""
    bodies = {one.fighter.body for one in present}
    possible = {rules.parts[part].penalty for body in bodies for part in anatomy(rules, body).parts.values()}
    held = {kind for one in present for kind in one.fighter.penalties}
    return sorted(kind for kind in possible | held if kind)


def checked_policies(rules: Ruleset, policies: Policies, targets: list[Character]) -> Policies:
    policies = load(to_builtins(policies), Policies, "policies")
    aim = policies.aim
    if aim not in ("rolled", "best") and not any(has_location(rules, one.fighter, aim) for one in targets):
        meant = anatomy(rules, targets[0].fighter.body).location(aim)
        raise BadInput(f"To aim there, write {meant}.")
    return policies
