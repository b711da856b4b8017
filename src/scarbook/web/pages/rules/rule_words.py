"""The rules' paths in a GM's words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct, inspect

from scarbook.reading import parse_toml
from scarbook.rulesets.schema import Tables


class Key(Struct, frozen=True):
    """One step of a path. `owner` names the shape that it is a field of, and is empty for a named entry."""

    owner: str
    words: list[str]
    shape: inspect.Type
    optional: bool = False
    default: object = None


@cache
def _words() -> dict[str, dict[str, list[str]]]:
    return parse_toml(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _whole() -> inspect.Type:
    return inspect.type_info(Tables)


def follow(path: Sequence[str]) -> Iterator[Key]:
    """Each step of a path, for as far as the rules have such a place."""
    shape = _whole()
    for name in path:
        if isinstance(shape, inspect.DictType):
            key = Key("", [name[:1].upper() + name[1:]], _bare(shape.value_type))
        elif isinstance(shape, inspect.StructType) and (found := [f for f in shape.fields if f.encode_name == name]):
            field, owner = found[0], shape.cls.__name__
            optional = field.default is None
            key = Key(
                owner, _words()[owner][name], _bare(field.type), optional, None if field.required else field.default
            )
        else:
            return
        shape = key.shape
        yield key


def _bare(shape: inspect.Type) -> inspect.Type:
    if isinstance(shape, inspect.UnionType):
        return _bare(shape.types[0])
    return _bare(shape.type) if isinstance(shape, inspect.Metadata) else shape


def in_words(path: str | Sequence[str]) -> list[str]:
    """A label for each step of a path.

    >>> in_words("bands.light.heals_in")
    ['Bands', 'Light', 'Days to heal']
    """
    names = path.split(".") if isinstance(path, str) else path
    known = [key.words[0] for key in follow(names)]
    return [*known, *names[len(known) :]]


def reworded(refusal: str) -> str:
    """A refusal of some rules, with the path that it starts with in words, and advice that fits the page.

    >>> reworded("materials.mail.protection: '200' is too much.")
    "Materials › Mail › Protection: '200' is too much."
    """
    where, colon, problem = refusal.partition(": ")
    if not (colon and list(follow(where.split(".")))):
        return refusal
    problem = problem.replace(" with = false", "").replace("when lasts is", "when it lasts")
    if where == "bands":
        problem += " Change the neighboring band too, and save them together."
    words = in_words(re.sub(r"\[\d+\]", "", where))
    return f"{' › '.join(words)}: {problem}"
