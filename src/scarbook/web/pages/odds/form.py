"""A declared question as the controls of its form, and the filled form as that question."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import State
from scarbook.campaign.state import BOTH_GAMES
from scarbook.characters import attack_words
from scarbook.errors import BadInput
from scarbook.fields import Field, fields_of, in_words, labels
from scarbook.heroes_bane import anatomy
from scarbook.names import pick
from scarbook.odds.questions.assumptions import has_morale
from scarbook.questions import QUESTIONS, Question
from scarbook.questions.varying import stem_of
from scarbook.reading import load
from scarbook.rulesets import Ruleset
from scarbook.rulesets.book import RuleBook
from scarbook.rulesets.references import at
from scarbook.rulesets.schema import Tables
from scarbook.web.forms import Form

Groups = dict[str, dict[str, str]]
"""The options of a long list under their headings, each with its label."""

_MOST_PEOPLE_VARIED = 40
_ALWAYS_OFFERED = {"parts": ("aim",), "attacks": ("modifier", "accuracy", "pierces")}
"""Numbers of each entry that are worth varying even where the rules leave them at 0."""


class Control(Struct, frozen=True):
    field: Field
    name: str
    value: str | list[str] | None
    options: dict[str, str]

    @property
    def seldom(self) -> bool:
        return "more" in self.field.hints


def controls(shape: type[Question], form: Form, state: State, *, is_new: bool) -> list[Control]:
    """Each control, holding what was asked or, on a new form, what is usual."""
    offered, usual = _offered(state), _usual(state)
    found = []
    for name, field in _one_by_one(shape, offered):
        options = _options(field, offered)
        if field.kind == "list" and not options:
            continue
        value = form.all(name) if field.kind == "list" else form.get(name)
        if not value and is_new and "usual" in field.hints:
            value = usual.get(field.hints["usual"], field.hints["usual"])
        # The help for whom to ask about tells of files, which the page does not take.
        shown = replace(field, help="") if field.hints.get("offers") == "characters" else field
        found.append(Control(shown, name, value or ("" if "" in options else None), options))
    return found


def question_of(form: Form) -> Question:
    shape = QUESTIONS[pick(form.get("_ask"), QUESTIONS, "question")]
    data = _data(shape, form)
    if data.pop("weapon", None):
        source, _, name = form.get("weapon").partition(":")
        data |= {source: name} if source in ("type", "attack") else {"by": source, "attack": name}
    if form.get("_shipped"):
        if "compare" in data:
            raise BadInput("Compare either a number’s values, or your rules with the shipped ones.")
        data["compare"] = {}
    for name, field in fields_of(shape).items():
        # Such a list starts ticked, so an empty one was emptied on purpose and cannot mean everyone.
        if field.kind == "list" and "usual" in field.hints and name not in data:
            raise BadInput(f"Choose {field.label.lower()}.")
    return load(data, shape)


def weapons(state: State) -> Groups:
    """One list stands for an attacker, an attack and a damage type. `question_of` takes its values apart."""
    rules, everyone = state.rules, state.characters.values()
    return {
        "Saved attacks": {
            f"{one.id}:{attack.name}": f"{one.name}’s {attack.name}" for one in everyone for attack in one.attacks
        },
        "Damage types": {f"type:{name}": name.capitalize() for name in rules.types},
        "Presets": {f"attack:{name}": f"{name.capitalize()} ({attack_words(a)})" for name, a in rules.attacks.items()},
    }


@lru_cache(maxsize=1)
def numbers(rules: Ruleset, games: Collection[str] = BOTH_GAMES) -> Groups:
    """The numbers of these games' rules that can be varied, by their paths."""
    found: Groups = {}
    book = RuleBook(rules)
    played = {name for name, section in fields_of(Tables).items() if section.hints.get("game", "heroes bane") in games}
    for one in book.every_value():
        is_wanted = at(book.data, one.path) is not None or one.path[-1] in _ALWAYS_OFFERED.get(one.path[0], ())
        if type(one.value) is int and is_wanted and one.path[0] in played:
            section, *rest = labels(Tables, one.path)
            found.setdefault(section, {})[".".join(one.path)] = f"{' › '.join(rest)} (now {one.value})"
    return found


