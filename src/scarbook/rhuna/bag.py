"""The Performance Bag: what is in it, and the hand that comes out."""

from collections import Counter
from collections.abc import Sequence

from scarbook.dice import Dice
from scarbook.errors import BadInput
from scarbook.names import counted, listed, pick
from scarbook.rhuna.hero import Hero, Injury
from scarbook.rulesets import Ruleset
from scarbook.rulesets.tokens import Token, parse_bag, write_bag

Hand = tuple[Token, ...]


def injury_token(rules: Ruleset, injury: Injury) -> Token:
    worth = rules.rhuna.injury_token
    return Token(worth, 0, "", injury.name) if injury.type == "control" else Token(0, worth, "", injury.name)


def own_bag(text: str, injured: bool) -> str:
    """A bag as a sheet keeps it. The Injury adds its own token, so one that was typed is not counted twice."""
    tokens = parse_bag(text)
    ordinary = [token for token in tokens if token.injury is None]
    if len(ordinary) < len(tokens) and not injured:
        raise BadInput("This bag lists an Injury Token, but there is no Injury: choose one, and it adds its token.")
    if not ordinary:
        raise BadInput("A bag needs at least one ordinary token.")
    return write_bag(ordinary)


def bag_of(rules: Ruleset, hero: Hero) -> Hand:
    """Every token in a Hero's bag, Injury Tokens included."""
    marks = (injury_token(rules, injury) for injury in hero.injuries if injury.token)
    return (*parse_bag(hero.bag or rules.rhuna.bag), *marks)


def draw_of(rules: Ruleset, hero: Hero) -> int:
    """How many tokens a Hero usually draws."""
    return hero.draw or rules.rhuna.draw


def check_bag(rules: Ruleset, hero: Hero) -> None:
    """Refuse a bag from which the Hero could never draw."""
    check_draw(bag_of(rules, hero), draw_of(rules, hero), remedy=None if hero.draw else "draw")


def check_draw(bag: Sequence[Token], size: int, *, remedy: str | None = None) -> None:
    if not 1 <= size <= len(bag):
        raise BadInput(f"A bag of {counted(len(bag), 'token')} cannot give a draw of {size}.", remedy=remedy)


def draw(bag: Sequence[Token], size: int, dice: Dice, name: str = "token") -> Hand:
    """`size` tokens, without replacement."""
    check_draw(bag, size)
    kinds = Counter(bag)
    taken = dice.draw(name, list(kinds.values()), size)
    return tuple(token for token, count in zip(kinds, taken, strict=True) for _ in range(count))


def rest_of(bag: Sequence[Token], hand: Sequence[Token]) -> Hand:
    """What stays behind."""
    return tuple((Counter(bag) - Counter(hand)).elements())


def typed_hand(bag: Sequence[Token], text: str, holder: str = "bag") -> Hand:
    """The tokens that someone says they took from `bag`. A label may be left off where the value is enough."""
    left = list(bag)
    typed = parse_bag(text, tuple(token.injury for token in bag if token.injury))
    unnamed = sum(token.injury == "" for token in typed)
    # Named tokens go first, so that a bare "2C" cannot use up the one that "2C:luck" needs.
    for wanted in sorted(typed, key=lambda token: not (token.label or token.injury)):
        if wanted.injury is None:
            matches = [t for t in left if t.injury is None and t.value == wanted.value]
            matches = [t for t in matches if t.label.casefold() == wanted.label.casefold() or not wanted.label]
        else:
            matches = [token for token in left if token.injury is not None]
            names = [str(token.injury) for token in matches]
            if wanted.injury and matches:
                matches = [matches[names.index(pick(wanted.injury, names, "Injury Token"))]]
            elif len(matches) > unnamed:
                raise BadInput(f"Which Injury Token: {listed([str(token) for token in matches])}?")
        if not matches:
            raise BadInput(f"The {holder} ({write_bag(bag)}) does not hold {write_bag(typed)}.")
        left.remove(min(matches, key=lambda token: bool(token.label)))
    return rest_of(bag, left)


def worth(hand: Sequence[Token]) -> tuple[int, int]:
    """A hand's Control and Impulse."""
    return sum(token.control for token in hand), sum(token.impulse for token in hand)
