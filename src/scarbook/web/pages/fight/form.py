"""Reading the blow's form: the choice that its page showed, what was typed there, and which button was pressed."""

from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from scarbook.campaign import State
from scarbook.campaign.actions.blows import Face, numbered_die, whose_die
from scarbook.errors import BadInput, Stale, within
from scarbook.heroes_bane import Override
from scarbook.reading import Name, load, tidy
from scarbook.web.forms import Form
from scarbook.web.pages.fight import choice as choosing
from scarbook.web.pages.fight.choice import SEVERITY, Choice, ChosenAttack

T = TypeVar("T")

NOT_NATURAL = "no"
"""What a button sends to take a natural 20 back."""


def as_field(value: Choice | ChosenAttack) -> str:
    return msgspec.json.encode(value).decode()


def _from_field(text: str, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except msgspec.DecodeError:
        raise BadInput("That blow cannot be read: load the page again.") from None


def shown_choice(form: Form) -> Choice | None:
    """The choice that the page was showing, if the form says."""
    return _from_field(form.get("choice"), Choice) if form.get("choice") else None


def with_typing(choice: Choice, form: Form) -> Choice:
    """The choice with whatever was typed over it. An empty field clears, and one that was not sent stays as it is."""
    before, fields = choice, dict(form.pairs)
    if "modifier" in fields:
        rider = {"type": form.get("rider.type"), "modifier": form.get("rider.modifier") or 0}
        typed = {"modifier": form.get("modifier") or None, "rider": rider if rider["type"] else None}
        attack = load(typed, ChosenAttack)
        choice = choosing.adjust_attack(choice, attack.modifier, attack.rider)
    if "d12" in fields and (face := _face(form, "d12")) != d12_of_all(before):
        for target in choice.targets:
            choice = choosing.type_die(choice, target, "d12", face)
    targets = dict(enumerate(before.targets))
    for field in fields:
        if field.startswith("dice."):
            die, place = whose_die(field.removeprefix("dice."))
            if place in targets and (face := _face(form, field)) != before.targets[targets[place]].dice.get(die):
                choice = choosing.type_die(choice, targets[place], die, face)
    for target, share in before.targets.items():
        was = share.override or Override()
        if (override := _typed_override(form, target, was)) != was:
            choice = choosing.set_override(choice, target, override)
    return choice


def d12_of_all(choice: Choice) -> int | str | None:
    """The real d12 that every target has, if they have the same."""
    faces = {share.dice.get("d12") for share in choice.targets.values()}
    return faces.pop() if len(faces) == 1 else None


def die_field(die: str, place: int) -> str:
    return f"dice.{numbered_die(die, place)}"


def _face(form: Form, field: str) -> int | None:
    face: int | None = tidy(form.get(field) or None, Face | None, field)
    return face


def _typed_override(form: Form, target: str, was: Override) -> Override:
    prefix = f"each.{target}.override."
    pairs = [(name.removeprefix(prefix), value) for name, value in form.pairs if name.startswith(prefix)]
    if not pairs:
        return was
    typed: dict[str, Any] = Form(pairs).data()
    with within("override"):
        return replace(load(typed, Override), skip=was.skip)


def with_press(state: State, choice: Choice, form: Form) -> Choice:
    """The choice after the button that was pressed. One that is about a target sends their id and then its value."""
    if target := form.get("pick") or form.get("also"):
        if any(one not in state.characters for one in (target, *choice.targets)):
            raise Stale("Someone on that page has left the fight, so nothing was done.")
        choice = (choosing.pick_target if form.get("pick") else choosing.toggle_target)(state, choice, target)
    if several := form.get("several"):
        choice = choosing.allow_several(choice, several == "yes")
    if attack := form.get("attack") or form.get("other_attack"):
        choice = choosing.choose_attack(state, choice, _from_field(attack, ChosenAttack))
    if at := form.get("at"):
        choice = choosing.aim(choice, tidy(at, Name, "at"))
    if for_all := form.get("natural_20_for_all"):
        for target in choice.targets:
            choice = choosing.choose_natural_20(choice, target, None if for_all == NOT_NATURAL else SEVERITY)
    if form.get("natural_20"):
        target, use = _about_target(choice, form, "natural_20")
        choice = choosing.choose_natural_20(choice, target, None if use == NOT_NATURAL else use)
    if form.get("skip"):
        choice = choosing.toggle_effect(choice, *_about_target(choice, form, "skip"))
    return choice


def _about_target(choice: Choice, form: Form, button: str) -> tuple[str, str]:
    target, _, value = form.get(button).partition(" ")
    if target not in choice.targets:
        raise Stale("They are no longer a target of this blow, so nothing was done.")
    return target, tidy(value, Name, button)
