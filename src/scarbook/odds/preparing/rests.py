"""What passes between two fights, by the rules of recovery that run at the table."""

import re

from msgspec import Struct

from scarbook.errors import BadInput
from scarbook.heroes_bane import Fighter, end_day, end_round, play_out, pressing, without
from scarbook.names import counted, fold, quoted
from scarbook.rulesets import Ruleset

MAX_DAYS = 365


class Rest(Struct, frozen=True):
    """Bleeding, fire, chill and poison are `treated`, or else run their course. Then `days` of rest pass."""

    days: int = 0
    treated: bool = True

    def __post_init__(self) -> None:
        if not 0 <= self.days <= MAX_DAYS:
            raise BadInput(f"A rest lasts from 0 to {MAX_DAYS} days, so it cannot last {self.days}.")

    def __str__(self) -> str:
        care = "treatment" if self.treated else "no treatment"
        return f"{care} and {counted(self.days, 'day')} of rest" if self.days else care

    def tended(self, rules: Ruleset, fighter: Fighter) -> Fighter:
        """The fighter once nothing presses, every count of rounds has run out and any regeneration is over."""
        fighter = self._settled(rules, fighter)
        while (later := self._settled(rules, end_round(rules, fighter)[0])) != fighter:
            fighter = later
        return fighter

    def rested(self, rules: Ruleset, fighter: Fighter) -> Fighter:
        for _ in range(self.days):
            # Under house rules, a collapse from hunger can itself cost something each round.
            yesterday, fighter = fighter, end_day(rules, self._settled(rules, fighter))
            if fighter == yesterday:
                break
        return fighter

    def _settled(self, rules: Ruleset, fighter: Fighter) -> Fighter:
        if not (needs := pressing(rules, fighter)):
            return fighter
        return without(fighter, needs) if self.treated else play_out(rules, fighter)[0]


def rest_meant(typed: str) -> Rest:
    """A rest from its words.

    >>> [str(rest_meant(typed)) for typed in ("none", "treatment", "3 days", "1 day untreated")]
    ['no treatment', 'treatment', 'treatment and 3 days of rest', 'no treatment and 1 day of rest']
    >>> [rest_meant(typed).days for typed in ("a day", "a week", "2 weeks")]
    [1, 7, 14]
    """
    words = typed.strip() if typed.strip().startswith("-") else fold(typed)
    if words in ("none", "treatment"):
        return Rest(treated=words == "treatment")
    if match := re.fullmatch(r"([0-9]{1,6}|a(?= [dw]))(?: ?days?| ?(weeks?))?( untreated)?", words):
        count = 1 if match[1] == "a" else int(match[1])
        return Rest(count * 7 if match[2] else count, treated=not match[3])
    raise BadInput(f"{quoted(typed)} is not a rest: write none, treatment, 3 days or 3 days untreated.")
