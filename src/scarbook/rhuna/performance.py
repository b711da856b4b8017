"""A Performance: the draw, the outcome, then Impact and the Flare."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from scarbook.dice import Dice
from scarbook.errors import BadInput, within
from scarbook.fields import about
from scarbook.names import counted, fold
from scarbook.reading import Count, Label, Size, Text
from scarbook.rhuna.bag import Hand, bag_of, draw, draw_of, rest_of, typed_hand, worth
from scarbook.rhuna.clash import Clash, after_clash
from scarbook.rhuna.hardship import endure
from scarbook.rhuna.hero import Hero, with_banes
from scarbook.rhuna.need import parse_need
from scarbook.rulesets import Ruleset
from scarbook.rulesets.tokens import Impact, Token, parse_impact
from scarbook.steps import Origin, Step, least_official

ANOTHER = "another"
_OUTCOMES = {"succeeded": "Declare a success.", "failed": "Declare a failure."}


class Performance(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What is known of a Performance. The hand is drawn, typed, or not told beyond whether the token was in it."""

    draw: Annotated[Size | None, about("Draw", "How many tokens, if not the Hero's usual.")] = None
    drew: Annotated[Text | None, about("Hand", 'What came out of a real bag, such as "2C,1I,injury".')] = None
    token: Annotated[bool | None, about("Injury Token", "Say only whether the Injury Token came up.")] = None
    redraws: Annotated[
        tuple[Text, ...],
        about(
            "Redraws",
            'What the WorldKeeper allowed, in order: a token to put back, "another", or from a real bag "another:2C".',
        ),
    ] = ()
    outcome: Annotated[
        Literal["succeeded", "failed"] | None,
        about("Outcome", "The WorldKeeper's word, which outranks a need.", each=_OUTCOMES),
    ] = None
    need: Annotated[Label | None, about("Need", 'Judge it by minimums, such as "2C,1I,5 total".')] = None
    secret_need: Annotated[bool, about("Secret need", "Keep the need from the player.")] = False
    impact: Annotated[
        Text | None, about("Impact", 'What a failure costs: "1 fatigue", "1 strain: a note", "bane NAME" or "draw".')
    ] = None
    fatigue: Annotated[Count, about("Fatigue", "Fatigue that a failure costs, on top of any other Impact.")] = 0
    strain: Annotated[Count, about("Strain", "Strain that a failure costs, on top of any other Impact.")] = 0
    wounds: Annotated[Count, about("Wounds", "Wounds that a failure costs, on top of any other Impact.")] = 0
    bane: Annotated[Label | None, about("Bane", "A Bane that a failure leaves. Only its name is kept.")] = None
    note: Annotated[Text, about("Note", "Words for the Impact. They cost nothing, whatever they say.")] = ""
    clash: Annotated[Clash | None, about("Clash", "What changes, if it is a Physical Clash.")] = None


class Performed(Struct, frozen=True):
    """`succeeded` is `None` while the draw waits for the WorldKeeper. `drawn` names the Injuries in the hand."""

    hero: Hero
    hand: Hand
    succeeded: bool | None
    drawn: tuple[str, ...]
    flares: tuple[str, ...]
    steps: tuple[Step, ...]


def flaring(hand: Sequence[Token], succeeded: bool, clash: bool = False) -> tuple[str, ...]:
    """The Injuries that Flare: on a failure, each whose token was drawn, and in a Clash only one."""
    drawn = () if succeeded else tuple(token.injury for token in hand if token.injury is not None)
    return drawn[:1] if clash else drawn


def perform(rules: Ruleset, hero: Hero, performance: Performance, dice: Dice) -> Performed:
    """Resolve a Performance as far as it is known."""
    steps: list[Step] = []
    in_clash = performance.clash is not None
    banes = (performance.bane,) if performance.bane else ()
    extra = Impact(performance.fatigue, performance.strain, performance.wounds, performance.note, banes)
    if in_clash and (performance.impact or extra != Impact()):
        raise BadInput(
            "A Clash has no Impact and no Impact Bag: enter Position, armor and Health instead.", field="impact"
        )
    from_bag = fold(performance.impact or "") == "draw"
    with within("impact"):
        impact = Impact() if from_bag else parse_impact(performance.impact or "", remedy="note")
    hand = _hand(rules, hero, performance, dice, steps)
    drawn = tuple(token.injury for token in hand if token.injury is not None)
    succeeded = _judged(hand, performance, steps)
    if succeeded is None:
        return Performed(hero, hand, None, drawn, (), tuple(steps))
    if performance.clash is not None:
        with within("clash"):
            hero = after_clash(hero, performance.clash)
        steps.append(Step("Clash: Position, armor and Health take the place of Impact", "stated", audience="owner"))
    elif not succeeded:
        impact = (_drawn_impact(rules, dice) if from_bag else impact) + extra
        text = f"Impact{', from the Impact Bag' if from_bag else ''}: {impact}"
        steps.append(Step(text, "reading", "impact", audience="owner"))
        hero = with_banes(_endured(rules, hero, impact, steps), impact.banes)
    flares = flaring(hand, succeeded, in_clash)
    for name in flares:
        cost = Impact(fatigue=rules.rhuna.flare_fatigue)
        steps.append(Step(f"{name} Flares: {cost}", rules.origin("rhuna.flare_fatigue"), "flare", audience="owner"))
        hero = _endured(rules, hero, cost, steps)
    if succeeded:
        steps += [Step(f"{name} costs nothing on a success", "stated", audience="owner") for name in drawn]
    return Performed(hero, hand, succeeded, drawn, flares, tuple(steps))


