"""The question about a whole fight."""

from typing import Annotated

from scarbook import odds
from scarbook.fields import Command, about
from scarbook.odds import Answer, Policies, Progress
from scarbook.questions.question import Question, Seed, Subject, Trials
from scarbook.questions.sources import Sources


class FightQuestion(Question, frozen=True, kw_only=True):
    """A fight, played out many times over: who wins, how long it takes, and what it costs each character."""

    heading = "Who wins this fight?"
    needs_people = True
    command = Command(
        "odds fight",
        "[characters...]",
        metavars={"characters": "ROSTER|NAME"},
        panels={"policies": "Policies"},
        examples=("ambush.toml --seed 1 --target weakest",),
    )

    characters: Annotated[
        tuple[Subject, ...],
        about(
            "Who fights",
            "Rosters, or characters in the campaign. With none, the encounter, or else everyone.",
            commas=True,
            offers="characters",
            usual="the fighters",
        ),
    ] = ()
    policies: Annotated[Policies, about("Policies")] = Policies()
    trials: Annotated[
        Trials | None, about("Fights", "How many fights. 100,000 for up to 20 characters.", blank="Usual", more=True)
    ] = None
    seed: Seed = None

    def ask(self, sources: Sources, progress: Progress) -> Answer:
        return odds.fight_odds(
            sources.rules,
            sources.fighters(self.characters),
            trials=self.trials,
            seed=self.seed,
            policies=self.policies,
            progress=progress,
            workers=sources.cores,
        )
