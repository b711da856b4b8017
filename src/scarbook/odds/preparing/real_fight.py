"""One fight played blow by blow through the rules that run at the table, and told as it goes."""

from functools import lru_cache
from random import Random

from msgspec.structs import replace

from scarbook.characters import blow_of
from scarbook.dice import TableDice
from scarbook.heroes_bane import Blow, Fighter, Outcome, attack_roll, end_round, stopped_by, strike, suffer
from scarbook.heroes_bane.attack import NATURAL_20
from scarbook.heroes_bane.attack_working import attack_working
from scarbook.names import listed
from scarbook.odds.engine.outcomes import Outcomes
from scarbook.odds.engine.policies import aimed, attacks_used, landings
from scarbook.odds.preparing.meeting import Meeting
from scarbook.odds.preparing.narrator import Narrator
from scarbook.odds.report.shape import Chapter
from scarbook.rulesets import Attack

# A policy of `best` weighs many blows, and gives the same choice in every fight.
_aimed, _landings = lru_cache(1024)(aimed), lru_cache(1024)(landings)


class RealFight:
    """The fight that a `seed` gives. It is the same fight whether or not it is `told`, which takes longer.

    `fighters` has everyone as they stand, and `chapters` what has been told of each round.
    """

    def __init__(self, outcomes: Outcomes, meeting: Meeting, seed: int, *, told: bool = False) -> None:
        self._outcomes, self._rules, self._meeting = outcomes, outcomes.rules, meeting
        self._cast, self._random = meeting.everyone, Random(seed)
        self._narrator = Narrator(outcomes.rules, seed) if told else None
        self.fighters = [one.fighter for one in self._cast]
        self.rounds = 0
        self.chapters: list[Chapter] = []
        self._play()

    @property
    def sides_left(self) -> set[str]:
        return {one.side for one, fighter in zip(self._cast, self.fighters, strict=True) if not fighter.out}

    def _play(self) -> None:
        order = [at for at, one in enumerate(self._cast) for _ in range(one.turns)]
        self._random.shuffle(order)
        while len(self.sides_left) > 1 and self.rounds < self._rules.fight.rounds:
            self.rounds += 1
            for at in order:
                if not self.fighters[at].out:
                    self._turn(at)
            if len(self.sides_left) > 1:
                self._end_round()
            if self._narrator:
                self.chapters.append(self._narrator.close(f"Round {self.rounds}"))

    def _turn(self, at: int) -> None:
        attacker = self._cast[at]
        policies = self._meeting.policies[attacker.side]
        enemies = [n for n, one in enumerate(self._cast) if one.side != attacker.side and not self.fighters[n].out]
        if not (enemies and attacker.attacks):
            return
        if stopped := stopped_by(self._rules, self.fighters[at]):
            if self._narrator:
                self._narrator.say(f"{attacker.name} cannot attack: {listed(stopped, 'and')}.")
            return
        if policies.target == "random":
            target = self._random.choice(enemies)
        else:
            target = min(enemies, key=lambda n: self.fighters[n].vigor) if policies.target == "weakest" else enemies[0]
        self._attack(at, target, self._random.choice(attacks_used(policies, attacker)))

    def _attack(self, by: int, on: int, attack: Attack) -> None:
        rules, began = self._rules, self._cast[on]
        attacker, target = (replace(self._cast[at], fighter=self.fighters[at]) for at in (by, on))
        policies = self._meeting.policies[attacker.side]
        at_first = attack_roll(rules, None, began)._replace(bonus=attacker.attack_bonus, accuracy=attack.accuracy)
        blow = _aimed(self._outcomes, policies.aim, blow_of(attack), began.fighter, at_first)
        roll = attack_roll(rules, attacker, target, accuracy=attack.accuracy, at=blow.at)
        d20, outcome = self._random.randint(1, NATURAL_20), None
        if roll.lands(d20):
            choice = policies.natural_20 if d20 == NATURAL_20 else "none"
            outcome = self._strike(blow, choice, began.fighter, target.fighter)
            self.fighters[on] = suffer(rules, target.fighter, outcome)
        if self._narrator:
            working = attack_working(rules, roll, d20, attacker.fighter, target.fighter)
            self._narrator.attack(f"{attacker.name}’s {attack.name}", target, self.fighters[on], outcome, working)

    def _strike(self, blow: Blow, on_twenty: str, began: Fighter, target: Fighter) -> Outcome:
        if on_twenty != "best":
            blow = blow if on_twenty == "none" else replace(blow, natural_20="severity")
            return strike(self._rules, target, blow, TableDice(self._random))
        # The attacker chooses after seeing the severity die, so that die and the choice are drawn together.
        spots = _landings(self._outcomes, on_twenty, blow, began)
        [spot] = self._random.choices(spots, [float(one.chance) for one in spots])
        seen = {} if spot.face is None else {"d12": spot.face}
        return strike(self._rules, target, spot.blow, TableDice(self._random, seen))

    def _end_round(self) -> None:
        for at, before in enumerate(self.fighters):
            self.fighters[at], working = end_round(self._rules, before)
            if working and self._narrator:
                self._narrator.toll(self._cast[at].name, before, self.fighters[at], working)
