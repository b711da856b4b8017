"""A typical fight and a one-in-twenty fight, told blow by blow.

Many fights are simulated to learn how bad each result is among the rest. Then fights are played through the real
rules, one after another, until one falls where each story is wanted.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from msgspec import Struct, to_builtins

from scarbook.characters import Character
from scarbook.heroes_bane import Fighter
from scarbook.names import counted, listed
from scarbook.odds.engine.policies import Policies
from scarbook.odds.preparing.meeting import USUAL, Meeting, arena_for, meet, trials_for
from scarbook.odds.preparing.ratings import USUAL_TRIALS
from scarbook.odds.preparing.real_fight import RealFight
from scarbook.odds.progress import Progress, TooLarge, share, unwatched
from scarbook.odds.report import Cell, Chart, Method, Report, Series, percent
from scarbook.odds.report.intervals import chosen_seed, simulated
from scarbook.odds.report.shape import Chapter, Story
from scarbook.rulesets import DEATH_RISK, Ruleset

if TYPE_CHECKING:
    from scarbook.odds.engine.ends import Ends

MAX_FIGHTERS = 60
_WANTED = {"A typical night": 0.5, "One bad night": 0.05}
"""The share of fights that go worse than each story."""
_NEAR_ENOUGH = 0.005
_MOST_TRIES = 600
_ABOUT_REPLAY = (
    "Fights are ranked by whether the party loses, then by its death risks, by how many go down, by how many take a "
    "lasting wound, and by the Vigor that it has left. Any reinforcements are there from the first round.",
    "Each story is a real fight under these rules. Nothing in the campaign changes.",
)


class _Badness(NamedTuple):
    """How a fight went for the party. A worse one compares as greater."""

    lost: int
    death_risks: int
    down: int
    lasting_wounds: int
    minus_vigor_left: int


class HeroAfter(Struct, frozen=True):
    """A hero as the fight leaves them. `lasting_wound` counts only one from this fight."""

    name: str
    fighter: Fighter
    lasting_wound: bool


class Night(Struct, frozen=True):
    """One fight. `worse` is the share of fights that go worse for the party, and `as_bad` adds those that tie."""

    title: str
    won: bool
    rounds: int
    worse: float
    as_bad: float
    heroes: tuple[HeroAfter, ...]
    chapters: tuple[Chapter, ...]

    def summary(self) -> str:
        fates = {
            "Down": [one.name for one in self.heroes if one.fighter.down],
            "Broken": [one.name for one in self.heroes if one.fighter.out and not one.fighter.down],
            "A lasting wound": [one.name for one in self.heroes if one.lasting_wound],
            "A death risk, for the GM to settle": [one.name for one in self.heroes if one.fighter.has(DEATH_RISK)],
        }
        costs = " ".join(f"{fate}: {listed(names, 'and')}." for fate, names in fates.items() if names)
        result = f"The party {'wins' if self.won else 'loses'} in {counted(self.rounds, 'round')}."
        return f"{result} {costs or 'Everyone is on their feet.'} {percent(self.worse)} of fights go worse."


class Replay(Struct, frozen=True):
    typical: Night
    bad: Night
    trials: int
    seed: int
    assumptions: tuple[str, ...]
    cautions: tuple[str, ...]
    method: ClassVar[Method] = "simulated"

    def data(self) -> dict[str, Any]:
        return {**to_builtins(self), "method": self.method}

    def figures(self) -> dict[str, Cell]:
        found: dict[str, Cell] = {}
        for name, night in (("typical", self.typical), ("bad", self.bad)):
            down = sum(one.fighter.down for one in night.heroes)
            found |= {f"{name} rounds": Cell(str(night.rounds), night.rounds), f"{name} down": Cell(str(down), down)}
        return found

    def report(self) -> Report:
        nights = self.typical, self.bad
        left = tuple(Series(one.title, tuple(hero.fighter.vigor for hero in one.heroes)) for one in nights)
        return Report(
            title="A typical night, and one in twenty",
            basis=simulated(self.trials, self.seed),
            notes=(*(f"{one.title}. {one.summary()}" for one in nights), *self.cautions),
            tables=(),
            chart=Chart("bars", "Hero", "Vigor left", tuple(one.name for one in self.bad.heroes), left, percent=False),
            assumptions=self.assumptions,
            stories=tuple(Story(one.title, one.chapters) for one in nights),
        )


def replay_fights(
    rules: Ruleset,
    party: Iterable[Character],
    foes: Iterable[Character],
    *,
    trials: int | None = None,
    seed: int | None = None,
    policies: Policies = USUAL,
    side_policies: Mapping[str, Policies] = {},
    progress: Progress = unwatched,
) -> Replay:
    """Two fights of the `party` against the `foes`: the middle one, and one that only one in twenty is worse than."""
    meeting = meet(rules, party, foes, policies, side_policies)
    if len(meeting.everyone) > MAX_FIGHTERS:
        raise TooLarge(f"A fight can be told blow by blow for at most {MAX_FIGHTERS} characters.")
    trials, seed, arena = trials_for(meeting, trials, USUAL_TRIALS), chosen_seed(seed), arena_for(rules)
    ranking = _Ranking(arena.ends(meeting.lineup(), trials, seed, progress=share(progress, 0, 0.2)), len(meeting.party))
    nearest = dict.fromkeys(_WANTED, (2.0, 0))
    for number in range(_MOST_TRIES):
        progress(0.2 + 0.8 * number / _MOST_TRIES)
        own_seed = seed * _MOST_TRIES + number
        worse, as_bad = ranking.place(_badness(meeting, RealFight(arena.outcomes, meeting, own_seed)))
        for title, wanted in _WANTED.items():
            nearest[title] = min(nearest[title], (max(worse - wanted, wanted - as_bad, 0), own_seed))
        if all(off_by <= _NEAR_ENOUGH for off_by, _ in nearest.values()):
            break
    typical, bad = (
        _night(title, meeting, RealFight(arena.outcomes, meeting, own_seed, told=True), ranking)
        for title, (_, own_seed) in nearest.items()
    )
    return Replay(typical, bad, trials, seed, (*_ABOUT_REPLAY, *meeting.assumptions(rules)), meeting.cautions())


class _Ranking:
    """The simulated fights in order, from the party's best to its worst."""

    def __init__(self, ends: "Ends", size: int) -> None:
        counts = (ends.death_risk, ends.down, ends.lasting_wound, -ends.vigor)
        columns = [ends.winner != 0, *(one[:, :size].sum(axis=1) for one in counts)]
        self._in_order = sorted(map(_Badness, *(column.tolist() for column in columns)))

    def place(self, badness: _Badness) -> tuple[float, float]:
        """The share of fights that are worse than this, and the share that are at least as bad."""
        count = len(self._in_order)
        return 1 - bisect_right(self._in_order, badness) / count, 1 - bisect_left(self._in_order, badness) / count


def _heroes_after(meeting: Meeting, fight: RealFight) -> tuple[HeroAfter, ...]:
    return tuple(
        HeroAfter(one.name, end, any(wound.lasting for wound in end.wounds[len(one.fighter.wounds) :]))
        for one, end in zip(meeting.party, fight.fighters, strict=False)
    )


def _badness(meeting: Meeting, fight: RealFight) -> _Badness:
    heroes = _heroes_after(meeting, fight)
    return _Badness(
        lost=fight.sides_left != {meeting.party[0].side},
        death_risks=sum(one.fighter.has(DEATH_RISK) for one in heroes),
        down=sum(one.fighter.down for one in heroes),
        lasting_wounds=sum(one.lasting_wound for one in heroes),
        minus_vigor_left=-sum(one.fighter.vigor for one in heroes if not one.fighter.down),
    )


def _night(title: str, meeting: Meeting, fight: RealFight, ranking: _Ranking) -> Night:
    badness = _badness(meeting, fight)
    worse, as_bad = ranking.place(badness)
    heroes, chapters = _heroes_after(meeting, fight), tuple(fight.chapters)
    return Night(title, not badness.lost, fight.rounds, worse, as_bad, heroes, chapters)
