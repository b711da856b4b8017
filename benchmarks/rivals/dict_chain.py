"""`endure` as a plain dictionary of floats, with each state's next steps worked out once."""

from collections import defaultdict
from functools import cache

from benchmarks.rivals.by_hand import DOWN, WAYS, after, blows, start


def endure(name, rounds):
    blows.cache_clear()

    @cache
    def onward(state):
        steps = defaultdict(float)
        for blow, ways in blows(name, tuple(map(bool, state[2]))).items():
            steps[after(state, blow)] += ways / WAYS
        return tuple(steps.items())

    spread, down, curve = {start(name): 1.0}, 0.0, []
    for _ in range(rounds):
        before, spread = spread, defaultdict(float)
        for state, chance in before.items():
            for goal, step in onward(state):
                spread[goal] += chance * step
        down += spread.pop(DOWN, 0.0)
        curve.append(down)
    return curve
