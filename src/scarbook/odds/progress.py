"""Following long work, and stopping it."""

from collections.abc import Callable

from scarbook.errors import BadInput, ScarbookError

Progress = Callable[[float], None]
"""Called now and then, on the caller's thread, with the share that is done. Raise from it to stop the work."""

CheckIn = Callable[[], None]
"""Called often by work that cannot say how far it has come. It raises if the work is to stop."""


class Cancelled(ScarbookError):
    """For a `Progress` to raise when the answer is no longer wanted."""


class TooLarge(BadInput):
    """The question is past a stated limit of size."""


def unwatched(done: float) -> None:
    """The `Progress` of work that no one is following."""


def share(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` of one stage, which runs from `start` to `end` of the whole."""
    return lambda done: progress(start + (end - start) * done)
