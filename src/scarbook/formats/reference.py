"""The rules in force, worded for a GM's reference. Every phrase keeps the origin of the rule behind it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from scarbook.campaign.state import Game
from scarbook.characters import attack_words
from scarbook.formats.row_words import effects_words, scope_words, told_words
from scarbook.formats.tables.model import Row
from scarbook.heroes_bane.effects import effect_result
from scarbook.heroes_bane.sequence import shock_origin
from scarbook.names import counted, listed
from scarbook.rhuna import offered_injuries
from scarbook.rulesets import Ruleset
from scarbook.rulesets.condition_words import condition_description, condition_does
from scarbook.rulesets.injury_tables import rows_of
from scarbook.rulesets.narration import injury_text
from scarbook.rulesets.schema import Against, Effect
from scarbook.rulesets.trait_words import trait_line
from scarbook.steps import Origin, signed

Phrase = tuple[str, Origin | None]
Cell = list[Phrase]
Rows = list[tuple[str, list[Cell]]]


class Section(Struct, frozen=True):
    """A table whose rows are each a name and cells."""

    title: str
    headings: Sequence[str]
    rows: Rows


def reference(rules: Ruleset, game: Game) -> list[Section]:
    makers = (
        (_blow, _bands, _usual_body, _materials, _types, _parts, _weapons)
        if game == "heroes bane"
        else (_play, _injuries)
    )
    sections = [section for make in makers if (section := make(rules)).rows]
    return [*sections, *_injury_tables(rules)] if game == "heroes bane" else sections


def attacks_and_conditions(rules: Ruleset) -> list[Section]:
    """Heroes Bane's page for what comes before a blow, and what it leaves."""
    return [section for section in (_attack_roll(rules), _conditions(rules)) if section.rows]


def creatures(rules: Ruleset) -> list[Section]:
    """Heroes Bane's page for all that is not a person."""
    unusual = [name for name in rules.bodies if name != rules.settings.body]
    return [section for section in (_traits(rules), _bodies(rules, unusual)) if section.rows]


def _said(rules: Ruleset, path: str, text: object) -> Cell:
    return [(str(text), rules.origin(path))] if text else []


def _blow(rules: Ruleset) -> Section:
    settings = rules.settings
    twenty = f"The attacker takes +{settings.natural_20_bonus} severity or an adjacent location, never both."
    layers = "Of layers, the best counts and wears." if settings.layers == "best" else "Layers add up; the best wears."
    rest = f"A day's rest restores {settings.rest_vigor} Vigor and {settings.rest_morale} Morale."
    steps: dict[str, Cell] = {
        "1. Location": [("The attacker picks it, or rolls.", "stated"), ("A coin gives the side.", "house")],
        "2. Severity": [
            *_said(rules, "settings.severity_die", f"Roll {settings.severity_die}."),
            ("Add the attack's modifier.", "house"),
        ],
        "3. Natural 20": _said(rules, "settings.natural_20_bonus", twenty),
        "4. Armor": [("Subtract the Protection of what covers the location.", "stated"), (layers, "house")],
        "5. Band": [(f"Hold the final severity between 0 and {len(rules.band_of) - 1}.", "reading")],
        "6–7. Effects": [("Apply the damage type's, then the location's. They add up.", "reading")],
        "8. Wear": [*_effects(rules, "wear", rules.wear), ("At Durability 0 a piece is destroyed.", "stated")],
        "Riders": _said(rules, "settings.riders_meet_armor", _riders(rules)),
        "After": [("Vigor 0 is collapsed, and Morale 0 broken. Only the GM marks a death.", "house"), (rest, "house")],
    }
    if rules.injury_tables:
        replaced = "Where an injury table below has a row for the final severity, its columns replace these."
        steps["6–7. Effects"].append((replaced, "house"))
    return Section("A blow that hits", (), [(name, [cell]) for name, cell in steps.items()])


