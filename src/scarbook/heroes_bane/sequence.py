"""The injury sequence, from "it hit" to what it costs. It reads the body, traits and intact pieces."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from scarbook.dice import D6, Dice, parse_die
from scarbook.errors import BadInput
from scarbook.heroes_bane.armor import Met, goes_through_wound, pieces_over, protect
from scarbook.heroes_bane.blow import NO_OVERRIDE, Blow, Hurt, Outcome, Override
from scarbook.heroes_bane.body import Anatomy, anatomy, locate
from scarbook.heroes_bane.due import Due, Gains
from scarbook.heroes_bane.effects import band_costs, effects_due
from scarbook.heroes_bane.fighter import Fighter
from scarbook.heroes_bane.override import SHOCK, overridden
from scarbook.heroes_bane.row_effects import rolled, row_heals, row_penalty
from scarbook.heroes_bane.rows import NO_ROWS, rows_for
from scarbook.heroes_bane.traits import LIMB, nature_of, trait_step, withstood
from scarbook.names import fold, listed, pick
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import check_aim, is_at
from scarbook.steps import Origin, Step, least_official, signed


class _Landing(Struct, gc=False):
    """One damage type of a blow, as it reaches the armor. `working` is the sum that made its `raw` severity."""

    damage: str
    location: str | None
    raw: int
    working: str
    override: Override
    after: Hurt | None = None
    """For a rider, the wound that let it in."""
    by_traits: bool = False
    """Whether a trait is part of the sum."""
    pierces: int = 0
    inside: bool = False
    """Whether it is a rider that goes in through the wound."""


def strike(rules: Ruleset, target: Fighter, blow: Blow, dice: Dice) -> Outcome:
    """Resolve a blow. `suffer` applies the outcome to the target."""
    steps: list[Step] = []
    damage = _damage_type(rules, blow.type)
    rider = _damage_type(rules, blow.rider.type) if blow.rider else None
    body = anatomy(rules, target.body)
    location = None
    if rules.types[damage].located:
        location = locate(body, blow.at, dice, steps)
    else:
        check_aim(rules, blow.at)
    raw, sum_so_far = _roll_severity(rules, "d12", blow.modifier, dice, steps)
    if blow.natural_20 is not None:
        location, bonus = _natural_20(rules, body, location, blow.natural_20, dice, steps)
        raw += bonus
        sum_so_far += f" + {bonus}" if bonus else ""
    landing = _Landing(damage, location, raw, sum_so_far, blow.override, pierces=blow.pierces)
    hurts = [_hurt(rules, target, body, landing, dice, steps)]
    if blow.rider and rider and hurts[0].wounds and "rider" not in blow.override.skip:
        start = len(steps)
        inside = goes_through_wound(rules, rider)
        how = "The wound lets in the rider" if inside else "The blow wounds, so its rider follows"
        steps.append(Step(f"{how}: {rider}", "house", "rider"))
        if not rules.types[rider].located:
            location = None
        elif location is None:
            location = locate(body, blow.at, dice, steps)
        raw, sum_so_far = _roll_severity(rules, "rider d12", blow.rider.modifier, dice, steps)
        landing = _Landing(rider, location, raw, sum_so_far, Override(skip=blow.override.skip), hurts[0], inside=inside)
        hurts.append(_hurt(rules, target, body, landing, dice, steps))
        # Riders are our rule, however much of the game's they go on to use. A row of the book is still the book's.
        steps[start:] = [s if s.origin in (None, "book") else replace(s, origin="house") for s in steps[start:]]
    if blow.override is not NO_OVERRIDE:
        hurts = overridden(rules, hurts, blow.override, steps)
    return Outcome(tuple(hurts), tuple(steps))


def _damage_type(rules: Ruleset, typed: str) -> str:
    return typed if typed in rules.types else pick(typed, rules.types, "damage type")


def _roll_severity(rules: Ruleset, name: str, modifier: int, dice: Dice, steps: list[Step]) -> tuple[int, str]:
    die = parse_die(rules.settings.severity_die)
    face = dice.roll(name, die)
    if not modifier:
        return face, f"{die.name} {face}"
    steps.append(Step(f"The attack's modifier: {signed(modifier)}", "house"))
    return face + modifier, f"{die.name} {face} {signed(modifier)}"


def _natural_20(
    rules: Ruleset, body: Anatomy, location: str | None, choice: str, dice: Dice, steps: list[Step]
) -> tuple[str | None, int]:
    neighbors = body.adjacent[location] if location else {}
    if fold(choice) == "ask":
        choice = dice.choose("natural 20", ["severity", *neighbors])
    if fold(choice) == "severity":
        bonus = rules.settings.natural_20_bonus
        steps.append(Step(f"Natural 20: +{bonus} severity", rules.origin("settings.natural_20_bonus")))
        return location, bonus
    if location is None:
        raise BadInput("This blow has no location to move from, so its natural 20 can only be severity.")
    try:
        moved = body.location(choice)
    except BadInput:
        moved = pick(choice, ["severity", *neighbors], "natural 20 choice")
    if moved not in neighbors:
        options = listed(["severity", *neighbors])
        raise BadInput(f"The {moved} does not adjoin the {location}: the natural 20 can be {options}.")
    origin = least_official("reading", neighbors[moved])
    steps.append(Step(f"Natural 20: moved from the {location} to the {moved}, with the same roll", origin))
    return moved, 0


def _hurt(rules: Ruleset, target: Fighter, body: Anatomy, landing: _Landing, dice: Dice, steps: list[Step]) -> Hurt:
    """One damage type of a blow, on a creature of this nature."""
    part = body.parts[landing.location] if landing.location else None
    if not target.traits:
        return _wound(rules, target, part, landing, dice, steps)
    nature, damage = nature_of(rules, target.traits), landing.damage
    if damage in nature.immune and landing.override.severity is None:
        steps.append(trait_step(rules, nature.immune[damage], f"immune to {damage}, so it does nothing"))
        return Hurt(damage, landing.location, landing.raw, 0, rules.band_of[0], False, 0, 0, (), None, 0, None, 0)
    for amount, trait in nature.severity[damage]:
        steps.append(trait_step(rules, trait, f"severity {signed(amount)}"))
        landing.raw, landing.by_traits = landing.raw + amount, True
        landing.working += f" {signed(amount)}"
    if nature.no_vitals and part and not is_at(rules, part, (LIMB,)):
        steps.append(trait_step(rules, nature.no_vitals, "no vitals, so the place makes no difference"))
        part = None
    return withstood(rules, nature, _wound(rules, target, part, landing, dice, steps), landing.after, steps)


def _wound(rules: Ruleset, target: Fighter, part: str | None, landing: _Landing, dice: Dice, steps: list[Step]) -> Hurt:
    """Steps 4 to 8 for one damage type."""
    damage, raw, rider = landing.damage, landing.raw, landing.after is not None
    kind = rules.types[damage]
    met, severity = _severity(rules, target, landing, dice, steps)
    name = rules.band_of[severity]
    band = rules.bands[name]
    rows = rows_for(rules, damage, None if rider else part, severity) if rules.injury_tables else NO_ROWS
    vigor, morale, gains, said = band_costs(rules, damage, name, rows.replaced)
    steps += said
    material = target.armor[met.counts].material if met else None
    wear = toward_shock = 0
    timers: Gains = ()
    effects = effects_due(rules, damage, part, severity, material, rider)
    for due in effects and _fired(effects, landing, dice, steps):
        vigor += due.effect.vigor
        toward_shock += due.effect.vigor if due.toward_shock else 0
        morale += due.effect.morale
        wear += due.wear
        gains += due.gains
        timers += due.timers
    if kind.shock and met and not landing.inside and raw >= rules.settings.shock_needs_raw:
        vigor += _shock(rules, damage, toward_shock, landing.override, steps)
    if wear and met and target.armor[met.wears].durability is None:
        steps.append(Step(f"No wear after all: the {target.armor[met.wears].name} has no Durability to lose", "house"))
        wear = 0
    penalty_kind = rules.parts[part].penalty if part and (kind.location_effects or rows.penalty) and not rider else None
    penalty = 0
    if penalty_kind and band.wounds:
        if rows.penalty:
            penalty = row_penalty(rows.penalty, penalty_kind, dice, steps)
        elif penalty := band.penalty:
            steps.append(Step(f"{str(part).capitalize()}: {penalty_kind} penalty {penalty}", "house"))
    heals_in = row_heals(rows.heals, rider, dice, steps) if rows.heals and band.wounds else None
    return Hurt(
        damage, landing.location, raw, severity, name, band.wounds, vigor, morale, gains,
        penalty_kind, penalty, met.wears if met else None, wear, timers and _longest(rules, gains, timers),
        heals_in, rows.words,
    )  # fmt: skip


def _fired(effects: tuple[Due, ...], landing: _Landing, dice: Dice, steps: list[Step]) -> list[Due]:
    """Those of the effects that the dice and the GM let happen, with their amounts rolled."""
    fired = []
    for due in effects:
        if not due.fires_on(landing.raw):
            continue
        if chance := due.effect.chance:
            face = dice.roll(due.name, D6, (chance,))
            needing = f"{due.label}: d6 {face}, needing {chance}+"
            if face < chance:
                steps.append(Step(f"{needing}: nothing comes of it", due.step.origin))
                continue
        one = rolled(due, dice) if due.dice else due
        step = Step(f"{needing}: {one.result}", one.step.origin, one.name) if chance else one.step
        if one.name in landing.override.skip:
            steps.append(Step(f"Skipped: {step.text}", None, one.name, "override"))
        else:
            steps.append(step)
            fired.append(one)
    return fired


def _longest(rules: Ruleset, gains: Gains, timers: Gains) -> Gains:
    """A condition that one wound gives more than once lasts for the longest of its times."""
    longest = {}
    for name in dict(timers):
        times = [rounds for timed, rounds in timers if timed == name]
        also_as_usual = sum(gained == name for gained, _ in gains) > len(times)
        if not (also_as_usual and rules.conditions[name].on_wound):
            longest[name] = max(*times, rules.conditions[name].rounds if also_as_usual else 0)
    return tuple(longest.items())


def _severity(
    rules: Ruleset, target: Fighter, landing: _Landing, dice: Dice, steps: list[Step]
) -> tuple[Met | None, int]:
    """Steps 4 and 5: the armor that is met, and the final severity."""
    damage, location, override = landing.damage, landing.location, landing.override
    raw, sum_so_far = landing.raw, landing.working
    kind = rules.types[damage]
    covering = pieces_over(target.armor, location)
    if landing.inside:
        covering = tuple(at for at in covering if kind.needs_seal and target.armor[at].sealed)
    met, protection, label = None, 0, "Protection"
    if covering:
        met = protect(rules, target.armor, covering, damage, dice, steps, rider=landing.after is not None)
        protection, label = met.protection, met.label
        if landing.pierces and protection:
            protection = max(0, protection - landing.pierces)
            steps.append(
                Step(f"The attack pierces {landing.pierces}: Protection {met.protection} → {protection}", "house")
            )
    elif kind.bare_flesh and location and not landing.inside:
        steps.append(Step(f"{damage.capitalize()} on bare flesh: {signed(kind.bare_flesh)}", "house"))
        raw += kind.bare_flesh
        sum_so_far += f" {signed(kind.bare_flesh)}"
    if override.protection is not None:
        protection = override.protection
        steps.append(Step(f"Protection set to {protection}", kind="override"))
    if covering or protection:
        sum_so_far += f" − {label} {protection}"
    top = len(rules.band_of) - 1
    total = raw - protection
    severity = 0 if total < 0 else top if total > top else total
    band = rules.band_of[severity]
    origin = _severity_origin(rules, band)
    held = ""
    if landing.by_traits:
        origin = "house"
    if severity != total:
        held, origin = f", held to {severity}", least_official(origin, "reading")
    result = total if total >= 0 else f"−{-total}"
    steps.append(Step(f"{sum_so_far} = {result}{held}, {rules.bands[band].title}", origin))
    if override.severity is not None:
        if override.severity > top:
            raise BadInput(f"Final severity runs from 0 to {top}, so it cannot be {override.severity}.")
        severity = override.severity
        steps.append(Step(f"Severity set to {severity}, {rules.bands[rules.band_of[severity]].title}", kind="override"))
    return met, severity


def highest_raw(rules: Ruleset, damage: str, severity: int, armored: bool) -> int | None:
    """The highest raw severity that can end as this final one, or `None` if armor or the top of the scale hides it."""
    if armored or severity == len(rules.band_of) - 1:
        return None
    kind = rules.types[damage]
    # A rider may get nothing for bare flesh, so only a type that is weaker there can start higher than it ends.
    return severity - min(0, kind.bare_flesh if kind.located else 0)


@lru_cache(maxsize=256)
def _severity_origin(rules: Ruleset, band: str) -> Origin:
    return least_official(*map(rules.origin, ("settings.severity_die", f"bands.{band}.range", f"bands.{band}.title")))


def _shock(rules: Ruleset, damage: str, toward_shock: int, override: Override, steps: list[Step]) -> int:
    """Shock through armor is part of the type's or the row's own Vigor, so it adds only what that leaves."""
    adds = rules.settings.shock_adds
    shock = max(0, rules.types[damage].shock - (0 if adds else toward_shock))
    if not shock:
        return 0
    text = f"Shock through armor: −{shock} Vigor"
    if SHOCK in override.skip:
        steps.append(Step(f"Skipped: {text}", None, SHOCK, "override"))
        return 0
    steps.append(Step(text, shock_origin(rules, damage), SHOCK))
    return shock


def shock_origin(rules: Ruleset, damage: str) -> Origin:
    """Shock that comes on top of a type's own bonus is the group's rule, whatever its amount."""
    return "house" if rules.settings.shock_adds else rules.origin(f"types.{damage}.shock")
