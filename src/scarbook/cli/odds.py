"""The `odds` commands: one for each declared question, alone and under `compare`."""

from typing import Any

import typer

from scarbook.cli.manners import PlainGroup
from scarbook.cli.output import examples
from scarbook.names import pick


class _Questions(PlainGroup):
    """Only the question that is asked is made into a command, and the main help loads none of them."""

    def list_commands(self, ctx: Any) -> list[str]:
        from scarbook.questions import QUESTIONS

        return [*QUESTIONS, *([] if self.name == "compare" else ["tune"]), *self.commands]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        from scarbook.cli.odds_asking import command_for

        names = self.list_commands(ctx)
        if cmd_name not in names and ctx.resilient_parsing:
            return None
        name = pick(cmd_name, names, "question")
        if name == "tune":
            from scarbook.cli.odds_tune import tune_command

            return tune_command()
        return self.commands.get(name) or command_for(name, comparing=self.name == "compare")


app = typer.Typer()
odds = typer.Typer(help="What a rule does, exactly, before it reaches the table.", no_args_is_help=True)
compare = typer.Typer(
    help="Any question under several rulesets, or over the values of one or two settings.",
    epilog=examples(
        "odds compare endure knight.toml --rules house.toml",
        "odds compare fight ambush.toml --vary materials.plate.protection=2..6",
    ),
    no_args_is_help=True,
)
app.add_typer(odds, name="odds", cls=_Questions)
odds.add_typer(compare, name="compare", cls=_Questions)
