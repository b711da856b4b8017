"""The API's OpenAPI document, made from its operations."""

from functools import cache
from importlib.metadata import version
from types import UnionType
from typing import Annotated, Any, get_args

import msgspec
from msgspec import Struct

from scarbook.campaign.actions import ACTIONS, Action
from scarbook.fields import about
from scarbook.web.api.operations import Operation
from scarbook.web.api.routes import operations

REFUSALS = {
    400: "The request cannot be used, and the sentence says why.",
    401: "There is no key, or it was revoked.",
    403: "This key may not do that.",
    409: "The campaign has moved on, or what was named is no longer waiting.",
    413: "The request is too large.",
    429: "Too many questions are waiting.",
    503: "The campaign file cannot be read or written.",
}
KEYS = {"gm": "The GM's key", "player": "A player's key", "both": "The GM's key or a player's"}

_REFERENCE = "#/components/schemas/{name}"


class Refusal(Struct):
    """Why nothing was changed."""

    error: Annotated[str, about("Error", "The place, the field and the problem, fit to show to a person.")]
    place: Annotated[list[str], about("Place", "Where the input came from, such as one sheet of several.")]
    field: Annotated[list[str | int], about("Field", "The keys that lead to the value at fault. Lists count from 1.")]
    candidates: Annotated[list[str], about("Candidates", "What could have been meant.")]
    remedy: Annotated[str | None, about("Remedy", "A field that was not given, and that would settle the matter.")]


@cache
def document() -> dict[str, Any]:
    either = {one.answer: get_args(one.answer) for one in operations.all if isinstance(one.answer, UnionType)}
    used = (shape for one in operations.all for shape in (one.body, *either.get(one.answer, [one.answer])))
    shapes = [shape for shape in dict.fromkeys([Refusal, *used]) if shape not in (None, Action)]
    found, components = msgspec.json.schema_components(shapes, ref_template=_REFERENCE)
    schemas = dict(zip(shapes, found, strict=True))
    schemas |= {union: {"anyOf": [schemas[one] for one in options]} for union, options in either.items()}
    # An action's own route says which it is, so only a preview needs the key.
    for kind in ACTIONS.values():
        components[kind.__name__]["required"].remove("action")
    schemas[Action] = {"type": "object", "required": ["action"], "anyOf": [schemas[one] for one in ACTIONS.values()]}
    refusals = {str(status): _content(text, schemas[Refusal]) for status, text in REFUSALS.items()}
    whole = {
        "openapi": "3.1.0",
        "info": {"title": "Scarbook", "version": version("scarbook"), "description": "One running table."},
        "security": [{"key": []}],
        "paths": {f"/api{one.path}": {one.method.lower(): _described(one, schemas)} for one in operations.all},
        "components": {
            "schemas": components,
            "responses": refusals,
            "securitySchemes": {
                "key": {"type": "http", "scheme": "bearer", "description": "The last part of a link to the table."}
            },
        },
    }
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(whole))
    return plain


def _described(operation: Operation, schemas: dict[Any, dict[str, Any]]) -> dict[str, Any]:
    summary, _, more = operation.about.partition("\n\n")
    query = msgspec.json.schema_components([operation.query])[1][operation.query.__name__]
    statuses = [status for status in REFUSALS if status != 429 or operation.group == "Odds"]
    described = {
        "operationId": operation.path[1:].replace("/", "_").replace("-", "_"),
        "tags": [operation.group],
        "summary": summary,
        "description": more,
        "x-key": operation.who,
        "parameters": [
            {
                "name": name,
                "in": "query",
                "description": schema["description"],
                "required": name in query["required"],
                # A query has no null: the parameter is left out.
                "schema": schema.get("anyOf", [schema])[0],
            }
            for name, schema in query["properties"].items()
        ],
        "responses": {
            "200": _content("Done.", schemas[operation.answer]),
            **{str(status): {"$ref": f"#/components/responses/{status}"} for status in statuses},
        },
    }
    if operation.body:
        needed = operation.body is Action or any(field.required for field in msgspec.structs.fields(operation.body))
        described["requestBody"] = _content("", schemas[operation.body]) | {"required": needed}
    return described


def _content(description: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
