"""Whether an attack lands on one target: the attack roll at the table, and the GM's word over it."""

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign.work import Work
from scarbook.characters import Character, blow_of
from scarbook.dice import Dice, plain_die
from scarbook.heroes_bane import Blow, attack_roll, stopped_by
from scarbook.heroes_bane.attack import NATURAL_20, AttackRoll
from scarbook.heroes_bane.attack_working import attack_working
from scarbook.names import fold, listed, pick
from scarbook.rulesets import Attack, Ruleset
from scarbook.rulesets.schema import DamageType
from scarbook.steps import Audience, Step

D20 = "d20"
"""What the attack die is called among the dice."""


class Attempt(Struct, frozen=True):
    """An attack before it is known to land. `bonus` stands in for the attacker's own, penalties and all."""

    weapon: Attack
    attacker: Character | None = None
    bonus: int | None = None

    @property
    def by(self) -> str | None:
        """Who or what deals it, such as `Mira's sword`."""
        return "'s ".join(filter(None, (self.attacker.name if self.attacker else None, self.weapon.name))) or None

    def roll_against(self, rules: Ruleset, target: Character) -> AttackRoll[int]:
        aimed_at = self.weapon.at if any(kind.located for kind in self._kinds(rules)) else None
        roll = attack_roll(rules, self._rolling, target, accuracy=self.weapon.accuracy, at=aimed_at)
        return roll if self.bonus is None else roll._replace(bonus=self.bonus)

    def point_out_if_unable(self, work: Work, target: Character) -> None:
        """The GM may know better, so the attack goes ahead."""
        one = self.attacker
        if one and (reasons := ["dead"] if one.dead else stopped_by(work.rules, one.fighter)):
            text = f"By the rules {one.name} cannot attack ({listed(reasons, 'and')}); the GM has the last word"
            work.tell(target, [Step(text, "house")])

    def landing(
        self, work: Work, target: Character, dice: Dice | None, *, lands: bool | None, natural_20: str | None
    ) -> Blow | None:
        """The blow as it lands, or `None` for a miss. With no `dice` there is no roll, and `lands` is the GM's word."""
        landed = lands is not False
        if dice:
            roll = self.roll_against(work.rules, target)
            d20 = dice.roll(D20, plain_die(NATURAL_20))
            attacker = self._rolling.fighter if self._rolling else None
            work.tell(target, attack_working(work.rules, roll, d20, attacker, target.fighter))
            if lands is None:
                landed = roll.lands(d20)
            elif lands != roll.lands(d20):
                work.override(target, f"The GM says that it {'lands' if lands else 'misses'} all the same")
            natural_20 = _choice(work, target, d20, natural_20) if landed else None
        if landed:
            return replace(blow_of(self.weapon), natural_20=natural_20)
        # The line names no attacker, who may be hidden.
        audience: Audience = "gm" if self._kinds(work.rules)[0].secret else "everyone"
        work.tell(target, [Step(f"{target.name}: the attack misses", kind="headline", audience=audience)])
        work.hurts[target.id] = ()
        return None

    @property
    def _rolling(self) -> Character | None:
        return self.attacker if self.bonus is None else None

    def _kinds(self, rules: Ruleset) -> list[DamageType]:
        parts = (self.weapon, self.weapon.rider)
        return [rules.types[pick(part.type, rules.types, "damage type")] for part in parts if part]


def _choice(work: Work, target: Character, d20: int, natural_20: str | None) -> str | None:
    """A natural 20 brings its choice, and no other roll does."""
    if d20 == NATURAL_20:
        return natural_20 or "severity"
    if natural_20 and fold(natural_20) != "ask":
        work.tell(target, [Step("The d20 is not a natural 20, so that choice is not used", "stated")])
    return None