def shown(hand: Sequence[Token]) -> str:
    """A hand in words, in which the Injury Token cannot be taken for an ordinary one."""
    return ", ".join(str(t) if t.injury is None else f"Injury Token {t.value} ({t.injury})" for t in hand)


def _hand(rules: Ruleset, hero: Hero, performance: Performance, dice: Dice, steps: list[Step]) -> Hand:
    bag = bag_of(rules, hero)
    if performance.token is not None:
        if performance.drew or performance.need or performance.redraws:
            raise BadInput(
                "Saying only whether the token came up leaves no hand to type, judge or redraw.", field="token"
            )
        text = f"Drew from a real bag, {'with' if performance.token else 'without'} the Injury Token"
        steps.append(Step(text, "house", audience="owner"))
        return typed_hand(bag, "injury") if performance.token else ()
    size = performance.draw or draw_of(rules, hero)
    if performance.drew is not None:
        with within("drew"):
            hand, how = typed_hand(bag, performance.drew), "from a real bag"
        if len(hand) != size:
            problem = f"The draw is {size}, but the hand that was typed has {counted(len(hand), 'token')}."
            raise BadInput(problem, field="drew", remedy=None if performance.draw else "draw")
    else:
        with within("draw"):
            hand = draw(bag, size, dice)
        how = f"from a bag of {len(bag)}" if hero.bag else f"from the sample bag of {len(bag)}"
    origin = least_official("reading" if hero.bag else "house", _worth_origin(rules, hand))
    steps.append(Step(f"Drew {shown(hand)}, {how}", origin, audience="owner"))
    for number, redraw in enumerate(performance.redraws, 1):
        word, _, came_out = redraw.partition(":")
        if fold(word) == ANOTHER:
            rest, is_real = rest_of(bag, hand), bool(performance.drew or came_out)
            moved = _one_real_token(rest, came_out) if is_real else draw(rest, 1, dice, f"redraw {number}")
            hand, text = hand + moved, f"draw another: {shown(moved)}"
        else:
            moved = typed_hand(hand, redraw, "hand")
            hand, text = rest_of(hand, moved), f"put back {shown(moved)}"
        steps.append(Step(f"The WorldKeeper lets them {text}", "house", audience="owner"))
    control, impulse = worth(hand)
    text = f"The hand is worth {control} Control and {impulse} Impulse"
    steps.append(Step(text, _worth_origin(rules, hand), audience="owner"))
    return hand


def _one_real_token(rest: Hand, came_out: str) -> Hand:
    if not came_out.strip():
        raise BadInput("This hand is from a real bag, so draw from that and say what came out.", remedy="came_out")
    token = typed_hand(rest, came_out, "rest of the bag")
    if len(token) > 1:
        raise BadInput(f"Drawing another gives one token, and {len(token)} were typed.")
    return token


def _worth_origin(rules: Ruleset, hand: Hand) -> Origin:
    return rules.origin("rhuna.injury_token") if any(token.injury is not None for token in hand) else "stated"


def _judged(hand: Hand, performance: Performance, steps: list[Step]) -> bool | None:
    met = None
    if performance.need is not None:
        with within("need"):
            need = parse_need(performance.need)
        met = need.met_by(*worth(hand))
        overruled = performance.outcome is not None and met != (performance.outcome == "succeeded")
        private = performance.secret_need or overruled
        steps.append(
            Step(f"Needs {need}: {'met' if met else 'not met'}", "house", audience="gm" if private else "owner")
        )
        if overruled:
            steps.append(Step(f"The WorldKeeper rules that it {performance.outcome}", kind="override"))
    elif performance.outcome is not None:
        steps.append(Step(f"The WorldKeeper declares that it {performance.outcome}", "house"))
    return met if performance.outcome is None else performance.outcome == "succeeded"


def _drawn_impact(rules: Ruleset, dice: Dice) -> Impact:
    impacts = rules.rhuna.impact_bag
    if not impacts:
        raise BadInput("There is no Impact Bag to draw from: enter your book's as rhuna.impact_bag in the house rules.")
    taken = dice.draw("impact", list(impacts.values()), 1)
    return parse_impact(list(impacts)[taken.index(1)])


def _endured(rules: Ruleset, hero: Hero, cost: Impact, steps: list[Step]) -> Hero:
    hardship, conversions = endure(rules, hero.hardship, cost)
    steps += conversions
    return replace(hero, hardship=hardship)