def _riders(rules: Ruleset) -> str:
    stopped_by = "meets armor as its type does" if rules.settings.riders_meet_armor else "passes all but sealed armor"
    return f"After a wound, a rider rolls its own severity and {stopped_by}. It has no location effects."


def _effects(rules: Ruleset, prefix: str, effects: dict[str, Effect], band: str | None = None) -> Cell:
    return [(effect_words(rules, effect, band), rules.origin(f"{prefix}.{name}")) for name, effect in effects.items()]


def effect_words(rules: Ruleset, effect: Effect, own_band: str | None) -> str:
    low, high = effect.band, effect.up_to
    if low and high:
        bands = low if low == high else f"{low} to {high}"
    elif low:
        bands = f"{low}+" if rules.bands[low].wounds else f"even if {low}"
    else:
        bands = f"up to {high}" if high else ""
    tests = [
        bands,
        effect.final and f"final severity {effect.final}",
        effect.raw is not None and f"raw severity {effect.raw}+",
        effect.types and f"by {listed(effect.types)}",
        effect.at and f"at {listed(effect.at)}",
        effect.not_at and f"not at {listed(effect.not_at)}",
        effect.armor and f"on {listed(['no' if name == 'none' else name for name in effect.armor])} armor",
        effect.chance and f"d6 of {effect.chance}+",
    ]
    when = ", ".join(str(test) for test in tests if test) or ("" if own_band else "any wound")
    text = ": ".join(filter(None, (when, effect_result(effect, effect.wear))))
    if effect.amount == 1 and effect.gives and rules.conditions[effect.gives[-1]].lasts in ("draining", "delayed"):
        # These build up, so even 1 is an amount that the table must add.
        text += " 1"
    return f"{text[:1].upper()}{text[1:]}."


def _bands(rules: Ruleset) -> Section:
    rows: Rows = []
    for name in dict.fromkeys(rules.band_of):
        band, path = rules.bands[name], f"bands.{name}"
        heals = counted(band.heals_in, "day") if band.heals_in else "when the GM says"
        cells = [
            _said(rules, f"{path}.range", band.range.replace("-", "–")),
            *(
                _said(rules, f"{path}.{key}", (n := getattr(band, key)) and f"−{n}")
                for key in ("vigor", "morale", "penalty")
            ),
            _said(rules, f"{path}.heals_in", band.wounds and heals),
            _effects(rules, f"{path}.effects", band.effects, name),
        ]
        rows.append((band.title, cells))
    return Section("Bands", ("Band", "Severity", "Vigor", "Morale", "Penalty", "Heals", "Also"), rows)


def _usual_body(rules: Ruleset) -> Section:
    return _bodies(rules, [rules.settings.body])


def _bodies(rules: Ruleset, names: Sequence[str]) -> Section:
    rows: Rows = []
    for name in names:
        body = rules.bodies[name]
        die, places = body.rows()
        table = " · ".join(f"{Row(low, high, '').span}\u00a0{place}" for low, high, place in places)
        aimed = f" · only if aimed: {listed(body.aimed_only, 'and')}" if body.aimed_only else ""
        counts = "".join(f" · {part} ×{count}" for part, count in body.counts.items())
        rows.append((name.capitalize(), [[(die.name, None)], _said(rules, f"bodies.{name}", table + aimed + counts)]))
    return Section("Locations", (), rows)


def _materials(rules: Ruleset) -> Section:
    rows: Rows = []
    for name, material in rules.materials.items():
        kind = f"as {material.acts_as}" if material.acts_as else material.armor_class or ""
        protection = _said(rules, f"materials.{name}.protection", str(material.protection))
        durability = _said(rules, f"materials.{name}.durability", material.durability or "never wears")
        rows.append((name.capitalize(), [[(kind, None)], protection, durability]))
    return Section("Armor", ("Material", "Class", "Protection", "Durability"), rows)


