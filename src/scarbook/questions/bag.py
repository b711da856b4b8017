"""The question about a Performance in Rhuna."""

from typing import Annotated, Literal

from msgspec.structs import replace

from scarbook import odds
from scarbook.fields import Command, about
from scarbook.odds import Answer, Progress
from scarbook.questions.question import Question
from scarbook.questions.sources import Sources
from scarbook.reading import Label, Positive, Text
from scarbook.rhuna import Hero, own_bag, parse_impact, parse_need


class BagQuestion(Question, frozen=True, kw_only=True):
    """Success and Flare, with each kind of Injury side by side, and the hardship of many Performances."""

    heading = "Will the Performance succeed?"
    command = Command(
        "odds bag", "[name]", examples=('--bag "3x1C, 2C, 3x1I, 2I" --injury control --draw 3 --need 3C',)
    )
    game = "rhuna"

    name: Annotated[
        Label | None,
        about("The Hero", "A Hero in the campaign.", offers="characters", blank="The sample bag", usual="a hero"),
    ] = None
    need: Annotated[
        Label,
        about("The need", 'The minimums for a success, such as "2C, 1I, 5 total".', usual="2C", origin="house"),
    ]
    draw: Annotated[Positive | None, about("Tokens drawn", "How many tokens are drawn.", blank="Their own")] = None
    performances: Annotated[Positive, about("Performances", "How many Performances to add up the hardship of.")] = 10
    impact: Annotated[
        Text,
        about("A failure costs", 'What each failure costs, such as "1 fatigue".', blank="Nothing"),
    ] = ""
    bag: Annotated[
        Text | None,
        about("Another bag", "The tokens. Otherwise the Hero's, or the sample.", blank="Their own", more=True),
    ] = None
    injury: Annotated[
        Literal["control", "impulse", "none"] | None,
        about("Another Injury", "The kind of Injury, in place of the Hero's.", blank="Their own", more=True),
    ] = None

    def ask(self, sources: Sources, progress: Progress) -> Answer:
        character = sources.character(self.name) if self.name else None
        hero = character.hero if character else Hero()
        if self.injury:
            hero = odds.with_injury(hero, None if self.injury == "none" else self.injury)
        if self.bag is not None:
            hero = replace(hero, bag=own_bag(self.bag, bool(hero.injuries)))
        return odds.performance_odds(
            sources.rules,
            hero,
            parse_need(self.need),
            draw=self.draw,
            performances=self.performances,
            impact=parse_impact(self.impact),
            name=character.name if character else None,
            progress=progress,
        )
