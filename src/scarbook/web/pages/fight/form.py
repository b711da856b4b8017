"""Reading the blow's form: the choice that its page showed, what was typed there, and which button was pressed."""

from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from scarbook.campaign import State
from scarbook.campaign.actions.blows import Face, numbered_die, whose_die
from scarbook.campaign.play.attempts import D20
from scarbook.dice import TableDice, parse_die
from scarbook.errors import BadInput, Stale, within
from scarbook.heroes_bane import Override
from scarbook.reading import Name, load, tidy
from scarbook.rulesets import Ruleset
from scarbook.web.forms import Form
from scarbook.web.pages.fight import choice as choosing
from scarbook.web.pages.fight.choice import Choice, ChosenAttack

T = TypeVar("T")

NOT_NATURAL = "no"
"""What a button sends to take a natural 20 back."""
_WORDS = {"hit": True, "miss": False}
"""What a button sends for the GM's word on whether a blow lands. Any other leaves it to the d20."""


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


def with_typing(rules: Ruleset, choice: Choice, form: Form) -> Choice:
    """The choice with whatever was typed over it. An empty field clears, and one that was not sent stays as it is."""
    before, fields = choice, dict(form.pairs)
    if "modifier" in fields:
        rider = {"type": form.get("rider.type"), "modifier": form.get("rider.modifier") or 0}
        numbers = {name: form.get(name) or None for name in ("modifier", "accuracy", "pierces")}
        typed = load({**numbers, "rider": rider if rider["type"] else None}, ChosenAttack)
        choice = choosing.adjust_attack(choice, typed)
    for die in (D20, "d12"):
        if die in fields and (face := _face(rules, form, die, die)) != face_of_all(before, die):
            for target in choice.targets:
                choice = choosing.type_die(choice, target, die, face)
    targets = dict(enumerate(before.targets))
    for field in fields:
        die, place = whose_die(field.removeprefix("dice."))
        if field.startswith("dice.") and place in targets:
            face = _face(rules, form, field, die)
            if face != before.targets[targets[place]].dice.get(die):
                choice = choosing.type_die(choice, targets[place], die, face)
    for target, share in before.targets.items():
        was = share.override or Override()
        if (override := _typed_override(form, target, was)) != was:
            choice = choosing.set_override(choice, target, override)
    return choice


def face_of_all(choice: Choice, die: str) -> int | str | None:
    """What a real die shows for every target, if they have the same."""
    faces = {share.dice.get(die) for share in choice.targets.values()}
    return faces.pop() if len(faces) == 1 else None


def die_field(die: str, place: int) -> str:
    return f"dice.{numbered_die(die, place)}"


def _face(rules: Ruleset, form: Form, field: str, die: str) -> int | None:
    """The two dice that are typed ahead are checked at once, since a miss would never look at the d12."""
    face: int | None = tidy(form.get(field) or None, Face | None, field)
    known = {D20: D20, "d12": rules.settings.severity_die}
    if face is not None and die in known:
        with within(field):
            TableDice(given={die: face}).roll(die, parse_die(known[die]))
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
            choice = choosing.call_natural_20(choice, target, for_all != NOT_NATURAL)
    if form.get("natural_20"):
        target, use = _about_target(choice, form, "natural_20")
        if use == NOT_NATURAL:
            choice = choosing.call_natural_20(choice, target, False)
        else:
            choice = choosing.choose_natural_20(choice, target, use)
    if rolls := form.get("roll_d20"):
        choice = choosing.roll_d20(choice, rolls == "yes")
    if form.get("lands"):
        target, word = _about_target(choice, form, "lands")
        choice = choosing.say_whether_it_lands(choice, target, _WORDS.get(word))
    if form.get("skip"):
        choice = choosing.toggle_effect(choice, *_about_target(choice, form, "skip"))
    return replace(choice, begun=True)


def _about_target(choice: Choice, form: Form, button: str) -> tuple[str, str]:
    target, _, value = form.get(button).partition(" ")
    if target not in choice.targets:
        raise Stale("They are no longer a target of this blow, so nothing was done.")
    return target, tidy(value, Name, button)
