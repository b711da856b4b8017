"""Every refusal as one plain sentence: a page for a person, and `{"error": ...}` for a program."""

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from scarbook.errors import Forbidden, ScarbookError, Stale, StorageError
from scarbook.web.rendering import render
from scarbook.web.server.jobs import Busy

HANDLED: tuple[type[Exception], ...] = (ScarbookError, HTTPException, RequestValidationError, ClientDisconnect)
_STATUS: dict[type, int] = {Forbidden: 403, Stale: 409, Busy: 429, StorageError: 503}


def refusal(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, headers = error.status_code, error.headers
        message = "There is nothing at this address." if error.detail == "Not Found" else str(error.detail)
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, message = 400, f"{first['loc'][-1]}: {first['msg']}."
    else:
        status, message = _STATUS.get(type(error), 400), str(error)
    if "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/api/"):
        return HTMLResponse(render("shared/problem.html", status=status, message=message), status, headers)
    return JSONResponse({"error": message}, status, headers)
