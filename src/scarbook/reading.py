"""Turning what people write (TOML, JSON, form fields) into typed values, with errors that say where."""

import os
import re
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Meta, Struct, UnsetType

from scarbook.errors import BadInput, FieldPath, located, within
from scarbook.fields import unwrapped
from scarbook.names import fold, listed, pick, quoted
from scarbook.signs import is_signed, plain_signs

T = TypeVar("T")

MAX_FILE_BYTES = 10_000_000
MAX_ITEMS = 30_000
MAX_LABEL = 80
MAX_TOML_MARKS = 500_000
"""Each dot or opening bracket can start a table, which costs tomllib about 500 bytes."""

Label = Annotated[str, Meta(min_length=1, max_length=MAX_LABEL, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]
"""One short line, kept as it was written."""
Name = Annotated[Label, Meta(extra={"folded": True})]
"""A name from the rules, kept in its lower-case spelling."""
Text = Annotated[str, Meta(max_length=4000)]
Count = Annotated[int, Meta(ge=0, le=9999)]
Positive = Annotated[int, Meta(ge=1, le=9999)]
Size = Annotated[Positive, Meta(extra={"unsigned": True})]
"""A number in place of the usual one. `+2` could be meant as two more than usual, so it is refused."""
Modifier = Annotated[int, Meta(ge=-99, le=99)]

_UNSEEN = {
    r"\A```": " Remove the ``` lines that were copied with it.",
    r"\r(?!\n)": " It has old Mac line ends: save it with Unix or Windows ones.",
    r"\xa0": " It has no-break spaces, as text copied from a web page does: type those again.",
}
"""Causes of bad TOML that its author cannot tell from the line and column."""
_DEEP_KEY = r"""(?:\.[ \t]*(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*){50}"""
"""A key of so many parts is no one's, and tomllib's time and memory grow with the square of their number."""
_TOO_DEEP = "This TOML is nested too deeply."
_TRUTHS = {"yes": True, "y": True, "on": True, "x": True, "no": False, "n": False, "off": False}


def read_bytes(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's contents, refused at once when it is larger than `limit`."""
    try:
        with Path(path).open("rb") as file:
            # A pipe has no size to go by, so it is read just past the limit.
            size = os.fstat(file.fileno()).st_size or limit
            check_size(str(path), size, limit)
            data = file.read(size + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    check_size(str(path), len(data), limit)
    return data


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise BadInput(f"{name} is larger than the limit of {limit // 1_000_000:,} MB.")


def decode(data: bytes) -> str:
    """Bytes as text."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput("This is not UTF-8 text: save it again with the encoding UTF-8.") from None


def parse_toml(text: str) -> dict[str, Any]:
    """TOML text as plain data."""
    import tomllib

    if sum(map(text.count, ".[{")) > MAX_TOML_MARKS:
        raise BadInput(f"This TOML is past the limit of {MAX_TOML_MARKS:,} dots and opening brackets.")
    if re.search(_DEEP_KEY, text):
        raise BadInput(_TOO_DEEP)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        unseen = (cause for pattern, cause in _UNSEEN.items() if re.search(pattern, text))
        raise BadInput(f"This is not valid TOML: {error}.{next(unseen, '')}") from None
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None


def read_toml(path: str | Path) -> dict[str, Any]:
    """A TOML file as plain data."""
    return parse_toml_file(str(path), read_bytes(path))


def parse_toml_file(name: str, data: bytes) -> dict[str, Any]:
    """The contents of a TOML file as plain data."""
    with located(name):
        if not data.strip():
            raise BadInput("The file is empty.")
        return parse_toml(decode(data))


def load(value: object, shape: type[T], name: str = "") -> T:
    """Plain data as a `shape`. Keys may be in any letter case, and numbers may be text.

    >>> class Piece(Struct):
    ...     protection: Count
    >>> load({"Protection": "3"}, Piece)
    Piece(protection=3)
    """
    return msgspec.convert(tidy(value, shape, name), shape)


def tidy(value: Any, shape: Any, name: str = "", *, partial: bool = False) -> Any:
    """Plain data checked against `shape` and spelled the standard way. `name` is the field that holds it, if any.

    msgspec's own errors leave out the keys of a table, which are what a person needs to find the line.
    With `partial`, keys may be missing and `false` may stand for an entry that is removed or a value that is cleared.
    """
    try:
        return _tidy(value, _shape_of(shape), (name,) if name else (), partial)
    except BadInput as error:
        error.shape = shape if isinstance(shape, type) and not name else None
        raise


class _Shape:
    """A type, taken apart once. `typing` is too slow to ask again for each value in a ruleset or a roster."""

    def __init__(self, declared: Any) -> None:
        self.declared = declared
        self.base, notes = unwrapped(declared)
        self.container = get_origin(self.base)
        self.is_struct = isinstance(self.base, type) and issubclass(self.base, Struct)
        hints = {hint for note in notes for hint in note.extra or ()}
        self.folded = self.container is Literal or "folded" in hints
        self.unsigned = "unsigned" in hints

    @cached_property
    def inner(self) -> list["_Shape"]:
        """A union's options, a table's key and entry, or a list's item."""
        return [_shape_of(one) for one in get_args(self.base)]

    @cached_property
    def fields(self) -> dict[str, msgspec.structs.FieldInfo]:
        return {field.encode_name: field for field in msgspec.structs.fields(self.base)}

    @cached_property
    def field_shapes(self) -> dict[str, "_Shape"]:
        return {name: _shape_of(field.type) for name, field in self.fields.items()}

    @cached_property
    def required(self) -> list[str]:
        return [name for name, field in self.fields.items() if field.required]

    @cached_property
    def spellings(self) -> dict[str, str]:
        return {fold(name): name for name in self.fields}


_shape_of = cache(_Shape)


def _tidy(value: Any, shape: _Shape, path: FieldPath, partial: bool) -> Any:
    if shape.is_struct:
        return _tidy_struct(_table(value, path), shape, path, partial)
    container = shape.container
    if container in (Union, UnionType):
        return _tidy_union(value, shape.inner, path, partial)
    if container in (dict, tuple) and isinstance(value, Mapping | list | tuple) and len(value) > MAX_ITEMS:
        raise BadInput(f"A list or a table can hold at most {MAX_ITEMS:,} items.", field=path)
    if container is dict:
        return _tidy_entries(_table(value, path), shape, path, partial)
    if container is tuple:
        items = value if isinstance(value, list | tuple) else [value]
        return [_tidy(item, shape.inner[0], (*path, at), False) for at, item in enumerate(items, 1)]
    return value if shape.base is Any else _tidy_plain(value, shape, path)


def _tidy_union(value: Any, options: list[_Shape], path: FieldPath, partial: bool) -> Any:
    if (value is None or (partial and value is False)) and any(option.base is NoneType for option in options):
        return value
    options = [option for option in options if option.base not in (NoneType, UnsetType)]
    if len(options) > 1:
        tables = [option for option in options if option.is_struct]
        plain = [option for option in options if not option.is_struct]
        kind = tuple if isinstance(value, list) else type(value)
        exact = [option for option in plain if kind in (option.base, get_origin(option.declared))]
        options = (tables if isinstance(value, Mapping) else exact or plain) or options
    return _tidy(value, options[0], path, partial)


def _tidy_entries(value: Mapping[str, Any], shape: _Shape, path: FieldPath, partial: bool) -> dict[str, Any]:
    key_shape, entry_shape = shape.inner
    entries: dict[str, Any] = {}
    seen: set[str] = set()
    for typed, entry in value.items():
        key = _tidy(typed, key_shape, path, False)
        if fold(key) in seen:
            raise BadInput(f"{quoted(typed)} is given twice.", field=path)
        seen.add(fold(key))
        removed = partial and entry is False
        entries[key] = entry if removed else _tidy(entry, entry_shape, (*path, key), partial)
    return entries


def _tidy_struct(value: Mapping[str, Any], shape: _Shape, path: FieldPath, partial: bool) -> dict[str, Any]:
    fields, config = shape.fields, shape.base.__struct_config__
    found: dict[str, Any] = {}
    for key, entry in value.items():
        if key == config.tag_field and entry == config.tag:
            found[key] = entry
            continue
        name = key if key in fields else shape.spellings.get(fold(str(key)))
        if name is None:
            with within(*path):
                name = pick(str(key), list(fields), "key")
        if name in found:
            raise BadInput(f"{quoted(key)} is given twice.", field=path)
        found[name] = _tidy(entry, shape.field_shapes[name], (*path, name), partial)
    for name in () if partial else shape.required:
        if name not in found:
            raise BadInput("This must be given.", field=(*path, name))
    return found


def _tidy_plain(value: Any, shape: _Shape, path: FieldPath) -> Any:
    given, base = value, shape.base
    if isinstance(value, str):
        if not value.isascii() and re.search(r"[\ud800-\udfff]", value):
            raise BadInput("This is not valid Unicode text.", field=path)
        value = fold(value) if shape.folded else value.strip()
        if base is bool:
            value = _TRUTHS.get(value.lower(), value.lower())
        elif base is int:
            if is_signed(value) and shape.unsigned:
                raise BadInput(f"{quoted(given)} has a sign, but there is no number here for it to move.", field=path)
            value = plain_signs(value).removeprefix("+")
    elif base is str and type(value) is int and abs(value) < 10**18:
        value = str(value)
    try:
        return msgspec.convert(value, shape.declared, strict=False)
    except msgspec.ValidationError:
        choices = [str(option) for option in get_args(base)] if shape.container is Literal else []
        wanted = listed(choices) or _wanted(shape.declared, base)
        raise BadInput(f"{quoted(given)} must be {wanted}.", field=path, candidates=choices) from None


def _wanted(shape: Any, base: Any) -> str:
    limits = next(iter(unwrapped(shape)[1]), Meta())
    if base is int:
        return "a whole number" + (f" from {limits.ge} to {limits.le}" if limits.le is not None else "")
    if base is bool:
        return "true or false"
    if limits.min_length:
        return f"one line of 1 to {limits.max_length} characters"
    return "text" + (f" of at most {limits.max_length} characters" if limits.max_length else "")


def _table(value: Any, path: FieldPath) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise BadInput(f"A table of keys and values is needed here, not {quoted(value)}.", field=path)
    return value
