"""The question about a whole fight."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict, replace

from scarbook import odds
from scarbook.fields import Command, about
from scarbook.names import pick
from scarbook.odds import Answer, Policies, Progress
from scarbook.odds.engine.policies import Aim, AttackChoice, Targeting, TwentyChoice
from scarbook.questions.question import Question, Seed, Subject, Trials
from scarbook.questions.sources import Sources
from scarbook.reading import Label

_BY_SIDE = {"each_of": "sides", "blank": "As the rest", "more": True}


class BySide(Struct, frozen=True):
    """For each policy, the sides that have a choice of their own."""

    target: Annotated[dict[Label, Targeting], about("Whom a side goes for", "As in raiders=weakest.", **_BY_SIDE)] = {}
    aim: Annotated[dict[Label, Aim], about("Where a side aims", "As in heroes=neck.", **_BY_SIDE)] = {}
    natural_20: Annotated[
        dict[Label, TwentyChoice], about("A side’s natural 20", "As in heroes=best.", **_BY_SIDE)
    ] = {}
    attack: Annotated[dict[Label, AttackChoice], about("What a side uses", "As in raiders=random.", **_BY_SIDE)] = {}

    def over(self, usual: Policies, sides: list[str]) -> dict[str, Policies]:
        """The policies of each side that is named, which are the `usual` ones but for its own choices."""
        found: dict[str, Policies] = {}
        for policy, choices in asdict(self).items():
            for typed, choice in choices.items():
                side = pick(typed, sides, "side")
                found[side] = replace(found.get(side, usual), **{policy: choice})
        return found


class FightQuestion(Question, frozen=True, kw_only=True):
    """A fight, played out many times over: who wins, how long it takes, and what it costs each character."""

    heading = "Who wins this fight?"
    needs_people = True
    command = Command(
        "odds fight",
        "[characters...]",
        spellings={f"by_side.{policy}": f"--side-{policy.replace('_', '-')}" for policy in BySide.__struct_fields__},
        metavars={"characters": "ROSTER|NAME"} | {f"by_side.{one}": "SIDE=CHOICE" for one in BySide.__struct_fields__},
        panels={"policies": "Policies", "by_side": "Policies of one side"},
        examples=("ambush.toml --seed 1 --target weakest", "ambush.toml --side-aim heroes=neck"),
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
    by_side: Annotated[BySide, about("Policies of one side")] = BySide()

    def ask(self, sources: Sources, progress: Progress) -> Answer:
        fighters = sources.fighters(self.characters)
        sides = list(dict.fromkeys(one.side for one in fighters))
        return odds.fight_odds(
            sources.rules,
            fighters,
            trials=self.trials,
            seed=self.seed,
            policies=self.policies,
            side_policies=self.by_side.over(self.policies, sides),
            progress=progress,
            workers=sources.cores,
        )
