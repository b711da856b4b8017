"""Commands for the odds. Options that every question takes are read from the context, in `odds_asking`."""

import sys
from collections.abc import Callable
from typing import Annotated, Any, Literal

import typer

from scarbook.characters import Character, muster
from scarbook.cli import odds_asking as ask
from scarbook.cli import options
from scarbook.cli.output import examples, print_notes
from scarbook.cli.session import opened, rules_in_force, stated
from scarbook.errors import located
from scarbook.heroes_bane import Fighter
from scarbook.reading import Modifier, load, read_bytes, tidy
from scarbook.rhuna import parse_impact, parse_need
from scarbook.rulesets import Ruleset, default_rules
from scarbook.rulesets.schema import InjuryType

app = typer.Typer()
odds = typer.Typer(help="What a rule does, exactly, before it reaches the table.", no_args_is_help=True)
compare = typer.Typer(
    help="Any question under two rulesets, or over a range of one setting.",
    epilog=examples(
        "odds compare endure knight.toml --rules house.toml",
        "odds compare fight ambush.toml --vary materials.plate.protection=2..6",
    ),
    no_args_is_help=True,
)
app.add_typer(odds, name="odds")
odds.add_typer(compare, name="compare")


def question(example: str, *shared: Callable[..., None]) -> Callable[[Callable[..., None]], None]:
    """Offer a command both alone and under `compare`, with these groups of options and those of every answer."""

    def register(own: Callable[..., None]) -> None:
        command = ask.with_options(own, *shared, ask.answer_options)
        odds.command(epilog=examples(f"odds {example}"))(command)
        compare.command()(command)

    return register


@question("blow Mira --type slashing --at left-arm", ask.attack_options, ask.aim_options)
def blow(ctx: typer.Context, subject: ask.Subject) -> None:
    """One blow: its band, Vigor, Morale, wear and conditions, as exact fractions."""
    from scarbook.odds import blow_odds

    in_force, name, made = ask.matchup(ctx)
    ask.answer(ctx, in_force, lambda rules, _: blow_odds(rules, *made(rules), name=name))


@question("endure knight.toml --rounds 20 --plot knight.svg", ask.attack_options, ask.aim_options)
def endure(
    ctx: typer.Context,
    subject: ask.Subject,
    rounds: Annotated[int, typer.Option(help="How many rounds, each with one blow.")] = 20,
    until: Annotated[str, typer.Option(help="down, or out for down or broken.")] = "down",
    simulate: Annotated[int | None, typer.Option(metavar="TRIALS", help="Simulate, and do not count exactly.")] = None,
    seed: ask.Seed = None,
) -> None:
    """The chance of being down by each round, and how long each piece of armor lasts."""
    from scarbook.odds import Until, chosen_seed, endure_odds

    in_force, name, made = ask.matchup(ctx)
    how = {"until": tidy(until, Until, "--until"), "simulate": simulate, "seed": chosen_seed(seed), "name": name}
    ask.answer(ctx, in_force, lambda rules, watch: endure_odds(rules, *made(rules), rounds, progress=watch, **how))


@question("aim Wyvern --by Archer", ask.attack_options)
def aim(
    ctx: typer.Context,
    subject: ask.Subject,
    rank: Annotated[str, typer.Option(help="Rounds to down or out, or toll, vigor, morale or wear.")] = "down",
    seed: ask.Seed = None,
) -> None:
    """Every location and the Reckless roll, ranked, and what to do with a natural 20."""
    from scarbook.odds import Ranking, aim_odds, chosen_seed

    in_force, name, made = ask.matchup(ctx)
    how = {"by": tidy(rank, Ranking, "--rank"), "seed": chosen_seed(seed), "name": name}
    ask.answer(ctx, in_force, lambda rules, watch: aim_odds(rules, *made(rules), progress=watch, **how))


@question("matchups --armor leathers --armor full-plate")
def matchups(
    ctx: typer.Context,
    subjects: Annotated[
        list[str] | None,
        typer.Argument(metavar="SCENARIO|NAME", help="Targets. With none, each material is one."),
    ] = None,
    armor: Annotated[
        list[str] | None, typer.Option(help="A preset or kit to try.", autocompletion=options.armor_presets)
    ] = None,
    modifier: Annotated[int, typer.Option(help="Added to the d12.")] = 0,
) -> None:
    """Damage types against armors, with any armor that makes things worse and any rule that never fires."""
    from scarbook.odds import matchup_odds, read_scenario, wearing

    modifier = tidy(modifier, Modifier, "--modifier")
    found = [read_scenario(one) if ask.is_file(ctx, one) else opened(ctx).character(one) for one in subjects or ()]

    def targets(rules: Ruleset) -> dict[str, Fighter]:
        columns = wearing(rules, options.split(armor) or ()) if armor else {}
        for number, one in enumerate(found, 1):
            if isinstance(one, Character):
                name, fighter = one.name, one.fighter
            else:
                name, fighter = one.target.name, one.fighter(rules)
            columns[f"{name} ({number})" if name in columns else name] = fighter
        return columns

    only_files = found and not any(isinstance(one, Character) for one in found)
    in_force = default_rules() if only_files else rules_in_force(ctx)
    ask.answer(
        ctx, in_force, lambda rules, watch: matchup_odds(rules, targets(rules), modifier=modifier, progress=watch)
    )


