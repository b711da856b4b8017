"""The form for a tuning, which grows by a number or a goal at a time, and the filled form as its question.

Its fields are `number.1.setting`, `goal.1.figure` and so on. A goal holds its question's own form, under `options`.
"""

from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from scarbook.campaign import State
from scarbook.errors import BadInput, located
from scarbook.names import pick
from scarbook.odds import PROMISES
from scarbook.odds.questions.assumptions import setting_words
from scarbook.odds.tuning.numbers import MAX_NUMBERS
from scarbook.odds.tuning.search import MAX_GOALS
from scarbook.questions import QUESTIONS
from scarbook.questions.goals import ALL, options_of
from scarbook.questions.tune import TuneQuestion
from scarbook.reading import load
from scarbook.web.forms import Form
from scarbook.web.pages.odds.form import Control, controls, question_of

TUNE = "tune"
PROMISE = "promise"
PROMISE_CHOICES = {ALL: "All the promises"} | {name: name.capitalize() for name in PROMISES}


class GoalRow(Struct, frozen=True):
    """`prefix` starts the name of each of its fields, and `figures` are some that its question has."""

    prefix: str
    kind: str
    heading: str
    controls: list[Control]
    figures: list[str]


def goal_kinds(state: State) -> dict[str, str]:
    """What a new goal can be about."""
    questions = {
        name: question.heading
        for name, question in QUESTIONS.items()
        if question.game in state.scene.games and (state.characters or not question.needs_people)
    }
    return ({PROMISE: "A promise"} if questions.pop("balance", None) else {}) | questions


def number_rows(form: Form) -> list[str]:
    """The prefix of each number's fields."""
    return [f"number.{row}." for row in range(1, min(MAX_NUMBERS, form.number("_numbers") or 1) + 1)]


def goal_rows(form: Form, state: State) -> list[GoalRow]:
    rows = []
    for prefix, kind in _goals(form).items():
        if kind == PROMISE:
            rows.append(GoalRow(prefix, kind, "A promise", [], []))
            continue
        shape = QUESTIONS[kind]
        options = _under(form, f"{prefix}options.")
        own = controls(shape, options, state, is_new=not options.pairs)
        taken = [one for one in own if one.name.partition(".")[0] in options_of(shape)]
        named = [replace(one, name=f"{prefix}options.{one.name}") for one in taken]
        rows.append(GoalRow(prefix, kind, shape.heading, named, _some_figures(kind, state)))
    return rows


def is_reshaping(form: Form) -> bool:
    return bool(form.get("_add") or form.get("_remove"))


def reshaped(form: Form) -> Form:
    """The form with a number or a goal more, or a goal fewer."""
    pairs = [pair for pair in form.pairs if pair[0] not in ("_add", "_remove")]
    if removed := form.get("_remove"):
        return Form(pair for pair in pairs if not pair[0].startswith(removed))
    if form.get("_add") == "number":
        if len(number_rows(form)) == MAX_NUMBERS:
            raise BadInput(f"At most {MAX_NUMBERS} numbers can be free to move.")
        others = [pair for pair in pairs if pair[0] != "_numbers"]
        return Form([*others, ("_numbers", str(len(number_rows(form)) + 1))])
    taken = _goals(form)
    prefix = next((one for one in _PREFIXES if one not in taken), None)
    if prefix is None:
        raise BadInput(f"There can be at most {MAX_GOALS} goals.")
    return Form([*pairs, (f"{prefix}kind", pick(form.get("_kind"), [PROMISE, *QUESTIONS], "kind of goal"))])


def tuning_of(form: Form) -> TuneQuestion:
    vary: dict[str, str] = {}
    for prefix in number_rows(form):
        setting, values = form.get(f"{prefix}setting"), form.get(f"{prefix}values")
        if setting in vary:
            raise BadInput(f"{setting_words(setting)} is chosen twice.")
        if values and not setting:
            raise BadInput("Say which number those values are for.")
        if setting:
            vary[setting] = values
    if not vary:
        raise BadInput("Choose a number that may move.")
    goals = []
    for number, (prefix, kind) in enumerate(_goals(form).items(), 1):
        with located(f"Goal {number}"):
            goals.append(_goal(_under(form, prefix), kind))
    if not goals:
        raise BadInput("Add a goal.")
    settings = {key: form.get(key) for key in ("tries", "seed") if form.get(key)}
    return load({"vary": vary, "goal": goals, **settings}, TuneQuestion)


def _goal(form: Form, kind: str) -> dict[str, Any]:
    goal: dict[str, Any] = {key: form.get(key) for key in (PROMISE, "figure", "least", "most", "is") if form.get(key)}
    if kind == PROMISE:
        return goal
    question = to_builtins(question_of(Form([*_under(form, "options.").pairs, ("_ask", kind)])))
    return goal | {"question": kind, "options": {key: question[key] for key in options_of(QUESTIONS[kind])}}


_PREFIXES = [f"goal.{row}." for row in range(1, MAX_GOALS + 1)]


def _goals(form: Form) -> dict[str, str]:
    """Each goal's kind by its prefix, in the order in which they were added."""
    named = ((name.removesuffix("kind"), kind) for name, kind in form.pairs if name.endswith(".kind"))
    return {prefix: kind for prefix, kind in named if prefix in _PREFIXES and kind in (PROMISE, *QUESTIONS)}


def _under(form: Form, prefix: str) -> Form:
    return Form((name.removeprefix(prefix), value) for name, value in form.pairs if name.startswith(prefix))


def _some_figures(kind: str, state: State) -> list[str]:
    """Only an answer knows them all, and a name that it lacks is refused with those that it has."""
    rules = state.rules
    fighting = [one for one in state.taking_part() if one.status == "in the fight"]
    wins = [f"{side} win" for side in dict.fromkeys(one.side for one in fighting)]
    return {
        "blow": ["average Vigor", "average wear", *rules.bands, *rules.conditions],
        "endure": ["median", "worst tenth", "down by round 5"],
        "aim": ["best", "reckless: rounds to down"],
        "matchups": [f"toll of {damage} on {material}" for damage in rules.types for material in rules.materials],
        "bag": ["success", "Flare"],
        "fight": [*wins, "draw", "average rounds", *(f"{one.name} down" for one in fighting)],
    }.get(kind, [])
