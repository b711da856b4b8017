"""The `odds` questions about a campaign's characters, as the page and the API both ask them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from scarbook import odds
from scarbook.campaign import State
from scarbook.campaign.actions import Hit
from scarbook.campaign.actions.settings import check_fit
from scarbook.campaign.work import find
from scarbook.characters import Character
from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, Fighter
from scarbook.odds import Answer, Policies, Progress, Ranking, Report, Until
from scarbook.odds.report.intervals import MAX_SEED
from scarbook.reading import Label, Modifier, Name, Positive, Text
from scarbook.rhuna import Hero, own_bag, parse_impact, parse_need
from scarbook.rulesets import Rider, Ruleset, assemble

Seed = Annotated[int, Meta(ge=0, le=MAX_SEED - 1)]
Trials = Annotated[int, Meta(ge=1, le=1_000_000_000)]


class Compare(Struct, frozen=True):
    """Ask again for each of the `values` (`2..5`, or `best, sum`) of a `setting` such as `bands.light.vigor`.

    With no setting, the campaign's rules are set beside the same rules without its house changes.
    """

    setting: Annotated[str, Meta(max_length=300)] = ""
    values: Annotated[str, Meta(max_length=300)] = ""


class Question(Struct, frozen=True, kw_only=True):
    compare: Compare | None = None
    seed: Seed | None = None

    def ask(self, state: State, progress: Progress) -> Answer:
        raise NotImplementedError


class _Attacking(Question, frozen=True, kw_only=True):
    target: Label
    type: Name | None = None
    attack: Label | None = None
    by: Label | None = None
    at: Name | None = None
    modifier: Modifier | None = None
    rider: Rider | None = None
    natural_20: Name | None = None

    def made(self, state: State) -> tuple[Ruleset, Fighter, Blow]:
        """The blow is the one that a hit with these fields would land."""
        hit = Hit(
            self.target, self.type, self.at, None, self.modifier, self.natural_20, self.rider, self.attack, self.by
        )
        blow, _ = hit.blow(state.rules, _found(state, self.by) if self.by else None)
        return state.rules, _found(state, self.target).fighter, blow

    def name(self, state: State) -> str:
        return _found(state, self.target).name


class BlowQuestion(_Attacking, frozen=True, kw_only=True):
    """One blow that has hit: its band, Vigor, Morale, wear and conditions. The attack is given as for a hit."""

    def ask(self, state: State, progress: Progress) -> Answer:
        return odds.blow_odds(*self.made(state), name=self.name(state))


class EndureQuestion(_Attacking, frozen=True, kw_only=True):
    """The chance of being down by each round, at a blow a round. It is exact unless `simulate` gives trials."""

    rounds: Positive = 20
    until: Until = "down"
    simulate: Trials | None = None

    def ask(self, state: State, progress: Progress) -> Answer:
        how: dict[str, Any] = {"until": self.until, "simulate": self.simulate, "seed": self.seed}
        return odds.endure_odds(*self.made(state), self.rounds, name=self.name(state), progress=progress, **how)


class AimQuestion(_Attacking, frozen=True, kw_only=True):
    """Every location and the Reckless roll, ranked, and what to do with a natural 20."""

    rank: Ranking = "down"

    def ask(self, state: State, progress: Progress) -> Answer:
        return odds.aim_odds(*self.made(state), by=self.rank, seed=self.seed, name=self.name(state), progress=progress)


class MatchupsQuestion(Question, frozen=True, kw_only=True):
    """Each damage type against these characters and armor presets, or with neither against each material."""

    characters: tuple[Label, ...] = ()
    armor: tuple[Name, ...] = ()
    modifier: Modifier = 0

    def ask(self, state: State, progress: Progress) -> Answer:
        targets = odds.wearing(state.rules, self.armor) if self.armor else {}
        for one in (_found(state, name) for name in dict.fromkeys(self.characters)):
            targets[f"{one.name} (character)" if one.name in targets else one.name] = one.fighter
        return odds.matchup_odds(state.rules, targets, modifier=self.modifier, progress=progress)


class BagQuestion(Question, frozen=True, kw_only=True):
    """Success and Flare against a `need`, for a Hero or the sample bag. `impact` is what each failure costs."""

    need: Label
    name: Label | None = None
    bag: Text | None = None
    injury: Literal["control", "impulse", "none"] | None = None
    draw: Positive | None = None
    performances: Positive = 10
    impact: Text = ""

    def ask(self, state: State, progress: Progress) -> Answer:
        character = _found(state, self.name) if self.name else None
        hero = character.hero if character else Hero()
        if self.injury:
            hero = odds.with_injury(hero, None if self.injury == "none" else self.injury)
        if self.bag:
            hero = replace(hero, bag=own_bag(self.bag, bool(hero.injuries)))
        return odds.performance_odds(
            state.rules,
            hero,
            parse_need(self.need),
            draw=self.draw,
            performances=self.performances,
            impact=parse_impact(self.impact),
            name=character.name if character else None,
            progress=progress,
        )


class FightQuestion(Question, frozen=True, kw_only=True):
    """A simulated fight among these characters: by default the encounter, or else everyone."""

    characters: tuple[Label, ...] = ()
    trials: Trials | None = None
    policies: Policies = Policies()

    def ask(self, state: State, progress: Progress) -> Answer:
        named = {one.id: one for one in (_found(state, name) for name in self.characters)}
        fighters = list(named.values()) or in_the_fight(state)
        how: dict[str, Any] = {"trials": self.trials, "seed": self.seed, "policies": self.policies}
        return odds.fight_odds(state.rules, fighters, progress=progress, **how)


QUESTIONS: dict[str, type[Question]] = {
    "blow": BlowQuestion,
    "endure": EndureQuestion,
    "aim": AimQuestion,
    "matchups": MatchupsQuestion,
    "bag": BagQuestion,
    "fight": FightQuestion,
}


class Answered(Struct, frozen=True):
    """`data` is what `scarbook odds ... --json` prints. `revision` is the campaign's when it was asked."""

    revision: int
    method: Literal["exact", "simulated"]
    data: dict[str, Any]
    report: Report


def answer(question: Question, state: State, progress: Progress) -> Answered:
    """This is the heavy part, and is for a worker to run."""
    # Every side of a comparison gets the same seed.
    question = replace(question, seed=odds.chosen_seed(question.seed))
    if question.compare is None:
        found = question.ask(state, progress)
    else:
        found = odds.compare(
            lambda rules, watch: question.ask(replace(state, rules=rules), watch),
            _variants(state, question.compare),
            setting=question.compare.setting or None,
            progress=progress,
        )
    return Answered(state.revision, found.method, found.data(), found.report())


def in_the_fight(state: State) -> list[Character]:
    return [one for one in state.taking_part() if one.status == "in the fight"]


def _variants(state: State, compare: Compare) -> dict[str, Ruleset]:
    if compare.setting:
        variants = odds.sweep(state.rules, compare.setting, odds.parse_values(compare.values))
    elif compare.values:
        raise BadInput("Say which setting those values are for.")
    else:
        variants = {"as shipped": assemble(state.rules.base, {}), "house rules": state.rules}
    for rules in variants.values():
        check_fit(rules, state.characters.values())
    return variants


def _found(state: State, name: str) -> Character:
    return find(state.characters, lambda _: [], name)
