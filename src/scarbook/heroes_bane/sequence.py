"""The injury sequence, from "it hit" to what it costs. It reads the body and intact pieces, and changes nothing."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from scarbook.dice import D6, Dice, parse_die
from scarbook.errors import BadInput
from scarbook.heroes_bane.armor import pieces_over, protect
from scarbook.heroes_bane.blow import NO_OVERRIDE, Blow, Hurt, Outcome, Override
from scarbook.heroes_bane.body import Anatomy, anatomy, locate
from scarbook.heroes_bane.effects import Gains, effects_due, named_effects
from scarbook.heroes_bane.fighter import Fighter
from scarbook.heroes_bane.override import SHOCK, overridden
from scarbook.names import fold, listed, pick
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import check_aim
from scarbook.steps import Origin, Step, least_official, signed


class _Landing(Struct, gc=False):
    """One damage type of a blow, as it reaches the armor. `working` is the sum that made its `raw` severity."""

    damage: str
    location: str | None
    raw: int
    working: str
    override: Override
    rider: bool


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
    landing = _Landing(damage, location, raw, sum_so_far, blow.override, False)
    hurts = [_hurt(rules, target, body, landing, dice, steps)]
    if blow.rider and rider and hurts[0].wounds and "rider" not in blow.override.skip:
        start = len(steps)
        steps.append(Step(f"The wound lets in the rider: {rider}", "house", "rider"))
        if not rules.types[rider].located:
            location = None
        elif location is None:
            location = locate(body, blow.at, dice, steps)
        raw, sum_so_far = _roll_severity(rules, "rider d12", blow.rider.modifier, dice, steps)
        landing = _Landing(rider, location, raw, sum_so_far, Override(skip=blow.override.skip), True)
        hurts.append(_hurt(rules, target, body, landing, dice, steps))
        # Riders are our rule, however much of the game's they go on to use.
        steps[start:] = [replace(step, origin=step.origin and "house") for step in steps[start:]]
    if blow.override is not NO_OVERRIDE:
        hurts = overridden(rules, hurts, blow.override, steps)
    return Outcome(tuple(hurts), tuple(steps))


def dice_names(rules: Ruleset) -> list[str]:
    """Everything that a blow can ask of the dice under these rules."""
    chances = [name for _, name, effect in named_effects(rules) if effect.chance]
    names = list(dict.fromkeys(["d12", "conducts", *chances]))
    return ["location", "side", "natural 20", *names, *(f"rider {name}" for name in names)]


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
    """Steps 4 to 8 for one damage type."""
    damage, location, raw, rider = landing.damage, landing.location, landing.raw, landing.rider
    kind = rules.types[damage]
    counts, severity = _severity(rules, target, landing, dice, steps)
    name = rules.band_of[severity]
    band = rules.bands[name]
    vigor, morale, gains, said = _band_costs(rules, damage, name)
    steps += said
    part = body.parts[location] if location else None
    material = None if counts is None else target.armor[counts].material
    wear = type_vigor = 0
    for due in effects_due(rules, damage, part, severity, material, rider):
        effect, step = due.effect, due.step
        if not due.fires_on(raw):
            continue
        if effect.chance:
            face = dice.roll(due.name, D6, (effect.chance,))
            rolled = f"{due.label}: d6 {face}, needing {effect.chance}+"
            if face < effect.chance:
                steps.append(Step(f"{rolled}: no {due.result}", step.origin))
                continue
            step = Step(f"{rolled}: {due.result}", step.origin, due.name)
        if due.name in landing.override.skip:
            steps.append(Step(f"Skipped: {step.text}", None, due.name, "override"))
            continue
        steps.append(step)
        vigor += effect.vigor
        type_vigor += effect.vigor if due.of_type else 0
        morale += effect.morale
        wear += due.wear
        gains += due.gains
    if kind.shock and counts is not None and not rider and raw >= rules.settings.shock_needs_raw:
        vigor += _shock(rules, damage, type_vigor, landing.override, steps)
    if wear and counts is not None and target.armor[counts].durability is None:
        steps.append(Step(f"No wear after all: the {target.armor[counts].name} has no Durability to lose", "house"))
        wear = 0
    penalty_kind = rules.parts[part].penalty if part and kind.location_effects and not rider else None
    penalty = band.penalty if penalty_kind and band.wounds else 0
    if penalty:
        steps.append(Step(f"{str(part).capitalize()}: {penalty_kind} penalty {penalty}", "house"))
    return Hurt(
        damage, location, raw, severity, name, band.wounds, vigor, morale, gains,
        penalty_kind, penalty, counts, wear,
    )  # fmt: skip


def _severity(
    rules: Ruleset, target: Fighter, landing: _Landing, dice: Dice, steps: list[Step]
) -> tuple[int | None, int]:
    """Steps 4 and 5: the piece that counts, and the final severity."""
    damage, location, rider, override = landing.damage, landing.location, landing.rider, landing.override
    raw, sum_so_far = landing.raw, landing.working
    kind = rules.types[damage]
    covering = pieces_over(target.armor, location)
    if rider:
        # A rider goes in through the wound, where only a seal can stop it.
        covering = tuple(at for at in covering if kind.needs_seal and target.armor[at].sealed)
    counts, protection, label = None, 0, "Protection"
    if covering:
        counts, protection = protect(rules, target.armor, covering, damage, dice, steps)
        label = "layers" if len(covering) > 1 and rules.settings.layers == "sum" else target.armor[counts].name
    elif kind.bare_flesh and location and not rider:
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
    if severity != total:
        held, origin = f", held to {severity}", least_official(origin, "reading")
    result = total if total >= 0 else f"−{-total}"
    steps.append(Step(f"{sum_so_far} = {result}{held}, {rules.bands[band].title}", origin))
    if override.severity is not None:
        if override.severity > top:
            raise BadInput(f"Final severity runs from 0 to {top}, so it cannot be {override.severity}.")
        severity = override.severity
        steps.append(Step(f"Severity set to {severity}, {rules.bands[rules.band_of[severity]].title}", kind="override"))
    return counts, severity


def highest_raw(rules: Ruleset, damage: str, severity: int, armored: bool) -> int | None:
    """The highest raw severity that can end as this final one, or `None` if armor or the top of the scale hides it."""
    if armored or severity == len(rules.band_of) - 1:
        return None
    kind = rules.types[damage]
    # A rider gets nothing for bare flesh, so only a type that is weaker there can start higher than it ends.
    return severity - min(0, kind.bare_flesh if kind.located else 0)


@lru_cache(maxsize=256)
def _severity_origin(rules: Ruleset, band: str) -> Origin:
    return least_official(*map(rules.origin, ("settings.severity_die", f"bands.{band}.range", f"bands.{band}.title")))


@lru_cache(maxsize=1024)
def _band_costs(rules: Ruleset, damage: str, name: str) -> tuple[int, int, Gains, tuple[Step, ...]]:
    """The Vigor, Morale and put-off amount that a band costs for a damage type, with the step that says so."""
    kind, band = rules.types[damage], rules.bands[name]
    vigor = band.vigor if kind.band_vigor == "vigor" else 0
    morale = (band.morale if kind.band_effects else 0) + (band.vigor if kind.band_vigor == "morale" else 0)
    gains = ((kind.band_vigor, band.vigor),) if band.vigor and kind.band_vigor in rules.conditions else ()
    costs = [f"−{vigor} Vigor"] if vigor else [f"{held} {amount}, in place of Vigor now" for held, amount in gains]
    if morale:
        costs.append(f"−{morale} Morale")
    step = Step(f"{band.title}: {', '.join(costs)}", rules.origin(f"bands.{name}.vigor"))
    return vigor, morale, gains, (step,) if costs else ()


def _shock(rules: Ruleset, damage: str, type_vigor: int, override: Override, steps: list[Step]) -> int:
    """Shock through armor is part of the type's own Vigor bonus, so it adds only what that leaves."""
    adds = rules.settings.shock_adds
    shock = max(0, rules.types[damage].shock - (0 if adds else type_vigor))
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