def _against(armor: str, rule: Against) -> str:
    if rule.ignored:
        return f"{armor.capitalize()}: none."
    changes = []
    if rule.divide > 1:
        changes.append(f"÷{rule.divide}")
    if rule.add:
        changes.append(signed(rule.add).replace(" ", ""))
    if rule.conducts:
        changes.append(f"none on a d6 of {rule.conducts}+")
    return f"{armor.capitalize()}: {', '.join(changes) or 'as usual'}."


def _types(rules: Ruleset) -> Section:
    rows: Rows = []
    for name, kind in rules.types.items():
        path = f"types.{name}"
        sink = {"vigor": "", "none": "is not lost", "morale": "comes off Morale"}.get(
            kind.band_vigor, f"is put off, as {kind.band_vigor}"
        )
        of_armor = {
            "located": not kind.located and "No location or armor.",
            "needs_seal": kind.needs_seal and "None unless sealed.",
            "bare_flesh": kind.bare_flesh and f"With no armor: severity {signed(kind.bare_flesh)}.",
            "wears": not kind.wears and "No wear.",
        }
        of_flesh = {
            "band_vigor": sink and f"The band's Vigor {sink}.",
            "band_effects": not kind.band_effects and "No other effect of the band.",
            "location_effects": not kind.location_effects and "No location effects.",
            "secret": kind.secret and "Secret from the player.",
        }
        armor, flesh = (
            [phrase for key, text in some.items() for phrase in _said(rules, f"{path}.{key}", text)]
            for some in (of_armor, of_flesh)
        )
        if kind.shock:
            how = "on top" if rules.settings.shock_adds else "at least"
            flesh.insert(0, (f"Shock through armor: −{kind.shock} Vigor {how}.", shock_origin(rules, name)))
        armor += [(_against(one, rule), rules.origin(f"{path}.armor.{one}")) for one, rule in kind.armor.items()]
        rows.append((name.capitalize(), [armor, flesh + _effects(rules, f"{path}.effects", kind.effects)]))
    return Section("Damage types", ("Type", "Protection", "Effects"), rows)


def _parts(rules: Ruleset) -> Section:
    rows: Rows = []
    for name, part in rules.parts.items():
        path = f"parts.{name}"
        beside = [other for other, its in rules.parts.items() if other in part.adjoins or name in its.adjoins]
        penalty = _said(rules, f"{path}.penalty", part.penalty and f"{part.penalty.capitalize()} penalty.")
        effects = penalty + _effects(rules, f"{path}.effects", part.effects)
        roles = _said(rules, f"{path}.roles", ", ".join(part.roles))
        rows.append((name.capitalize(), [roles, [(", ".join(beside), "house")] if beside else [], effects]))
    return Section("Location effects", ("Part", "Is", "Adjoins", "Effects"), rows)


def _traits(rules: Ruleset) -> Section:
    rows: Rows = [
        (name.capitalize(), [_said(rules, f"traits.{name}", trait_line(trait))]) for name, trait in rules.traits.items()
    ]
    return Section("Traits", (), rows)


def _injury_tables(rules: Ruleset) -> Iterator[Section]:
    for name, table in rules.injury_tables.items():
        rows: Rows = [
            (
                row.severity.replace("-", "–"),
                [_said(rules, f"injury_tables.{name}", words(row)) for words in (told_words, effects_words)],
            )
            for row in rows_of(table)
        ]
        yield Section(f"Injury table: {scope_words(table)}", ("Severity", "Injury", "Effects"), rows)


def _weapons(rules: Ruleset) -> Section:
    presets = " · ".join(f"{name.capitalize()}: {attack_words(attack)}" for name, attack in rules.attacks.items())
    meaning = "The modifier is added to severity, and accuracy to the d20. Pierces comes off Protection, down to 0."
    rows: Rows = [("Presets", [[(presets, "house")]]), ("Their numbers", [[(meaning, "house")]])]
    return Section("Weapons", (), rows if presets else [])


