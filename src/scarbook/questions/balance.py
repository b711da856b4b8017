"""The question about the rules themselves."""

from typing import Annotated

from msgspec import Meta

from scarbook import odds
from scarbook.fields import Command, about
from scarbook.odds import Answer, Progress
from scarbook.odds.questions.balance import MAX_SIZE, MAX_TRIALS, USUAL_SIZE, USUAL_TRIALS
from scarbook.questions.question import Question, Seed
from scarbook.questions.sources import Sources
from scarbook.reading import Label


class BalanceQuestion(Question, frozen=True, kw_only=True):
    """Whether the rules keep their promises, such as that armor is worth wearing, and by how much they miss."""

    heading = "Do these rules make a good game?"
    command = Command(
        "odds balance",
        spellings={"promises": "--promise"},
        examples=("--rules house.toml", '--promise "fights end" --size 2'),
    )

    promises: Annotated[
        tuple[Label, ...],
        about("Promises", "Measure only these. Otherwise all.", commas=True, also=tuple(odds.PROMISES), more=True),
    ] = ()
    size: Annotated[
        int, Meta(ge=1, le=MAX_SIZE), about("People on a side", "The promises are made for four against four.")
    ] = USUAL_SIZE
    trials: Annotated[
        int,
        Meta(ge=1, le=MAX_TRIALS),
        about("Fights", "How often a fight that decides a figure is played.", more=True),
    ] = USUAL_TRIALS
    seed: Seed = None

    def ask(self, sources: Sources, progress: Progress) -> Answer:
        return odds.balance_odds(
            sources.rules,
            self.promises or None,
            trials=self.trials,
            size=self.size,
            seed=self.seed,
            progress=progress,
            workers=sources.cores,
        )
