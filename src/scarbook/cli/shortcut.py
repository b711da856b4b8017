"""Taking plain text as it was typed. Typer would import Pydantic to check it, which is a third of a cold `hit`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

_TEXT = (str, str | None)
_TEXTS = (list[str], list[str] | None)
_FLAGS = (bool, bool | None)
_PATHS = (Path, Path | None)


def take_shortcuts(parameters: Iterable[Any]) -> None:
    """Should Typer stop asking for a `runtime_param`, it will check everything again, and only be slower."""
    for parameter in parameters:
        if "get_runtime_param" not in vars(parameter) and hasattr(parameter, "get_runtime_param"):
            vars(parameter)["get_runtime_param"] = _Shortcut(parameter).itself


class _Shortcut:
    def __init__(self, parameter: Any) -> None:
        self._checker = parameter.get_runtime_param

    def itself(self) -> "_Shortcut":
        return self

    def coerce(self, value: Any, param: Any, ctx: Any) -> Any:
        kind = param.type_descriptor.validation_annotation
        if value is None or (kind in _TEXT and _is_plain(value)) or (kind in _FLAGS and isinstance(value, bool)):
            return value
        if kind in _TEXTS and isinstance(value, list | tuple) and all(map(_is_plain, value)):
            return list(value)
        if kind in _PATHS and _is_plain(value):
            # Opening it says better than Typer could what is wrong with it.
            return Path(value)
        return self._checker().coerce(value, param=param, ctx=ctx)


def _is_plain(value: object) -> bool:
    return isinstance(value, str) and value.isprintable()
