"""The questions about blows on a target."""

from typing import Annotated, Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from scarbook import odds
from scarbook.characters import attack_meant, make_attack, modified_rider
from scarbook.errors import BadInput
from scarbook.fields import Command, about
from scarbook.heroes_bane import Blow
from scarbook.odds import Answer, Progress, Ranking, Until
from scarbook.odds.questions.scenario import ScenarioAttack
from scarbook.questions.question import UNOFFERED, Question, Seed, Subject, Trials
from scarbook.questions.sources import Sources
from scarbook.reading import Label, Modifier, Name, Positive, load
from scarbook.rulesets import Attack, Rider
from scarbook.rulesets.schema import Amount

_OF_THE_ATTACK = "type", "attack", "by", "at", "modifier", "pierces", "rider", "natural_20"


def _command(name: str, example: str) -> Command:
    return Command(
        f"odds {name}",
        "target",
        spellings={"type": "--type -t", "rider.type": "--rider", "rider.modifier": "--rider-modifier"},
        metavars={"target": "SCENARIO|NAME", "simulate": "TRIALS"},
        panels=dict.fromkeys(_OF_THE_ATTACK, "The attack, over the scenario's"),
        examples=(example,),
    )


class RiderChange(Struct, frozen=True):
    """A second damage type, or a new modifier for the one that the attack carries."""

    type: Annotated[
        Name | None,
        about(
            "It also carries",
            "A second damage type, if the first wounds.",
            offers="types",
            blank="Its own rider",
            more=True,
        ),
    ] = None
    modifier: Annotated[
        Modifier | None,
        about("Rider’s modifier", "Added to the rider's d12.", blank="Its own", more=True),
    ] = None

    def applied(self, own: Rider | None) -> Rider | None:
        if self.type:
            return Rider(self.type, self.modifier or 0)
        return modified_rider(own, self.modifier)


class _Attacking(Question, frozen=True, kw_only=True):
    needs_people = True

    type: Annotated[Name | None, about("The attack", "The damage type.", offers="types", weapon=True)] = None
    attack: Annotated[
        Label | None,
        about("Attack", "A preset, or one of the attacker's saved attacks.", offers="attacks", form=False),
    ] = None
    by: Annotated[
        Label | None, about("Attacker", "The attacker, in the campaign.", offers="characters", form=False)
    ] = None
    target: Annotated[
        Subject,
        about("The target", "A scenario file, or a character in the campaign.", offers="characters", usual="a foe"),
    ]
    at: Annotated[
        Name | None,
        about("Where", "A location, or random.", offers="locations", also=("random",), blank="As usual"),
    ] = None
    modifier: Annotated[Modifier | None, about("Modifier", "Added to the d12.", blank="Its own")] = None
    pierces: Annotated[
        Amount | None, about("Pierces", "Taken from the Protection that it meets.", blank="Its own", more=True)
    ] = None
    rider: Annotated[RiderChange | None, about("Rider")] = None
    natural_20: Annotated[
        Name | None,
        about(
            "A natural 20",
            "Makes every blow one: severity, or a location to move to.",
            offers="locations",
            also=("severity",),
            blank="No",
            more=True,
        ),
    ] = None

    def blow(self, sources: Sources) -> Blow:
        """The attack that was named, with whatever else was given laid over it."""
        attack = self._named_attack(sources)
        given = {key: getattr(self, key) for key in ("type", "at", "modifier", "pierces", "natural_20")}
        changes: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        if self.rider:
            changes["rider"] = to_builtins(self.rider.applied(attack.rider))
        return load(to_builtins(attack) | changes, ScenarioAttack).blow(sources.rules)

    def _named_attack(self, sources: Sources) -> Attack:
        scenario = sources.scenario(self.target)
        if scenario and not (self.by or self.attack):
            attack = scenario.attack
            return make_attack(sources.rules, attack) if isinstance(attack, str) else attack
        if not (self.by or self.attack or self.type):
            raise BadInput("Say what hits them: a damage type, an attack or an attacker.")
        return attack_meant(sources.rules, sources.attacker(self.by) if self.by else None, self.attack, self.type)


