"""Commands for armor and saved attacks."""

from typing import Annotated

import typer

from scarbook.cli import options
from scarbook.cli.options import Who, rider_of, split
from scarbook.cli.output import examples
from scarbook.cli.session import act, stated
from scarbook.errors import BadInput

app = typer.Typer()
armor = typer.Typer(help="Add armor, put it on, take it off and hand it over.", no_args_is_help=True)
attack = typer.Typer(help="Save a character's attacks.", no_args_is_help=True)
app.add_typer(armor, name="armor")
app.add_typer(attack, name="attack")

Piece = Annotated[str, typer.Argument(help="Its name, or its number on the sheet.")]
Sealed = Annotated[bool | None, typer.Option("--sealed/--unsealed", help="Whether it protects against poison.")]


@armor.command(
    "add",
    epilog=examples("armor add Mira full-plate", "armor add Mira bracer --material leather --covers left-arm"),
)
def add_armor(
    ctx: typer.Context,
    name: Who,
    piece: Annotated[
        str, typer.Argument(help="A preset, a kit or a name of your own.", autocompletion=options.armor_presets)
    ],
    material: str | None = None,
    covers: Annotated[list[str] | None, typer.Option(help="Locations. A plural means both sides.")] = None,
    protection: int | None = None,
    durability: int | None = None,
    sealed: Sealed = None,
    under: Annotated[bool, typer.Option("--under", help="Wear it under the rest, not over.")] = False,
) -> None:
    """Put on a new piece or kit."""
    own = stated(
        {key: ctx.params[key] for key in ("material", "protection", "durability", "sealed")} | {"covers": split(covers)}
    )
    act(ctx, "add-armor", name=name, armor=[{"name": piece, **own}] if own else split([piece]), under=under)


@armor.command("on")
def put_on(ctx: typer.Context, name: Who, piece: Piece) -> None:
    """Wear a piece again."""
    act(ctx, "put-on", name=name, piece=piece)


@armor.command("off")
def take_off(ctx: typer.Context, name: Who, piece: Piece) -> None:
    """Take a piece off, and keep it."""
    act(ctx, "take-off", name=name, piece=piece)


@armor.command("give", epilog=examples("armor give Guard helm Mira"))
def hand_over(
    ctx: typer.Context, name: Who, piece: Piece, to: Annotated[str, typer.Argument(autocompletion=options.characters)]
) -> None:
    """Hand a piece over, with its wear."""
    act(ctx, "hand-over", name=name, piece=piece, to=to)


@armor.command()
def drop(ctx: typer.Context, name: Who, piece: Piece) -> None:
    """Throw a piece away."""
    act(ctx, "hand-over", name=name, piece=piece)


@armor.command("set")
def edit_armor(
    ctx: typer.Context,
    name: Who,
    piece: Piece,
    protection: int | None = None,
    durability: int | None = None,
    max_durability: int | None = None,
    sealed: Sealed = None,
) -> None:
    """Set a piece's numbers by hand."""
    act(ctx, "edit-armor", **ctx.params)


@app.command(epilog=examples("repair Mira hauberk --amount 2"))
def repair(
    ctx: typer.Context,
    name: Who,
    piece: Annotated[str | None, typer.Argument(help="One piece, if not all.")] = None,
    amount: Annotated[int | None, typer.Option(help="How much Durability, if not all.")] = None,
) -> None:
    """Restore armor's Durability."""
    act(ctx, "repair", name=name, piece=piece, amount=amount)


@attack.command(
    epilog=examples("attack save Mira longbow", "attack save Wyvern sting --type piercing --modifier 2 --rider poison")
)
def save(
    ctx: typer.Context,
    name: Who,
    title: Annotated[
        str,
        typer.Argument(
            metavar="ATTACK", help="A preset, or a name of your own.", autocompletion=options.attack_presets
        ),
    ],
    damage: Annotated[str | None, typer.Option("--type", autocompletion=options.damage_types)] = None,
    modifier: int | None = None,
    at: Annotated[str | None, typer.Option(help="Where it always lands.")] = None,
    rider: str | None = None,
    rider_modifier: options.RiderModifier = 0,
) -> None:
    """Save an attack on a character, for `hit --by`."""
    own = stated({"type": damage, "modifier": modifier, "at": at, "rider": rider_of(rider, rider_modifier)})
    if own and damage is None:
        raise BadInput("An attack of your own needs its --type.")
    act(ctx, "save-attack", name=name, attack={"name": title, **own} if own else title)


@attack.command()
def forget(ctx: typer.Context, name: Who, title: Annotated[str, typer.Argument(metavar="ATTACK")]) -> None:
    """Remove a saved attack."""
    act(ctx, "forget-attack", name=name, attack=title)
