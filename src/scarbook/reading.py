"""Turning what people write (TOML, JSON, form fields) into typed values, with errors that say where."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Meta, Struct, UnsetType

from scarbook.errors import BadInput
from scarbook.names import fold, listed, pick, quoted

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


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put the place in front of any complaint about the input."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{where}: {error}" if where else str(error)) from None


def load(value: object, shape: type[T], where: str = "") -> T:
    """Plain data as a `shape`. Keys may be in any letter case, and numbers may be text.

    >>> class Piece(Struct):
    ...     protection: Count
    >>> load({"Protection": "3"}, Piece)
    Piece(protection=3)
    """
    return msgspec.convert(tidy(value, shape, where), shape)


def tidy(value: Any, shape: Any, where: str = "", *, partial: bool = False) -> Any:
    """Plain data checked against `shape` and spelled the standard way.

    msgspec's own errors leave out the keys of a table, which are what a person needs to find the line.
    With `partial`, keys may be missing and `false` may stand for an entry that is removed.
    """
    base, options, folded = _parts(shape)
    if options:
        return _tidy_union(value, options, where, partial)
    container = get_origin(base)
    if isinstance(base, type) and issubclass(base, Struct):
        return _tidy_struct(_table(value, where), base, where, partial)
    if container in (dict, tuple) and isinstance(value, Mapping | list | tuple) and len(value) > MAX_ITEMS:
        raise _complaint(where, f"a list or a table can hold at most {MAX_ITEMS:,} items.")
    if container is dict:
        key_shape, entry_shape = get_args(base)
        entries: dict[str, Any] = {}
        seen: set[str] = set()
        for typed, entry in _table(value, where).items():
            key = tidy(typed, key_shape, where)
            if fold(key) in seen:
                raise _complaint(where, f"{quoted(typed)} is given twice.")
            seen.add(fold(key))
            removed = partial and entry is False
            entries[key] = entry if removed else tidy(entry, entry_shape, _under(where, key), partial=partial)
        return entries
    if container is tuple:
        items = value if isinstance(value, list | tuple) else [value]
        return [tidy(item, get_args(base)[0], f"{where}[{at}]") for at, item in enumerate(items, 1)]
    return value if base is Any else _tidy_plain(value, shape, base, folded, where)


@cache
def _parts(shape: Any) -> tuple[Any, tuple[Any, ...], bool]:
    base, *notes = get_args(shape) if get_origin(shape) is Annotated else (shape,)
    options = get_args(base) if get_origin(base) in (Union, UnionType) else ()
    folded = get_origin(base) is Literal or any(note.extra for note in notes)
    return base, options, folded


@cache
def _fields(shape: type[Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {fold(field.encode_name): field for field in msgspec.structs.fields(shape)}


def _tidy_union(value: Any, options: tuple[Any, ...], where: str, partial: bool) -> Any:
    if value is None and NoneType in options:
        return None
    options = tuple(option for option in options if option not in (NoneType, UnsetType))
    tables = [option for option in options if isinstance(option, type) and issubclass(option, Struct)]
    plain = [option for option in options if option not in tables]
    kind = tuple if isinstance(value, list) else type(value)
    exact = [option for option in plain if kind in (_parts(option)[0], get_origin(option))]
    fitting = tables if isinstance(value, Mapping) else exact or plain
    return tidy(value, (fitting or options)[0], where, partial=partial)


def _tidy_struct(value: Mapping[str, Any], shape: type[Struct], where: str, partial: bool) -> dict[str, Any]:
    fields = _fields(shape)
    config = shape.__struct_config__
    found: dict[str, Any] = {}
    for key, entry in value.items():
        if key == config.tag_field and entry == config.tag:
            found[key] = entry
            continue
        field = fields.get(fold(str(key)))
        if field is None:
            with located(where):
                field = fields[fold(pick(str(key), [known.encode_name for known in fields.values()], "key"))]
        name = field.encode_name
        if name in found:
            raise _complaint(where, f"{quoted(key)} is given twice.")
        found[name] = tidy(entry, field.type, _under(where, name), partial=partial)
    missing = [f.encode_name for f in fields.values() if f.required and f.encode_name not in found]
    if missing and not partial:
        raise _complaint(where, f"{listed(missing, 'and')} must be given.")
    return found


def _tidy_plain(value: Any, shape: Any, base: Any, folded: bool, where: str) -> Any:
    given = value
    if isinstance(value, str):
        if re.search(r"[\ud800-\udfff]", value):
            raise _complaint(where, "this is not valid Unicode text.")
        value = fold(value) if folded else value.strip()
        if base is bool:
            value = _TRUTHS.get(value.lower(), value.lower())
        elif base is int:
            value = value.replace("−", "-").removeprefix("+")
    elif base is str and type(value) is int and abs(value) < 10**18:
        value = str(value)
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError:
        raise _complaint(where, f"{quoted(given)} must be {_wanted(shape, base)}.") from None


def _wanted(shape: Any, base: Any) -> str:
    if get_origin(base) is Literal:
        return listed([str(option) for option in get_args(base)])
    limits = get_args(shape)[1] if get_origin(shape) is Annotated else Meta()
    if base is int:
        return "a whole number" + (f" from {limits.ge} to {limits.le}" if limits.le is not None else "")
    if base is bool:
        return "true or false"
    if limits.min_length:
        return f"one line of 1 to {limits.max_length} characters"
    return "text" + (f" of at most {limits.max_length} characters" if limits.max_length else "")


def _table(value: Any, where: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise _complaint(where, f"a table of keys and values is needed here, not {quoted(value)}.")
    return value


def _under(where: str, key: str) -> str:
    return f"{where}.{key}" if where else key


def _complaint(where: str, problem: str) -> BadInput:
    return BadInput(f"{where}: {problem}" if where else problem[0].upper() + problem[1:])
