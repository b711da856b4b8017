"""Arguments that several commands take, and what the shell offers for them."""

from collections.abc import Callable, Iterable
from typing import Annotated

import typer

from scarbook.campaign import Campaign, State
from scarbook.cli.session import campaign_path
from scarbook.errors import BadInput, ScarbookError
from scarbook.heroes_bane import anatomy
from scarbook.names import fold, quoted


def _offering(names: Callable[[State], Iterable[str]]) -> Callable[[typer.Context, str], list[str]]:
    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        try:
            with Campaign.open(campaign_path(ctx)) as campaign:
                # Hyphens stand for spaces everywhere, and need no quotes in a shell.
                words = (fold(name).replace(" ", "-") for name in names(campaign.state()))
                plain = (word for word in words if word.replace("-", "").isalnum())
                return [word for word in dict.fromkeys(plain) if word.startswith(incomplete)]
        except ScarbookError:
            return []

    return complete


characters = _offering(lambda state: (one.name for one in state.characters.values()))
damage_types = _offering(lambda state: state.rules.types)
locations = _offering(lambda state: (at for body in state.rules.bodies for at in anatomy(state.rules, body).parts))
injuries = _offering(lambda state: state.rules.injuries)

OFFERS = {
    "characters": characters,
    "types": damage_types,
    "locations": locations,
    "coverage": locations,
    "conditions": _offering(lambda state: state.rules.conditions),
    "armor": _offering(lambda state: [*state.rules.armor, *state.rules.kits]),
    "attacks": _offering(lambda state: state.rules.attacks),
    "injuries": injuries,
    "held_injuries": injuries,
    "bodies": _offering(lambda state: state.rules.bodies),
    "traits": _offering(lambda state: state.rules.traits),
    "foes": _offering(lambda state: state.rules.foes),
    "saved": _offering(lambda state: (one.name for one in state.prepared.values())),
    "materials": _offering(lambda state: state.rules.materials),
}
"""What the shell completes for a field that `offers` these."""

Who = Annotated[str, typer.Argument(metavar="NAME", help="A character.", autocompletion=characters)]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that exists, unless it is a campaign.")]
Several = list[str] | None


def split(values: list[str] | None) -> list[str] | None:
    """An option that can be repeated can also list its values with commas."""
    return [item.strip() for value in values for item in value.split(",") if item.strip()] if values else None


def pairs(values: list[str] | None, example: str = "NAME=VALUE") -> dict[str, str]:
    """Options of the form NAME=VALUE."""
    found = {}
    for value in split(values) or ():
        key, sign, said = value.partition("=")
        if not sign:
            raise BadInput(f"{quoted(value)} needs a name and a value, like {example}.")
        found[key.strip()] = said.strip()
    return found
