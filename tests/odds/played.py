"""The slow, plain answers: the real rules played one blow at a time, with no tables."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from hypothesis import strategies as st
from msgspec.structs import replace

from scarbook import Armor, Blow, Rider, Sheet, end_round, make_character, strike, suffer
from scarbook.dice import every_way
from scarbook.heroes_bane import Condition, anatomy
from scarbook.odds import read_scenario
from tests.format_1 import FORMAT_1, format_1_with

EXAMPLES = Path(__file__).parents[2] / "examples"
RULES = FORMAT_1


def example(name, rules=RULES):
    return read_scenario(EXAMPLES / f"{name}.toml").made(rules)


def fighter(rules=RULES, **sheet):
    return make_character(rules, Sheet("Target", **sheet)).fighter


def play(rules, start, blow, rounds, fallen, blur=lambda one: one):
    """Each round's chance that `fallen` has come true. Only wounds and conditions that cost nothing are forgotten."""

    def forget(one):
        held = [replace(c, wound=None, secret=False) for c in one.conditions if rules.conditions[c.name].pressing]
        return blur(replace(one, wounds=(), wounds_taken=0, conditions=tuple(sorted(held, key=repr))))

    @cache
    def outcomes(intact):
        armor = tuple(p if whole else replace(p, worn=False) for p, whole in zip(start.armor, intact, strict=True))
        found = defaultdict(float)
        for outcome, weight, total in every_way(lambda dice: strike(rules, replace(start, armor=armor), blow, dice)):
            hurts = tuple(replace(hurt, location=None, raw=0, severity=0) for hurt in outcome.hurts)
            found[replace(outcome, hurts=hurts, steps=())] += weight / total
        return found

    @cache
    def onward(one):
        found = defaultdict(float)
        for outcome, chance in outcomes(tuple(piece.intact for piece in one.armor)).items():
            after = end_round(rules, suffer(rules, one, outcome))[0]
            found[None if fallen(after) else forget(after)] += chance
        return found

    spread, so_far, curve = {start: 1.0}, 0.0, []
    for _ in range(rounds):
        before, spread = spread, defaultdict(float)
        for one, chance in before.items():
            for after, step in onward(one).items():
                spread[after] += chance * step
        so_far += spread.pop(None, 0.0)
        curve.append(so_far)
    return curve


HOUSES = [
    {"settings": {"layers": "sum"}},
    {"settings": {"shock_adds": True}},
    {"settings": {"severity_die": "2d6"}},
    {"types": {"slashing": {"bare_flesh": -1}}},
    {"materials": {"leather": {"protection": 0, "durability": 1}}},
    {"wear": {"scuff": {"final": "0-6", "chance": 5, "wear": 1}}},
    {"conditions": {"bleeding": {"most": 2, "morale": 1}}},
    {"conditions": {"poisoned": {"rounds": 1, "most": 3}, "chilled": {"most": 2, "vigor": 2}}},
    {"conditions": {"staggered": {"rounds": 1, "vigor": 1}, "fracture": {"morale": 1}}},
    {"conditions": {"broken": {"vigor": 2}, "panic": {"morale": 1}}},
    {"bands": {"critical": {"effects": {"rout": {"chance": 4, "gives": ["broken"]}}}}},
    {"parts": {"leg": {"effects": {"artery": {"band": "minor", "gives": ["bleeding", "burning"]}}}}},
]


def _merged(one, other):
    return one | {k: _merged(one[k], v) if isinstance(one.get(k), dict) else v for k, v in other.items()}


@cache
def _housed(picks):
    house = {}
    for pick in picks:
        house = _merged(house, HOUSES[pick])
    return format_1_with(house)


@st.composite
def scenarios(draw):
    """Rules, a target who may already be hurt, and a blow."""
    rules = _housed(frozenset(draw(st.sets(st.integers(0, len(HOUSES) - 1), max_size=3))))
    body = draw(st.sampled_from(list(rules.bodies)))
    places = list(anatomy(rules, body).parts)
    piece = st.builds(
        Armor,
        st.just("piece"),
        st.sampled_from(list(rules.materials)),
        st.sets(st.sampled_from(places), min_size=min(2, len(places)), max_size=6).map(sorted).map(tuple),
        st.none() | st.integers(0, 5),
        st.none() | st.integers(0, 4),
        st.booleans(),
        adds=st.sampled_from([False, False, True]),
    )
    armor = tuple(draw(st.lists(piece, max_size=3)))
    target = fighter(rules, body=body, vigor=draw(st.integers(3, 11)), morale=draw(st.integers(1, 4)), armor=armor)
    running = [Condition("bleeding", wound=1), Condition("burning", rounds=1), Condition("poisoned", 2, rounds=1)]
    target = replace(target, conditions=tuple(draw(st.lists(st.sampled_from(running), unique=True, max_size=1))))
    types = st.sampled_from(list(rules.types))
    rider = draw(st.builds(Rider, types, st.integers(-8, -3))) if draw(st.integers(0, 4)) == 4 else None
    at = draw(st.sampled_from([None, None, *places[:1], *places[-1:]]))
    blow = Blow(draw(types), at, draw(st.integers(-3, 3)), rider, draw(st.sampled_from([None, "severity"])))
    return rules, target, replace(blow, pierces=draw(st.sampled_from([0, 0, 2])))