def _attack_roll(rules: Ruleset) -> Section:
    fight = rules.fight
    lands = "d20 + attack bonus + the weapon's accuracy − penalties reaches Defense + shield − penalties"
    costs: dict[int, list[str]] = {}
    for name, part in rules.parts.items():
        costs.setdefault(part.aim, []).append(name)
    aim = " · ".join(f"+{cost} {', '.join(names)}" for cost, names in sorted(costs.items()) if cost and fight.aim)
    lowering = {"attack_penalties": "the attack", "defense_penalties": "Defense"}
    on_top = ", and it adds Protection and takes the wear"
    rows: dict[str, Cell] = {
        "It lands if": [(f"{lands}{' + aim' if aim else ''}.", "house"), ("A natural 20 always lands.", "house")],
        "Defense": _said(rules, "fight.defense", f"{fight.defense}, unless the sheet gives another."),
        "Aim": _said(rules, "fight.aim", aim and f"{aim}. A rolled location costs nothing."),
        "Penalties": [
            (f"A {listed(kinds)} penalty lowers {what}.", rules.origin(f"fight.{key}"))
            for key, what in lowering.items()
            if (kinds := getattr(fight, key))
        ],
        "Shields": [
            (
                f"{name.capitalize()} +{piece.defense}{on_top if piece.adds else ''}.",
                rules.origin(f"armor.{name}"),
            )
            for name, piece in rules.armor.items()
            if piece.defense
        ],
    }
    return Section("The attack roll, if you use it", (), [(name, [cell]) for name, cell in rows.items() if cell])


def _conditions(rules: Ruleset) -> Section:
    rows: Rows = []
    for name in rules.conditions:
        words = condition_description(rules, name), condition_does(rules, name)
        rows.append((name.capitalize(), [_said(rules, f"conditions.{name}", text) for text in words]))
    return Section("Conditions", ("Condition", "What it means", "What Scarbook does"), rows)


def _play(rules: Ruleset) -> Section:
    rhuna = rules.rhuna
    worth = rhuna.injury_token
    flare = (
        f"A failure with the token in the draw: first the Impact, then the Flare, for {rhuna.flare_fatigue} Fatigue."
    )
    track = {
        "fatigue_per_strain": rhuna.fatigue_per_strain and f"{rhuna.fatigue_per_strain} Fatigue make a Strain.",
        "strain_per_wound": rhuna.strain_per_wound and f"{rhuna.strain_per_wound} Strain make a Wound.",
    }
    impacts = "; ".join(f"{count} × {impact}" for impact, count in rhuna.impact_bag.items())
    rows: dict[str, Cell] = {
        "Injury Token": _said(
            rules, "rhuna.injury_token", f"An Injury adds one token to the bag: {worth}C or {worth}I."
        ),
        "Success": [("The Injury costs nothing. Tell it as the lesson of the old hurt.", "stated")],
        "Flare": _said(rules, "rhuna.flare_fatigue", flare),
        "Telling it": [("Describe what the Hero feels, recalls or perceives. Actions belong to the player.", "stated")],
        "Clash": [("Armor, Position and Health take the place of the Impact Bag.", "stated")],
        "Hardship": [
            ("Fatigue, then Strain, then Wound.", "stated"),
            *((str(t), "house") for t in track.values() if t),
        ],
        "Sample bag": _said(rules, "rhuna.bag", f"{rhuna.bag}, drawing {rhuna.draw}."),
        "Impact Bag": _said(rules, "rhuna.impact_bag", impacts),
    }
    return Section("A Performance", (), [(name, [cell]) for name, cell in rows.items() if cell])


def _injuries(rules: Ruleset) -> Section:
    rows: Rows = []
    for name in offered_injuries(rules):
        words = injury_text(rules, name)
        description: Cell = [(words.description, "house")] if words.description else []
        rows.append((name, [_said(rules, f"injuries.{name}.type", words.type.capitalize()), description]))
    return Section("Injuries", ("Injury", "Type", "Description"), rows)