class BlowQuestion(_Attacking, frozen=True, kw_only=True):
    """One blow that has hit: every band, loss and condition that it can bring, with its exact chance."""

    heading = "What will this blow do?"
    command = _command("blow", "Mira --type slashing --at left-arm")

    def ask(self, sources: Sources, progress: Progress) -> Answer:
        name, fighter = sources.target(self.target)
        return odds.blow_odds(sources.rules, fighter, self.blow(sources), name=name)


class EndureQuestion(_Attacking, frozen=True, kw_only=True):
    """The chance of being down by each round, at a blow a round, and how long each piece of armor lasts."""

    heading = "How long will they last?"
    command = _command("endure", "knight.toml --rounds 20 --plot knight.svg")

    rounds: Annotated[Positive, about("Rounds", "How many rounds, each with one blow.")] = 20
    until: Annotated[
        Until, about("Until they are", "Out counts the broken as well as the down.", words={"out": "Down or broken"})
    ] = "down"
    simulate: Annotated[
        Trials | None,
        about("Trials to simulate", "Simulate, and do not count exactly.", blank="Exact", more=True),
    ] = None
    seed: Seed = None

    def ask(self, sources: Sources, progress: Progress, *, details: bool = True) -> odds.EndureOdds:
        name, fighter = sources.target(self.target)
        return odds.endure_odds(
            sources.rules,
            fighter,
            self.blow(sources),
            self.rounds,
            until=self.until,
            simulate=self.simulate,
            details=details,
            seed=self.seed,
            name=name,
            workers=sources.cores,
            progress=progress,
        )


_RANKINGS = {
    "down": "Felling",
    "out": "Felling or breaking",
    "toll": "The toll",
    "vigor": "Vigor lost",
    "morale": "Morale lost",
    "wear": "Armor worn",
}


class AimQuestion(_Attacking, frozen=True, kw_only=True):
    """Every location and the Reckless roll, ranked, and what to do with a natural 20."""

    heading = "Where is it best to aim?"
    command = _command("aim", "Wyvern --by Archer")

    at: Annotated[Name | None, UNOFFERED] = None
    natural_20: Annotated[Name | None, UNOFFERED] = None
    rank: Annotated[
        Ranking, about("Best for", "Rank by the rounds to down or out, or by what one blow costs.", words=_RANKINGS)
    ] = "down"
    seed: Seed = None

    def ask(self, sources: Sources, progress: Progress) -> Answer:
        name, fighter = sources.target(self.target)
        blow = self.blow(sources)
        return odds.aim_odds(sources.rules, fighter, blow, by=self.rank, seed=self.seed, name=name, progress=progress)


class MatchupsQuestion(Question, frozen=True, kw_only=True):
    """Damage types against armors, with any armor that makes things worse and any rule that never fires."""

    heading = "What gets through which armor?"
    command = Command(
        "odds matchups",
        "[characters...]",
        metavars={"characters": "SCENARIO|NAME"},
        examples=("--armor leathers --armor full-plate",),
    )

    characters: Annotated[
        tuple[Subject, ...],
        about(
            "Against these people",
            "Scenario files, or characters in the campaign. With no targets, each material is one.",
            commas=True,
            offers="characters",
        ),
    ] = ()
    armor: Annotated[tuple[Name, ...], about("Or this armor", "A preset or kit to try.", offers="armor")] = ()
    modifier: Annotated[Modifier, about("Modifier", "Added to the d12.")] = 0

    def ask(self, sources: Sources, progress: Progress) -> Answer:
        targets = odds.wearing(sources.rules, self.armor) if self.armor else {}
        for number, subject in enumerate(dict.fromkeys(self.characters), 1):
            name, fighter = sources.target(subject)
            targets[f"{name} ({number})" if name in targets else name] = fighter
        found = odds.matchup_odds(sources.rules, targets, modifier=self.modifier, progress=progress)
        never_fire, idle = (tuple(map(sources.name_rule, paths)) for paths in (found.never_fire, found.idle))
        return replace(found, never_fire=never_fire, idle=idle)
