"""`endure` and `bag` in icepool."""

from collections import Counter
from functools import cache

from icepool import Deck, Die, Vector

from benchmarks.rivals.by_hand import DOWN, after, blows, start


def endure(name, rounds, remember=True):
    """The blow is a cached die, with its equal results merged.

    Left to itself, icepool works out a state's next states each time that it meets it. `remember` caches those too.
    """
    blows.cache_clear()
    blow_die = cache(lambda intact: Die(blows(name, intact)))

    def onward(state):
        if state == DOWN:
            return state
        return blow_die(tuple(map(bool, state[2]))).map(lambda blow: after(state, blow), star=False)

    step = cache(onward) if remember else onward
    spread, curve = Die([start(name)]), []
    for _ in range(rounds):
        spread = spread.map(step, star=False)
        curve.append(float(spread.probability(DOWN)))
    return curve


def bag(tokens, draw, control, impulse, total):
    """Success and Flare. Each token is (Control, Impulse, whether it is the Injury Token)."""
    hands = Deck(Counter(map(Vector, tokens))).deal(draw).sum()

    def judged(hand):
        met = hand[0] >= control and hand[1] >= impulse and hand[0] + hand[1] >= total
        return "success" if met else "flare" if hand[2] else "failure"

    ends = hands.map(judged, star=False)
    return ends.probability("success"), ends.probability("flare")
