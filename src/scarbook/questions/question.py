"""What every question has.

The Odds page reads these hints of a field: `offers` (what to choose from), `also` (further choices), `words` (a label
for each choice), `blank` (what leaving it empty means), `usual` (what a new form starts with), `origin` (whose rule it
is), `weapon` (it lists every attack), `more` (it is seldom needed) and `form=False`.
"""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from scarbook.fields import Command, about
from scarbook.odds import Answer, Progress
from scarbook.odds.report.intervals import MAX_SEED
from scarbook.questions.sources import Sources

Subject = Annotated[str, Meta(min_length=1, max_length=4096)]
"""A character in the campaign or, where there are files, the path of one."""
Trials = Annotated[int, Meta(ge=1, le=1_000_000_000)]
_Seed = Annotated[int, Meta(ge=0, le=MAX_SEED - 1)]
Seed = Annotated[
    _Seed | None, about("Seed", "Repeats a simulation. Otherwise one is drawn, and shown.", blank="Any", more=True)
]
_Line = Annotated[str, Meta(max_length=300)]

UNOFFERED = about("", "This has no effect on this question.", form=False, command=False)


class Vary(Struct, frozen=True):
    """Ask again for each of the `values` of a `setting`."""

    setting: Annotated[
        _Line, about("Setting", "A rule, such as bands.light.vigor, or a value such as character.Mira.vigor.")
    ] = ""
    values: Annotated[_Line, about("Values", "A run such as 2..5, or a list such as best, sum.")] = ""


class Compare(Vary, frozen=True):
    """Vary a `setting`, or two at once with `also`.

    With no setting, the campaign's rules are set beside the same rules without its house changes.
    """

    also: Annotated[Vary | None, about("And also", "A second setting, for a grid of both.")] = None


class Question(Struct, frozen=True, kw_only=True):
    """The docstring of each question is its help. A field with the hint `command=False` is no option of its command."""

    heading: ClassVar[str]
    """The question, as a GM would put it."""
    command: ClassVar[Command]
    game: ClassVar[str] = "heroes bane"
    needs_people: ClassVar[bool] = False
    changes_rules: ClassVar[bool] = False
    """Whether it tries other rules than those that it is given."""

    compare: Annotated[Compare | None, about("Compare rules", form=False, command=False)] = None
    seed: Annotated[_Seed | None, UNOFFERED] = None

    def ask(self, sources: Sources, progress: Progress) -> Answer:
        """A comparison calls this once for each variant, so it takes its rules and its people only from `sources`."""
        raise NotImplementedError
