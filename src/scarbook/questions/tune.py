"""The question that is asked of the other questions: which numbers would give the figures that are wanted?"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, field

from scarbook.errors import BadInput, located, within
from scarbook.fields import about, fields_of
from scarbook.names import fold, quoted
from scarbook.odds import Progress, parse_values
from scarbook.odds.progress import unwatched
from scarbook.odds.tuning import Movable, Tuning, movable, tune
from scarbook.odds.tuning.numbers import MAX_NUMBERS, MAX_VALUES
from scarbook.odds.tuning.search import MAX_GOALS, MAX_TRIES
from scarbook.questions.goals import Goal, targets_of
from scarbook.questions.question import Question, Seed
from scarbook.questions.sources import Sources
from scarbook.reading import Text, load, read_toml


class TuneQuestion(Question, frozen=True, kw_only=True):
    """The smallest change to some numbers of the rules that meets every goal, or else which goals conflict."""

    heading = "Which numbers would do it?"
    changes_rules = True

    vary: Annotated[
        dict[Text, Any], about("What may move", 'Each rule\'s path, with its values: "1..6", or a list.', form=False)
    ]
    goals: Annotated[tuple[Goal, ...], about("Goals", "What must hold.", form=False)] = field(name="goal")
    tries: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_TRIES)] | None,
        about("Tries", "How many variants may be measured.", blank="Usual", more=True),
    ] = None
    seed: Seed = None

    def ask(self, sources: Sources, progress: Progress = unwatched) -> Tuning:
        if not 1 <= len(self.goals) <= MAX_GOALS:
            raise BadInput(f"There must be from 1 to {MAX_GOALS} goals, not {len(self.goals)}.")
        numbers, targets = self._numbers(sources), targets_of(self.goals, sources)
        return tune(
            sources.rules,
            numbers,
            targets,
            tries=self.tries,
            seed=self.seed,
            name_rule=sources.name_rule,
            progress=progress,
        )

    def _numbers(self, sources: Sources) -> list[Movable]:
        given = list(_by_path(self.vary))
        if not 1 <= len(given) <= MAX_NUMBERS:
            raise BadInput(f"From 1 to {MAX_NUMBERS} numbers can be free to move, not {len(given)}.")
        numbers = []
        for path, values in given:
            with located(sources.name_rule(path)):
                listed = values if isinstance(values, list | tuple) else parse_values(str(values), MAX_VALUES)
                numbers.append(movable(sources.rules, path, listed))
        return numbers


def _by_path(table: Mapping[str, Any], depth: int = 0) -> Iterator[tuple[str, Any]]:
    """TOML reads a path that has no quotes around it as tables within tables."""
    for key, value in table.items():
        if isinstance(value, Mapping) and value and depth < 8:
            yield from ((f"{key}.{rest}", values) for rest, values in _by_path(value, depth + 1))
        else:
            yield key, value


def read_goals(path: str | Path) -> TuneQuestion:
    """The tuning that a file of goals asks for. The files that its goals name are found from where it is."""
    data = read_toml(path)
    with located(str(path)):
        return load_goals(data, Path(path).parent)


def load_goals(data: Mapping[str, Any], folder: Path = Path()) -> TuneQuestion:
    """A tuning from plain data, in the shape of a file of goals."""
    keys = {fold(key): key for key in data}
    if "vary" not in keys or "goal" not in keys:
        raise BadInput("A file of goals needs a [vary] table of what may move, and a [[goal]] for each thing to hold.")
    if "compare" in keys:
        raise BadInput("A file of goals takes no comparison.", field=keys["compare"])
    written = data[keys["goal"]]
    goals = []
    for number, goal in enumerate(written if isinstance(written, list) else [written], 1):
        with located(f"Goal {number}"):
            goals.append(_with_options_gathered(goal, folder))
    return load({**data, keys["goal"]: goals}, TuneQuestion)


def _with_options_gathered(written: object, folder: Path) -> dict[str, Any]:
    """In a file, a question's options stand among the goal's own keys, and `file` says whom it is about."""
    if not isinstance(written, Mapping):
        raise BadInput(f"A table of keys and values is needed here, not {quoted(written)}.")
    own = {key: value for key, value in written.items() if fold(key) in fields_of(Goal)}
    goal = load(own, Goal)
    options = goal.options | {key: value for key, value in written.items() if key not in own}
    if key := next((key for key in options if fold(key) == "file"), None):
        with within("file"):
            files = [str(folder.resolve() / name) for name in load(options.pop(key), tuple[Text, ...])]
            options |= _about_files(goal.shape(), files, options)
    return {key: value for key, value in own.items() if fold(key) != "options"} | {"options": options}


def _about_files(shape: type[Question], files: list[str], options: Mapping[str, Any]) -> dict[str, Any]:
    subject = shape.command.arguments.strip("[.]")
    if subject not in shape.command.metavars:
        raise BadInput("This question reads no file.")
    if subject in map(fold, options):
        raise BadInput(f"Give either a file or the {subject}, and not both.")
    if fields_of(shape)[subject].kind == "list":
        return {subject: files}
    if len(files) != 1:
        raise BadInput("This question reads one file.")
    return {subject: files[0]}