def own_values(shape: type[Question], state: State) -> Groups:
    """The characters' values that a comparison can vary. Those of one name, such as bandits, are varied together."""
    fields = fields_of(shape)
    in_a_fight = "policies" in fields
    keys = (
        ["draw"] if shape.game == "rhuna" else ["vigor", "morale", *["attack_bonus", "defense", "count"] * in_a_fight]
    )
    if not any(field.hints.get("offers") == "characters" for field in fields.values()):
        return {}
    people = {stem_of(one.name): one for one in (*state.taking_part(), *state.characters.values())}
    found: Groups = {}
    for name, one in islice(people.items(), _MOST_PEOPLE_VARIED):
        paths = [key for key in keys if key != "morale" or has_morale(state.rules, one.fighter)]
        if shape.game != "rhuna":
            paths += [
                f"armor.{piece.name}.{key}" for piece in one.fighter.armor for key in ("protection", "durability")
            ]
            paths += [f"attacks.{attack.name}.modifier" for attack in one.attacks]
        settings = (f"character.{name}.{path}" for path in paths)
        found[f"{name}’s own"] = {setting: in_words(None, tuple(setting.split(".")[1:])) for setting in settings}
    return found


def _on_the_form(shape: type[Struct], prefix: str = "") -> Iterator[tuple[str, Field]]:
    for name, field in fields_of(shape).items():
        if field.hints.get("form") is False:
            continue
        if field.struct:
            yield from _on_the_form(field.struct, f"{prefix}{name}.")
        else:
            yield prefix + name, field


def _one_by_one(shape: type[Question], offered: Groups) -> Iterator[tuple[str, Field]]:
    """The fields on the form, where a table has a field for each of its keys."""
    for name, field in _on_the_form(shape):
        if field.item and "each_of" in field.hints:
            for key, label in offered[field.hints["each_of"]].items():
                own = f"{label}: {field.item.label.lower()}"
                yield f"{name}.{key}", replace(field.item, label=own, help="", hints=field.item.hints | field.hints)
        else:
            yield name, field


def _data(shape: type[Question], form: Form) -> dict[str, Any]:
    """The form's data. The key of a table can have dots in it, which do not nest."""
    tables = tuple(f"{name}." for name, field in _on_the_form(shape) if "each_of" in field.hints)
    data = Form(pair for pair in form.pairs if not pair[0].startswith(tables)).data()
    for table in tables:
        holder = data
        for key in table.split(".")[:-1]:
            holder = holder.setdefault(key, {})
            if not isinstance(holder, dict):
                raise BadInput(f"{key} is given twice.")
        holder |= {name.removeprefix(table): value for name, value in form.pairs if name.startswith(table) and value}
    return data


def _options(field: Field, offered: Groups) -> dict[str, str]:
    hints = field.hints
    options = _labelled(*hints.get("also", ()), *field.choices) | hints.get("words", {})
    options |= offered.get(hints.get("offers", ""), {})
    is_choice = options or "offers" in hints
    return {"": hints["blank"], **options} if is_choice and "blank" in hints else options


def _offered(state: State) -> Groups:
    rules, everyone = state.rules, state.characters.values()
    bodies = dict.fromkeys(one.fighter.body for one in everyone)
    return {
        "characters": {one.id: one.name for one in everyone},
        "locations": _labelled(*(place for body in bodies for place in anatomy(rules, body).parts)),
        "sides": _labelled(*(one.side for one in everyone)),
        "foes": _labelled(*rules.foes),
        "saved": {one.id: one.name for one in state.prepared.values()},
        "types": _labelled(*rules.types),
        "armor": _labelled(*rules.kits, *rules.armor),
    }


def _usual(state: State) -> dict[str, Any]:
    everyone = state.characters.values()
    return {
        "a foe": next((one.id for one in everyone if one.npc), ""),
        "a hero": next((one.id for one in everyone if not one.npc), ""),
        "the fighters": [one.id for one in state.taking_part() if one.status == "in the fight"],
    }


def _labelled(*names: str) -> dict[str, str]:
    return {name: name.capitalize() for name in names}
