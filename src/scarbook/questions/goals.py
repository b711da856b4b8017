"""A goal as people write it, and as the target that a tuning aims at."""

import re
from collections.abc import Iterator, Sequence
from math import ceil, isfinite
from typing import Annotated, Any

from msgspec import Struct, field
from msgspec.structs import replace

from scarbook.errors import BadInput, located, within
from scarbook.fields import about, fields_of
from scarbook.names import fold, pick, quoted
from scarbook.odds import PROMISES, Cell
from scarbook.odds.promises import about_fights
from scarbook.odds.questions.endure import MAX_ROUNDS
from scarbook.odds.tuning import Target
from scarbook.questions import QUESTIONS
from scarbook.questions.attacks import EndureQuestion
from scarbook.questions.balance import BalanceQuestion
from scarbook.questions.gauges import QuestionGauge, gauge_of, is_chance
from scarbook.questions.question import Question
from scarbook.questions.sources import Sources
from scarbook.reading import Label, Name, Text, load
from scarbook.signs import plain_signs

ALL = "all"
_LARGEST_BOUND = 1e9


class Goal(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Either a `figure` of a `question` with what it must come to, or a `promise`."""

    question: Annotated[Name | None, about("Question", "An odds question, such as endure or fight.")] = None
    options: Annotated[dict[str, Any], about("Options", "The question's own fields, such as target or rounds.")] = {}
    figure: Annotated[Text | None, about("Figure", "As a comparison names it, such as median.")] = None
    promise: Annotated[Label | None, about("Promise", "A promise's name, or all.")] = None
    least: Annotated[Any, about("At least", 'A number. A chance is 0.6 or "60%".')] = None
    most: Annotated[Any, about("At most", 'A number. A chance is 0.6 or "60%".')] = None
    word: Annotated[Label | None, about("Is", "For a figure that is a word, such as the best aim.")] = field(
        default=None, name="is"
    )
    label: Annotated[Label | None, about("Label", "What the answer calls this goal.")] = None

    def shape(self) -> type[Question]:
        if self.promise and (self.figure or self.question not in (None, "balance")):
            raise BadInput("A goal is either a promise or a question's figure, and not both.")
        if not (self.promise or self.question):
            raise BadInput("A goal needs a question and its figure, or else a promise.")
        with within("question", shape=Goal):
            return QUESTIONS[pick(self.question or "balance", QUESTIONS, "question")]


def options_of(shape: type[Question]) -> list[str]:
    """The fields of a question that a goal can set."""
    taken = ("seed", "promises")
    return [name for name, one in fields_of(shape).items() if one.hints.get("command", True) and name not in taken]


def targets_of(goals: Sequence[Goal], sources: Sources) -> list[Target]:
    """Goals that ask the same question share a gauge, so that it is asked once for them all."""
    gauges = _Gauges(sources)
    targets: list[Target] = []
    for number, goal in enumerate(goals, 1):
        with located(f"Goal {number}"):
            question = _question_of(goal)
            is_promise = isinstance(question, BalanceQuestion)
            for target in list((_promises if is_promise else _figure)(goal, question, gauges)):
                is_taken = any(other.name == target.name for other in targets)
                targets.append(replace(target, name=f"{target.name} (goal {number})") if is_taken else target)
    return targets


class _Gauges:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._made: list[tuple[Question, QuestionGauge]] = []

    def of(self, question: Question) -> QuestionGauge:
        for asked, gauge in self._made:
            if asked == question:
                return gauge
        self._made.append((question, gauge_of(question, self._sources)))
        return self._made[-1][1]


def _question_of(goal: Goal) -> Question:
    shape = goal.shape()
    for key in goal.options:
        if fold(key) == "seed":
            raise BadInput("A tuning has one seed for all its goals, so a goal takes none of its own.")
        pick(key, [*options_of(shape), *(name for name in fields_of(Goal) if name != "options")], "key")
    return load(goal.options, shape)


def _promises(goal: Goal, question: Question, gauges: _Gauges) -> Iterator[Target]:
    with within("promise" if goal.promise else "figure", shape=Goal):
        name = pick(goal.promise or goal.figure or ALL, [ALL, *PROMISES], "promise")
    has_bounds = goal.least is not None or goal.most is not None
    if goal.word or (name == ALL and has_bounds):
        raise BadInput("Only a single promise can take bounds of its own, as least or most.")
    played = [promise.name for promise in about_fights.PROMISES]
    for promise in PROMISES.values() if name == ALL else [PROMISES[name]]:
        if has_bounds:
            least, most = _bounds(goal, chance=promise.unit == "chance")
            # A promise's figure is its worst case, which is on the side of its own bound.
            if (least is not None and promise.least is None) or (most is not None and promise.most is None):
                raise BadInput(f"This promise asks for {promise.wanted}, so it takes a bound only on that side.")
            promise = replace(
                promise, least=promise.least if least is None else least, most=promise.most if most is None else most
            )
        # Promises that play fights share their best aims. Each of the others is exact, and is measured alone.
        slow = promise.name in played
        gauge = gauges.of(question if slow else replace(question, promises=(promise.name,)))
        label = goal.label if goal.label and name != ALL else promise.name
        yield Target(label, gauge, promise.name, promise.least, promise.most, wanted=promise.wanted, slow=slow)


def _figure(goal: Goal, question: Question, gauges: _Gauges) -> Iterator[Target]:
    if isinstance(question, EndureQuestion):
        question = _long_enough(question, goal)
    gauge = gauges.of(question)
    offered = gauge.offered()
    with within("figure", shape=Goal):
        if not goal.figure:
            raise BadInput(f"Name a figure, such as {quoted(next(iter(offered)))}.", candidates=offered)
        figure = pick(goal.figure, offered, "figure")
    name, cell = goal.label or f"{goal.question}: {figure}", offered[figure]
    if cell.value is None and not isinstance(question, EndureQuestion):
        if not goal.word or goal.least is not None or goal.most is not None:
            raise BadInput(f"This figure is a word, such as {quoted(cell.text)}: say what it is to be.", remedy="is")
        yield Target(name, gauge, figure, word=goal.word, wanted=goal.word)
        return
    if goal.word:
        raise BadInput("This figure is a number, so it takes bounds: a least, a most or both.")
    least, most = _bounds(goal, chance=is_chance(cell))
    yield Target(name, gauge, figure, least, most, wanted=_wanted(least, most, cell))


def _long_enough(question: EndureQuestion, goal: Goal) -> EndureQuestion:
    """With enough rounds to reach the one that the figure names, or to tell on which side of its bounds it lies."""
    if named := re.fullmatch(r"\w+ by round ([0-9]{1,9})", fold(goal.figure or "")):
        needed = int(named[1])
    else:
        needed = ceil(max(_number(goal.least, "least") or 0, _number(goal.most, "most") or 0))
    if needed > MAX_ROUNDS:
        raise BadInput(f"No one is followed past round {MAX_ROUNDS:,}.")
    return replace(question, rounds=max(question.rounds, needed))


def _bounds(goal: Goal, *, chance: bool) -> tuple[float | None, float | None]:
    least, most = _number(goal.least, "least"), _number(goal.most, "most")
    if least is None and most is None:
        raise BadInput("Say what the figure must come to: a least, a most or both.")
    if least is not None and most is not None and least > most:
        raise BadInput(f"The least, {least:g}, is more than the most, {most:g}.")
    for key, bound in (("least", least), ("most", most)):
        with within(key, shape=Goal):
            if chance and bound is not None and not 0 <= bound <= 1:
                raise BadInput(f"A chance is from 0 to 1, so write it as 0.6 or as 60%, and not as {bound:g}.")
            if not chance and "%" in str(getattr(goal, key)):
                raise BadInput("This figure is no chance, so it takes a plain number.")
    return least, most


def _number(typed: object, key: str) -> float | None:
    if typed is None:
        return None
    text = plain_signs(str(typed)).strip()
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = None
    if number is None or not isfinite(number) or abs(number) > _LARGEST_BOUND:
        with within(key, shape=Goal):
            raise BadInput(f"{quoted(typed)} must be a number, such as 6, 0.6 or 60%.")
    return number


def _wanted(least: float | None, most: float | None, like: Cell) -> str:
    low, high = (None if end is None else f"{end * 100:g}%" if is_chance(like) else f"{end:g}" for end in (least, most))
    if low and high:
        return low if low == high else f"{low} to {high}"
    return f"{low} or more" if low else f"{high} at most"
