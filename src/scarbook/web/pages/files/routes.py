"""The Files page: rosters and roll tables in, and tables, printed pages, recaps and backups out."""

from fastapi import APIRouter, Request, Response

from scarbook.web.pages.files import exports, imports, injury_tables, roll_tables, safety
from scarbook.web.pages.files.view import files_page
from scarbook.web.server.keys import AsGM

router = APIRouter()
for part in (imports, injury_tables, roll_tables, exports, safety):
    router.include_router(part.router, prefix="/files")


@router.get("/files")
def files(request: Request, campaign: AsGM) -> Response:
    return files_page(request, campaign)
