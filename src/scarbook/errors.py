"""The one family of errors. Each is data, and `str` of it is a plain sentence that can be shown as it is.

A `problem` never names an option, a button or a page. An interface passes `worded` its own names for fields, and
adds its own advice for a `remedy`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

FieldPath = tuple[str | int, ...]
"""The keys that lead to a value. A number is a place in a list, counted from 1."""
FieldNamer = Callable[[type | None, FieldPath], str]
"""What an interface calls a field of a shape."""


def dotted(path: FieldPath) -> str:
    """A field as files and JSON spell it.

    >>> dotted(("armor", 2, "covers"))
    'armor[2].covers'
    """
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).removeprefix(".")


def _as_written(shape: type | None, path: FieldPath) -> str:
    return dotted(path)


class ScarbookError(Exception):
    """Something could not be done, and nothing was changed."""

    def __init__(
        self, problem: str, *, field: str | FieldPath = (), candidates: Iterable[str] = (), remedy: str | None = None
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.place: tuple[str, ...] = ()
        """Where the input came from, outermost first: a file, a row, a character."""
        self.field: FieldPath = (field,) if isinstance(field, str) else field
        """The value at fault."""
        self.shape: type | None = None
        """The struct that `field` and `remedy` belong to, whose declaration has their labels."""
        self.candidates = tuple(candidates)
        """What could have been meant. Each would be accepted in place of the value."""
        self.remedy = remedy
        """A field that was not given, and that would settle the matter."""

    def worded(self, name_of: FieldNamer = _as_written) -> str:
        """The place, the field and the problem."""
        field = name_of(self.shape, self.field) if self.field else ""
        return ": ".join(filter(None, (*self.place, field, self.problem)))

    def __str__(self) -> str:
        return self.worded()


class BadInput(ScarbookError, ValueError):
    """What was typed, sent or read from a file cannot be used."""


class SeveralProblems(BadInput):
    """Every mistake in one input, so that all can be mended at one go. `problem` is their heading."""

    def __init__(self, problem: str, problems: Sequence[BadInput] = ()) -> None:
        super().__init__(problem)
        self.problems = tuple(problems)

    def worded(self, name_of: FieldNamer = _as_written) -> str:
        return "\n".join([super().worded(name_of), *(f"  {one.worded(name_of)}" for one in self.problems)])


class Stale(ScarbookError):
    """The campaign moved on after the sender last looked."""


class Forbidden(ScarbookError):
    """This viewer may not do that."""


class StorageError(ScarbookError):
    """The campaign file cannot be read or written."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where the input came from, in any complaint about it."""
    try:
        yield
    except BadInput as error:
        error.place = (place, *error.place) if place else error.place
        raise


@contextmanager
def within(*field: str | int, shape: type | None = None) -> Iterator[None]:
    """Say which field any complaint is about, and of what `shape`. One that already has a shape is complete.

    >>> with located("house.toml"), within("bodies", "drake"), within("die"):
    ...     raise BadInput("That is no die.")
    Traceback (most recent call last):
    scarbook.errors.BadInput: house.toml: bodies.drake.die: That is no die.
    """
    try:
        yield
    except BadInput as error:
        if error.shape is None:
            error.field, error.shape = (*field, *error.field), shape
        raise