@question('bag --bag "3x1C, 2C, 3x1I, 2I" --injury control --draw 3 --need 3C')
def bag(
    ctx: typer.Context,
    need: Annotated[str, typer.Option(help='The minimums for a success, such as "2C, 1I, 5 total".')],
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A Hero in the campaign.", autocompletion=options.characters)
    ] = None,
    tokens: Annotated[
        str | None, typer.Option("--bag", help="The tokens. Otherwise the Hero's, or the sample.")
    ] = None,
    injury: Annotated[str | None, typer.Option(help="control, impulse or none.")] = None,
    draw: Annotated[int | None, typer.Option(help="How many tokens are drawn.")] = None,
    performances: Annotated[int, typer.Option(help="How many Performances to add up the hardship of.")] = 10,
    impact: Annotated[str, typer.Option(help='What each failure costs, such as "1 fatigue".')] = "",
) -> None:
    """Success and Flare, with each kind of Injury side by side, and the hardship of many Performances."""
    from msgspec.structs import replace

    from scarbook.odds import performance_odds, with_injury
    from scarbook.rhuna import Hero, own_bag

    character = opened(ctx).character(name) if name else None
    hero = character.hero if character else Hero()
    if injury is not None:
        kind: InjuryType | Literal["none"] = tidy(injury, Literal["control", "impulse", "none"], "--injury")
        hero = with_injury(hero, None if kind == "none" else kind)
    if tokens is not None:
        hero = replace(hero, bag=own_bag(tokens, bool(hero.injuries)))
    how: dict[str, Any] = {"draw": draw, "performances": performances, "impact": parse_impact(impact)}
    how |= {"need": parse_need(need), "name": character and character.name}
    in_force = default_rules() if tokens and not name else rules_in_force(ctx)
    ask.answer(ctx, in_force, lambda rules, watch: performance_odds(rules, hero, progress=watch, **how))


@question("fight ambush.toml --seed 1 --target weakest")
def fight(
    ctx: typer.Context,
    subjects: Annotated[
        list[str] | None,
        typer.Argument(metavar="ROSTER|NAME", help="Who fights. With none, the encounter, or else the campaign."),
    ] = None,
    trials: Annotated[int | None, typer.Option(help="How many fights. 100,000 for up to 20 characters.")] = None,
    seed: ask.Seed = None,
    target: Annotated[str | None, typer.Option(help="random, weakest or first.", rich_help_panel="Policies")] = None,
    aim: Annotated[str | None, typer.Option(help="rolled, best or a location.", rich_help_panel="Policies")] = None,
    natural_20: Annotated[str | None, typer.Option(help="severity, best or none.", rich_help_panel="Policies")] = None,
    attack: Annotated[str | None, typer.Option(help="first or random.", rich_help_panel="Policies")] = None,
    cores: Annotated[int | None, typer.Option(min=1, max=256, help="How many to use. Otherwise all.")] = None,
) -> None:
    """Simulate a fight: who wins, how long it takes, and what it costs each character."""
    from scarbook.formats.rosters import parse_roster
    from scarbook.odds import Policies, chosen_seed, fight_odds

    policies = load(stated({"target": target, "aim": aim, "natural_20": natural_20, "attack": attack}), Policies)
    files = [one for one in subjects or () if ask.is_file(ctx, one)]
    rosters = [parse_roster(file, read_bytes(file)) for file in files]
    sheets = [sheet for roster in rosters for sheet in roster.sheets]
    print_notes((note for roster in rosters for note in roster.notes), sys.stderr)
    chosen = [opened(ctx).character(name) for name in subjects or () if name not in files]
    named = {one.id: one for one in (chosen if subjects else opened(ctx).state().taking_part())}

    def everyone(rules: Ruleset) -> list[Character]:
        for roster in rosters:
            roster.check(rules)
        with located(", ".join(files)):
            return [*named.values(), *muster(rules, sheets, taken=[one.name for one in named.values()])]

    how: dict[str, Any] = {"trials": trials, "seed": chosen_seed(seed), "policies": policies, "workers": cores}
    in_force = opened(ctx).state().rules if named else default_rules()
    ask.answer(ctx, in_force, lambda rules, watch: fight_odds(rules, everyone(rules), progress=watch, **how))
