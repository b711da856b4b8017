"""Declaring a field once, with its label and help. Commands, forms, the API and errors all read it from here.

>>> from typing import Annotated
>>> class Repair(Struct):
...     amount: Annotated[int | None, about("Durability", "How much, if not all.")] = None
>>> amount = fields_of(Repair)["amount"]
>>> amount.label, amount.kind, amount.required
('Durability', 'number', False)
"""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from msgspec import Meta, Struct, UnsetType, structs

from scarbook.errors import FieldPath

Kind = Literal["text", "number", "flag", "choice", "list", "table", "struct", "any"]


def about(label: str, help: str = "", **hints: Any) -> Meta:
    """What people call a field, and a sentence that explains it.

    The `hints` are for interfaces. `offers` names what can be suggested for it, such as `characters`. `each` explains
    every value of a choice, which a command then takes as a flag for each. `commas` says that a list's items
    can hold commas, and so are not split at them.
    """
    return Meta(title=label, description=help or None, extra=hints or None)


class Command(Struct, frozen=True):
    """How a struct is typed at a terminal. A field is an option of its own name unless this says otherwise.

    A field of a nested struct is named by its path, such as `rider.type`.
    """

    words: str
    """Such as `repair` or `armor add`."""
    arguments: str = ""
    """Fields in order: `name` is needed, `[piece]` may be left out, and `target...` takes several."""
    spellings: dict[str, str] = {}
    """Options by field, such as `--all`, `--type -t` or `--dies/--lives`."""
    metavars: dict[str, str] = {}
    """What the help calls a field's value, such as `FILE`."""
    without: tuple[str, ...] = ()
    """Fields that the command does not take."""
    panels: dict[str, str] = {}
    """The heading in the help for a field, and for all that is nested in it."""
    examples: tuple[str, ...] = ()
    """What could follow the words."""
    help: str = ""
    """If not the first paragraph of the struct's docstring."""


class Field(Struct, frozen=True, eq=False):
    """A value as an interface needs to know it. Where it can take several forms, this is the first."""

    name: str
    label: str
    help: str
    kind: Kind
    hints: dict[str, Any]
    required: bool = False
    default: Any = None
    nullable: bool = False
    least: int | None = None
    most: int | None = None
    """The largest number, or the length of the longest text."""
    choices: tuple[str, ...] = ()
    struct: type[Struct] | None = None
    """The shape that it has, or that it can have in place of a name."""
    item: "Field | None" = None
    """What a list or a table holds."""


@cache
def fields_of(shape: type[Struct]) -> dict[str, Field]:
    """A struct's fields in order, by the names that files, forms and JSON use."""
    found = {}
    for field in structs.fields(shape):
        default = field.default_factory() if callable(field.default_factory) else field.default
        found[field.encode_name] = structs.replace(
            _described(field.encode_name, field.type),
            required=field.required,
            default=None if field.required else default,
        )
    return found


def follow(shape: type | None, path: FieldPath) -> list[Field]:
    """The field at each step of a path, for as far as the shape has such a place."""
    found: list[Field] = []
    here = _described("", shape or Any)
    for key in path:
        if here.item and (here.kind == "table" or isinstance(key, int)):
            here = structs.replace(here.item, name=str(key), label=_sentence_case(str(key)))
        elif here.struct and key in fields_of(here.struct):
            here = fields_of(here.struct)[str(key)]
        else:
            break
        found.append(here)
    return found


def labels(shape: type | None, path: FieldPath) -> list[str]:
    """What people call each step of a path."""
    known = [field.label for field in follow(shape, path)]
    return [*known, *(_label_for(str(key)) for key in path[len(known) :])]


def in_words(shape: type | None, path: FieldPath) -> str:
    """A path as a page names it, such as `Materials › Mail › Protection`."""
    return " › ".join(labels(shape, path))


def _described(name: str, annotation: Any) -> Field:
    forms, notes = _forms(annotation)
    usable = [(form, limits) for form, limits in forms if form not in (NoneType, UnsetType)]
    first, limits = usable[0]
    notes = [*limits, *notes]
    holders = [get_args(form) for form, _ in usable if get_origin(form) in (tuple, dict)]
    item = holders and (holders[0][0] if holders[0][1] is ... else holders[0][1])

    def said(key: str) -> Any:
        return next((getattr(note, key) for note in reversed(notes) if getattr(note, key) is not None), None)

    return Field(
        name,
        said("title") or _label_for(name),
        said("description") or "",
        _kind(first),
        {key: hint for note in notes for key, hint in (note.extra or {}).items()},
        nullable=any(form is NoneType for form, _ in forms),
        least=said("ge"),
        most=said("max_length") or said("le"),
        choices=tuple(map(str, get_args(first))) if get_origin(first) is Literal else (),
        struct=next((form for form, _ in usable if _kind(form) == "struct"), None),
        item=_described(name, item) if item else None,
    )


def _forms(annotation: Any) -> tuple[list[tuple[Any, list[Meta]]], list[Meta]]:
    """Each type that a value can have with its own limits, and the notes that are about them all."""
    base, notes = unwrapped(annotation)
    options = get_args(base) if get_origin(base) in (Union, UnionType) else (base,)
    return [unwrapped(option) for option in options], notes


def unwrapped(annotation: Any) -> tuple[Any, list[Meta]]:
    """A type, and the notes that it is annotated with."""
    base, *notes = get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)
    return base, notes


def _kind(form: Any) -> Kind:
    if isinstance(form, type) and issubclass(form, Struct):
        return "struct"
    kinds: dict[Any, Kind] = {str: "text", int: "number", bool: "flag", Literal: "choice", tuple: "list", dict: "table"}
    return kinds.get(get_origin(form) or form, "any")


def _label_for(name: str) -> str:
    return _sentence_case(name.replace("_", " "))


def _sentence_case(words: str) -> str:
    return words[:1].upper() + words[1:]
