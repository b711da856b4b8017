"""The blow's panel, laid out for its templates."""

from fractions import Fraction
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import Campaign, SheetView, State
from scarbook.formats.diagram import grade
from scarbook.heroes_bane import Anatomy, Blow, anatomy
from scarbook.odds.report import percent
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import ROLLED
from scarbook.web.chances import Spread, blow_spreads
from scarbook.web.pages.fight.attacks import Attacks, attacks_on, letters
from scarbook.web.pages.fight.choice import Choice, chosen_blow
from scarbook.web.pages.fight.controls import DieBox, place_button
from scarbook.web.pages.fight.devices import Look
from scarbook.web.pages.fight.form import face_of_all
from scarbook.web.pages.fight.outcomes import Outcome, outcomes_of
from scarbook.web.pages.fight.to_hit import ToHit, to_hit
from scarbook.web.pages.shared.sheets import sheet_of

GRAVE = 3
"""The odds before the roll sum up the bands of this grade and worse."""


class Slice(Struct, frozen=True):
    """One band's part of a bar. `left` and `width` are percentages."""

    band: str
    chance: Fraction
    left: float
    width: float


class Bar(Struct, frozen=True, eq=False):
    """The odds of a blow in one place. `grave` is the first of the bands that `grave_chance` sums."""

    where: str
    bands: list[str]
    slices: list[Slice]
    grave: str | None
    grave_chance: Fraction

    @property
    def words(self) -> str:
        return ", ".join(f"{one.band} {percent(one.chance)}" for one in self.slices)


class Panel(Struct, frozen=True):
    """`target` is the first target, whose body is drawn."""

    choice: Choice
    target: SheetView
    body: Anatomy
    blow: Blow | None
    attacks: Attacks
    part_keys: dict[str, str]
    bars: list[Bar]
    outcomes: list[Outcome]
    located: bool
    to_hit: ToHit | None

    @property
    def several(self) -> bool:
        return len(self.outcomes) > 1

    @property
    def natural_20(self) -> bool:
        return any(one.natural_20 for one in self.outcomes)

    @property
    def reveals(self) -> str:
        """The id of what a roll should bring into view."""
        return "natural" if self.natural_20 else "result"

    @property
    def rolls_d20(self) -> bool:
        return self.choice.rolls_d20 or any(one.share.d20 for one in self.outcomes)

    def for_all(self, die: str) -> DieBox:
        """The box that sets a die for every target at once."""
        first = self.outcomes[0].dice[die]
        label, rolled = (f"{first.label} for all", None) if self.several else (first.label, first.rolled)
        return DieBox(die, die, label, face_of_all(self.choice, die), rolled, first.hint)

    @property
    def roll_button(self) -> tuple[str, str]:
        """Its words, and where it aims. Until a location is chosen, an attack that has its own aim uses that."""
        own = self.blow.at if self.blow and not self.choice.at else None
        if self.located and own and own not in ROLLED:
            return f"Its own aim: {own}", own
        return "Roll the location" if self.located else "Roll", own or "random"

    def place_marks(self, place: str) -> dict[str, str]:
        """What makes a place on the drawn body a button."""
        hurts = self.outcomes[0].hurts
        struck = hurts[0].location if hurts else self.choice.at
        marks = place_button("blow", place, chosen=place == struck, reveal=self.reveals)
        key = self.part_keys.get(self.body.parts[place])
        if key and place == self._next_for_key(place, struck):
            marks["data-key"] = key.upper() if self.body.places[place].side == "right" else key
        return marks

    def _next_for_key(self, place: str, struck: str | None) -> str:
        """Locations of one part and side share a key, which steps through them."""
        own = self.body.places[place]
        sharing = [name for name, its in self.body.places.items() if (its.part, its.side) == (own.part, own.side)]
        return sharing[(sharing.index(struck) + 1) % len(sharing) if struck in sharing else 0]

    @property
    def keys_step(self) -> bool:
        return any(place.among > 1 for place in self.body.places.values())


def panel_of(campaign: Campaign, state: State, look: Look) -> Panel | None:
    """`None` until there is a target."""
    rules, choice = state.rules, look.choice
    blow = chosen_blow(state, choice)
    outcomes = outcomes_of(campaign, state, look, blow)
    if not outcomes:
        return None
    target = outcomes[0].target
    body = anatomy(rules, target.fighter.body)
    letters_pick_attack = choice.letters_pick_attack or not blow
    spreads: tuple[Spread, ...] = ()
    if blow and not look.result:
        spreads = blow_spreads(rules, target.fighter, replace(blow, natural_20=outcomes[0].share.natural_20))
    located = blow is None or rules.types[blow.type].located
    return Panel(
        choice=choice,
        target=sheet_of(rules, target),
        body=body,
        blow=blow,
        attacks=attacks_on(state, target, choice.attack, keyed=letters_pick_attack),
        part_keys={} if letters_pick_attack else letters(body.parts.values()),
        bars=[_bar(rules, spread.where, tuple(spread.bands.items())) for spread in spreads],
        outcomes=outcomes,
        located=located,
        to_hit=to_hit(state, choice, target, located=located) if blow else None,
    )


@lru_cache(maxsize=256)
def _bar(rules: Ruleset, where: str, chances: tuple[tuple[str, Fraction], ...]) -> Bar:
    slices, left = [], 0.0
    for band, chance in chances:
        if chance:
            slices.append(Slice(band, chance, left, float(chance * 100)))
            left += slices[-1].width
    grave = {band: chance for band, chance in chances if grade(rules, band) >= GRAVE}
    return Bar(where, list(dict(chances)), slices, next(iter(grave), None), sum(grave.values(), Fraction()))
