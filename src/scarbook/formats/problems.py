"""Reporting all of a file's mistakes at one go."""

from collections.abc import Sequence

from scarbook.errors import BadInput, SeveralProblems
from scarbook.names import counted

MAX_PROBLEMS = 100
"""Past so many, the file is not what it was taken for, and looking for more only keeps someone waiting."""


def refuse_all(problems: Sequence[BadInput], noun: str) -> None:
    """Raise a lone problem as it is, and several under a heading that counts them."""
    if len(problems) == 1:
        raise problems[0]
    if len(problems) >= MAX_PROBLEMS:
        raise SeveralProblems(f"These are the first {counted(MAX_PROBLEMS, noun)}.", problems[:MAX_PROBLEMS])
    if problems:
        raise SeveralProblems(f"There are {counted(len(problems), noun)}.", problems)
