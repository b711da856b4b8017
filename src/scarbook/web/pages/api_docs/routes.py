"""The API's OpenAPI document, and the same as a page that needs no internet."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from scarbook.web.api.openapi import KEYS, REFUSALS, document
from scarbook.web.rendering import page
from scarbook.web.server.keys import AsGM, Viewer

router = APIRouter(prefix="/api")


@router.get("/openapi.json")
def openapi(_: Viewer) -> Response:
    return JSONResponse(document())


@router.get("/docs")
def docs(request: Request, campaign: AsGM) -> Response:
    routes = [
        {"path": path, "method": method, "group": about["tags"][0], **about}
        for path, methods in document()["paths"].items()
        for method, about in methods.items()
    ]
    shapes = document()["components"]["schemas"]
    return page(
        request,
        campaign,
        "api_docs/api.html",
        routes=routes,
        shapes=shapes,
        keys=KEYS,
        refusals=REFUSALS,
        url=request.base_url,
    )
