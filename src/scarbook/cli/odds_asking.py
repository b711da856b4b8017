"""What the odds commands share: their options, who and what rules they mean, and how the answer goes out."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec import to_builtins

from scarbook.characters import attack_meant, make_attack
from scarbook.cli import options
from scarbook.cli.output import print_json, printable
from scarbook.cli.session import campaign_path, opened, stated
from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, Fighter
from scarbook.names import fold, quoted
from scarbook.reading import load
from scarbook.rulesets import Ruleset, default_rules, read_rules

if TYPE_CHECKING:
    from scarbook.odds import Question

USUAL = "usual"
"""In place of a rules file, the rules that the question would have had anyway."""
_ATTACK, _RULES, _OUTPUT = "The attack, over the scenario's", "Rules", "Output"

Subject = Annotated[
    str, typer.Argument(metavar="SCENARIO|NAME", help="A scenario file, or a character in the campaign.")
]
DamageType = Annotated[
    str | None,
    typer.Option("--type", "-t", help="The damage type.", autocompletion=options.damage_types, rich_help_panel=_ATTACK),
]
Saved = Annotated[str | None, typer.Option(help="A preset, or a saved attack with --by.", rich_help_panel=_ATTACK)]
By = Annotated[str | None, typer.Option(help="The attacker, in the campaign.", rich_help_panel=_ATTACK)]
At = Annotated[
    str | None, typer.Option(help="A location or random.", autocompletion=options.locations, rich_help_panel=_ATTACK)
]
Modifier = Annotated[int | None, typer.Option(help="Added to the d12.", rich_help_panel=_ATTACK)]
Rider = Annotated[str | None, typer.Option(help="A second damage type, if the first wounds.", rich_help_panel=_ATTACK)]
RiderModifier = Annotated[int, typer.Option(help="Added to the rider's d12.", rich_help_panel=_ATTACK)]
Twenty = Annotated[
    str | None, typer.Option(help="Every blow is one: severity, or a location to move to.", rich_help_panel=_ATTACK)
]
Seed = Annotated[int | None, typer.Option(help="Repeats a simulation. Otherwise one is drawn, and printed.")]
RulesFiles = Annotated[
    list[Path] | None,
    typer.Option("--rules", metavar="FILE", help="House rules, or usual. Repeat to compare.", rich_help_panel=_RULES),
]
Vary = Annotated[
    str | None,
    typer.Option(metavar="PATH=VALUES", help="Compare values: materials.mail.protection=2..5", rich_help_panel=_RULES),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.", rich_help_panel=_OUTPUT)]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.", rich_help_panel=_OUTPUT)]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also draw a chart, as .svg or .png.", rich_help_panel=_OUTPUT)
]


def attack_options(
    damage: DamageType = None,
    attack: Saved = None,
    by: By = None,
    modifier: Modifier = None,
    rider: Rider = None,
    rider_modifier: RiderModifier = 0,
) -> None:
    """What hits the target. `matchup` reads these."""


def aim_options(at: At = None, natural_20: Twenty = None) -> None:
    """Where it hits. `matchup` reads these."""


def answer_options(
    rules: RulesFiles = None, vary: Vary = None, as_json: Json = False, as_csv: Csv = False, plot: Plot = None
) -> None:
    """Under which rules, and in what form. `answer` reads these."""


def with_options(command: Callable[..., None], *groups: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer sees it, with the parameters of `groups` too. Their values stay in the context."""
    own = signature(command).parameters

    @wraps(command)
    def offered(**given: object) -> None:
        command(**{name: given[name] for name in own})

    shared = (parameter for group in groups for parameter in signature(group).parameters.values())
    vars(offered)["__signature__"] = Signature([*own.values(), *shared])
    return offered


def is_file(ctx: typer.Context, subject: str) -> bool:
    """Whether an argument means a file, and not someone in the campaign."""
    path = Path(subject)
    spelled = path.suffix.lower() in (".toml", ".csv", ".xlsx")
    return spelled or not campaign_path(ctx).exists() or (len(subject) < 250 and path.is_file())


