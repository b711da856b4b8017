"""An operation of the API is a typed function. Its route, its checks and its documentation all follow from that."""

from collections.abc import Callable
from inspect import getdoc
from typing import Annotated, Any, Literal, get_type_hints

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from msgspec import Struct

from scarbook.campaign import GM, Campaign
from scarbook.campaign.actions import Action, parse_action
from scarbook.campaign.views.player import check_seated
from scarbook.errors import BadInput, Forbidden, StorageError
from scarbook.names import quoted
from scarbook.reading import load
from scarbook.web.server.background import Backroom
from scarbook.web.server.keys import Viewer, gm_campaign, table_of

Who = Literal["gm", "player", "both"]
Handler = Callable[..., Any]

MAX_DEPTH = 20


class Caller(Struct, frozen=True):
    campaign: Campaign
    viewer: str
    backroom: Backroom


class NoQuery(Struct):
    pass


class Operation(Struct, frozen=True):
    """`body` is `Action` itself where any action will do."""

    method: str
    path: str
    group: str
    who: Who
    about: str
    handler: Handler
    query: type[Struct]
    body: type[Struct] | None
    answer: Any


class Operations:
    def __init__(self) -> None:
        self.router = APIRouter(prefix="/api")
        self.all: list[Operation] = []

    def add(self, route: str, group: str, who: Who = "gm", **types: Any) -> Callable[[Handler], Handler]:
        """Serve a function of a `Caller`, and of a `query` and a `body` if it takes them.

        `types` outrank its annotations. A `body` given there is documented by its own docstring.
        """

        def register(handler: Handler) -> Handler:
            method, path = route.split()
            hints = get_type_hints(handler) | types
            about = getdoc(types.get("body", handler)) or ""
            shapes = hints.get("query", NoQuery), hints.get("body"), types.get("answer", hints["return"])
            operation = Operation(method, path, group, who, about, handler, *shapes)
            self.all.append(operation)
            self.router.add_api_route(path, _endpoint(operation), methods=[method])
            return handler

        return register


async def _content(request: Request) -> bytes:
    return await request.body()


def _endpoint(operation: Operation) -> Handler:
    def endpoint(request: Request, viewer: Viewer, content: Annotated[bytes, Depends(_content)]) -> Response:
        table = table_of(request)
        if viewer == GM and operation.who == "player":
            raise Forbidden("That is for a player's key: the GM has /api/overview.")
        if viewer != GM and operation.who == "gm":
            gm_campaign(request)
        try:
            if viewer != GM:
                check_seated(table.campaign.state(), viewer)
            query = _query(request, operation.query)
            given: dict[str, object] = {} if isinstance(query, NoQuery) else {"query": query}
            if operation.body:
                given["body"] = _body(content, operation.body)
            answer = operation.handler(Caller(table.campaign, viewer, table.backroom), **given)
        except StorageError:
            if viewer == GM:
                raise
            raise StorageError("The campaign cannot be read or saved just now: tell the GM.") from None
        return Response(msgspec.json.encode(answer), media_type="application/json")

    return endpoint


def _query(request: Request, shape: type[Struct]) -> Struct:
    query = request.query_params
    for name in query:
        if len(query.getlist(name)) > 1:
            raise BadInput(f"{quoted(name)} is given twice.")
    return load(dict(query), shape)


def _body(content: bytes, shape: type[Struct]) -> Struct:
    too_deep = BadInput(f"The body is nested past the limit of {MAX_DEPTH} levels.")
    try:
        data = msgspec.json.decode(content.strip() or b"{}")
    except ValueError as error:
        raise BadInput(f"The body is not valid JSON: {error}.") from None
    except RecursionError:
        raise too_deep from None
    if not isinstance(data, dict):
        raise BadInput("The body must be a JSON object.")
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        holders = [one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list)]
        level = [inner for holder in holders for inner in holder]
    if level:
        raise too_deep
    return parse_action(data) if shape is Action else load(data, shape)
