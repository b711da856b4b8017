"""The labels of several fights, each played no more often than its label and its chance need."""

from collections.abc import Sequence
from math import ceil
from operator import add
from typing import TYPE_CHECKING

from msgspec import Struct

from scarbook.odds.preparing.costs import anyone_falls
from scarbook.odds.preparing.labels import Difficulty, label_for, limits
from scarbook.odds.preparing.meeting import Meeting, arena_for, trials_for
from scarbook.odds.progress import Progress, share
from scarbook.odds.report.intervals import Z, interval
from scarbook.rulesets import Ruleset

if TYPE_CHECKING:
    from scarbook.odds.engine.tally import Tally

USUAL_TRIALS = 10_000
"""Enough for any chance to be within one point, 19 times in 20."""
_FIRST_LOOK = 2000
_ONE_POINT = 0.01


class Rating(Struct, frozen=True):
    """A label, with the party's chance of winning and the number of fights that it comes from."""

    difficulty: Difficulty
    wins: float
    trials: int


def ratings(
    rules: Ruleset, meetings: Sequence[Meeting], trials: int | None, seed: int, progress: Progress
) -> list[Rating]:
    """A rating for each meeting, up to the first that is hopeless. With no `trials`, each is to within one point."""
    from scarbook.odds.engine.tally import Tally

    arena, lineups = arena_for(rules), [one.lineup() for one in meetings]
    tallies = arena.play(lineups, trials or _FIRST_LOOK, seed, progress=share(progress, 0, 0.3), workers=1)
    lost_cause = 1 - limits(rules)["deadly"]
    wanted = next((at + 1 for at, one in enumerate(tallies) if _wins_between(one)[1] < lost_cause), len(tallies))
    tallies, lineups = tallies[:wanted], lineups[:wanted]
    if trials is None and any(more := [max(0, _trials_needed(rules, one) - one.trials) for one in tallies]):
        later = arena.play(lineups, more, seed + 1, progress=share(progress, 0.3, 1), workers=1)
        tallies = [Tally(*map(add, one, other)) for one, other in zip(tallies, later, strict=True)]
    found = []
    for meeting, tally in zip(meetings, tallies, strict=False):
        found.append(Rating(_label(rules, meeting, tally, seed), int(tally.wins[0]) / tally.trials, tally.trials))
        if found[-1].difficulty == "hopeless":
            break
    return found


def _wins_between(tally: "Tally") -> tuple[float, float]:
    return interval(int(tally.wins[0]) / tally.trials, tally.trials)


def _trials_needed(rules: Ruleset, tally: "Tally") -> int:
    low, high = _wins_between(tally)
    if any(low <= 1 - limit <= high for limit in limits(rules).values()):
        return USUAL_TRIALS
    least_sure = min(max(low, 0.5), high)
    return ceil(least_sure * (1 - least_sure) * (Z / _ONE_POINT) ** 2)


def _label(rules: Ruleset, meeting: Meeting, tally: "Tally", seed: int) -> Difficulty:
    """A tally has each hero's falls apart, which bound the chance that anyone falls. That usually settles the label."""
    loses = int(tally.wins[1:].sum()) / tally.trials
    falls = [tally.down[at] / tally.trials for at, one in enumerate(meeting.party) if not one.fighter.down]
    at_best = label_for(rules, loses, max(falls, default=0))
    if at_best == label_for(rules, loses, sum(falls)):
        return at_best
    ends = arena_for(rules).ends(meeting.lineup(), trials_for(meeting, None, USUAL_TRIALS), seed)
    return label_for(rules, loses, anyone_falls(meeting.party, ends.down))
