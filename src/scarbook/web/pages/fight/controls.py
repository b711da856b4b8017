"""The controls for choosing a blow, which the GM's panel and a player's own attack share."""

from msgspec import Struct


class DieBox(Struct, frozen=True):
    """A field for a real die. Until one is `typed`, it shows what the machine `rolled`, or else its `hint`."""

    id: str
    field: str
    label: str
    typed: int | str | None
    rolled: int | None
    hint: str = "roll"


def die_label(name: str, die: str) -> str:
    """What a die is for, and which it is.

    >>> die_label("location", "d12"), die_label("rider d12", "d12"), die_label("d20", "d20")
    ('Location d12', 'Rider d12', 'd20')
    """
    purpose = name.removesuffix("d12").removesuffix("d20").strip()
    return f"{purpose.capitalize()} {die}".strip()


def place_words(at: str) -> str:
    return {"random": "wherever it lands", "reckless": "recklessly"}.get(at, f"in the {at}")


def place_button(form: str, place: str, *, chosen: bool, reveal: str) -> dict[str, str]:
    """The attributes that make a place on the drawn body a button of a form."""
    marks = {"role": "button", "tabindex": "0", "aria-pressed": str(chosen).lower()}
    return marks | {"data-for": form, "data-name": "at", "data-value": place, "data-reveal": reveal}
