"""The OpenAPI document, laid out for reading."""

import json
from typing import Any

from msgspec import Struct

from scarbook.web.api.openapi import KEYS, document

Schema = dict[str, Any]

_LARGEST_SHOWN = 9999
"""A higher limit is only there to keep out nonsense."""


class Words(Struct, frozen=True):
    """A run of a sentence: plain, or `code`, or the name of a `shape` to link to."""

    text: str
    code: bool = False
    shape: bool = False


class Key(Struct, frozen=True):
    name: str
    required: bool
    meaning: list[Words]


class Route(Struct, frozen=True):
    """`body` is the keys that it takes, and `None` if it takes no body or one of several shapes (`bodies`)."""

    method: str
    path: str
    summary: list[Words]
    description: list[Words]
    for_players: bool
    answer: list[Words]
    query: list[Key]
    body: list[Key] | None
    bodies: list[Words]


class Shape(Struct, frozen=True):
    name: str
    description: list[Words]
    keys: list[Key]


def routes_by_group() -> dict[str, list[Route]]:
    groups: dict[str, list[Route]] = {}
    for path, methods in document()["paths"].items():
        for method, operation in methods.items():
            groups.setdefault(operation["tags"][0], []).append(_route(method.upper(), path, operation))
    return groups


def shapes() -> list[Shape]:
    schemas = sorted(document()["components"]["schemas"].items())
    return [Shape(name, _prose(schema.get("description", "")), _keys(schema)) for name, schema in schemas]


def _route(method: str, path: str, operation: Schema) -> Route:
    body = _json_of(operation["requestBody"]) if "requestBody" in operation else {}
    keys = _keys(document()["components"]["schemas"][_name_of(body)]) if "$ref" in body else None
    answer = _kind(_json_of(operation["responses"]["200"]))
    return Route(
        method=method,
        path=path,
        summary=_prose(operation["summary"]),
        description=_prose(operation["description"]),
        for_players=operation["x-key"] != "gm",
        answer=[Words(f"{KEYS[operation['x-key']]}. It answers with "), *answer, Words(".")],
        query=[_key(one["name"], one["schema"] | one, one["required"]) for one in operation["parameters"]],
        # The route itself says which action it is.
        body=keys and [key for key in keys if key.name != "action"],
        bodies=_kind(body) if "anyOf" in body else [],
    )


def _keys(shape: Schema) -> list[Key]:
    return [_key(name, schema, name in shape["required"]) for name, schema in shape["properties"].items()]


def _key(name: str, schema: Schema, required: bool) -> Key:
    meaning = _kind(schema)
    if (default := schema.get("default")) and not isinstance(default, dict):
        meaning += [Words("; by default "), Words(json.dumps(default), code=True)]
    if "description" in schema:
        meaning += _prose(f". {schema['description']}")
    return Key(name, required, meaning)


def _kind(schema: Schema) -> list[Words]:
    if "$ref" in schema:
        return [Words(_name_of(schema), shape=True)]
    if "anyOf" in schema:
        return _either([_kind(one) for one in schema["anyOf"]])
    if "enum" in schema:
        return _either([[Words(json.dumps(one), code=True)] for one in schema["enum"]])
    if schema.get("type") == "array":
        return [Words("a list of ("), *_kind(schema.get("items") or schema.get("prefixItems", [{}])[0]), Words(")")]
    if schema.get("additionalProperties"):
        return [Words("a map of ("), *_kind(schema["additionalProperties"]), Words(")")]
    if "maximum" in schema and schema["maximum"] <= _LARGEST_SHOWN:
        return [Words(f"{schema['type']} {schema['minimum']} to {schema['maximum']}")]
    return [Words(schema.get("type", "anything"))]


def _either(options: list[list[Words]]) -> list[Words]:
    return [words for option in options for words in (Words(" or "), *option)][1:]


def _prose(markdown: str) -> list[Words]:
    """Backticks are the only Markdown that the descriptions use."""
    return [Words(text, code=at % 2 == 1) for at, text in enumerate(markdown.split("`")) if text]


def _json_of(message: Schema) -> Schema:
    schema: Schema = message["content"]["application/json"]["schema"]
    return schema


def _name_of(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]