def matchup(ctx: typer.Context) -> tuple[Ruleset, str, Callable[[Ruleset], tuple[Fighter, Blow]]]:
    """The rules in force, the target's name, and a way to make the target and the blow under any rules."""
    from scarbook.odds.questions.scenario import Scenario, ScenarioAttack, read_scenario

    given = ctx.params
    rider = options.rider_of(given["rider"], given["rider_modifier"])
    changes = stated({key: given.get(key) for key in ("at", "modifier", "natural_20")})
    changes |= stated({"type": given["damage"], "rider": rider})
    scenario = read_scenario(given["subject"]) if is_file(ctx, given["subject"]) else None
    character = None if scenario else opened(ctx).character(given["subject"])
    attacker = opened(ctx).character(given["by"]) if given["by"] else None
    if not (scenario or attacker or given["attack"] or given["damage"]):
        raise BadInput("Say what hits them: --type, --attack or --by.")

    def made(rules: Ruleset) -> tuple[Fighter, Blow]:
        if scenario and not (attacker or given["attack"]):
            base = make_attack(rules, scenario.attack) if isinstance(scenario.attack, str) else scenario.attack
        else:
            base = attack_meant(rules, attacker, given["attack"], given["damage"])
        attack = load(to_builtins(base) | changes, ScenarioAttack)
        if scenario:
            return Scenario(attack, scenario.target).made(rules)
        assert character
        return character.fighter, attack.blow(rules)

    if scenario:
        return default_rules(), scenario.target.name, made
    assert character
    return opened(ctx).state().rules, character.name, made


def answer(ctx: typer.Context, rules: Ruleset, question: "Question") -> None:
    """Ask under `rules`, or under those that the options give, and send the answer out as they say."""
    from scarbook import odds
    from scarbook.cli.odds_output import print_report, progress_bar
    from scarbook.formats.saving import save

    given = ctx.params
    plot = Path(given["plot"]) if given["plot"] else None
    if given["as_json"] and given["as_csv"]:
        raise BadInput("Give --json or --csv, not both.")
    if plot:
        _check_plot(plot)
    variants, setting = _variants(ctx, rules)
    try:
        with progress_bar() as progress:
            if len(variants) > 1 or setting:
                found: odds.Answer = odds.compare(question, variants, setting=setting, progress=progress)
            else:
                found = question(next(iter(variants.values())), progress)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        raise typer.Exit(130) from None
    if plot:
        save({plot: odds.as_image(found.report(), "svg" if plot.suffix.lower() == ".svg" else "png")}, force=True)
        print(printable(f"Wrote {plot}."), file=sys.stderr)
    if given["as_json"]:
        print_json(found.data())
    elif given["as_csv"]:
        print("\n".join(map(printable, odds.as_csv(found.report()).split("\n"))), end="")
    else:
        print_report(found.report())


def _check_plot(plot: Path) -> None:
    """A chart may be drawn over the last one, but not over someone's own picture."""
    from scarbook.odds.report.charts import is_chart

    if plot.suffix.lower() not in (".svg", ".png"):
        raise BadInput(f"A chart is written as .svg or .png, which {quoted(plot.name)} is not.")
    if plot.is_file() and plot.stat().st_size:
        with plot.open("rb") as old:
            if not is_chart(old):
                raise BadInput(f"{plot} already exists, and is not one of Scarbook's charts: choose another name.")


def _variants(ctx: typer.Context, rules: Ruleset) -> tuple[dict[str, Ruleset], str | None]:
    from scarbook.odds import parse_values, sweep

    files = [Path(file) for file in ctx.params["rules"] or ()]
    distinct = len({fold(file.stem) for file in files}) == len(files)
    variants = {
        file.stem if distinct else str(file): rules if str(file) == USUAL else read_rules(file, rules.base)
        for file in files
    }
    comparing = ctx.parent is not None and ctx.parent.info_name == "compare"
    if vary := ctx.params["vary"]:
        setting, sign, values = vary.partition("=")
        if not sign or len(variants) > 1:
            raise BadInput("--vary takes one setting, like materials.mail.protection=2..5, and one --rules at most.")
        return sweep(next(iter(variants.values()), rules), setting.strip(), parse_values(values)), setting.strip()
    if comparing and not variants:
        raise BadInput("Say what to compare: --rules FILE, or --vary with a setting and its values.")
    if len(variants) < 1 + comparing:
        variants = {f"{USUAL} rules" if USUAL in variants else USUAL: rules, **variants}
    return variants, None
