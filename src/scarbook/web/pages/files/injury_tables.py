"""Injury tables on the Files page: the workbook going out, and a file coming back, which is shown before it is used."""

from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from msgspec.structs import replace

from scarbook.errors import BadInput, SeveralProblems
from scarbook.fields import in_words
from scarbook.formats.injury_tables import FILE_KINDS, write_injury_tables
from scarbook.formats.tables import Adoption
from scarbook.formats.tables.adoption import INJURY_TABLE
from scarbook.names import pick
from scarbook.web.downloads import download
from scarbook.web.forms import Asked, Form, Sent
from scarbook.web.pages.files import jobs
from scarbook.web.pages.files.jobs import TableUpload
from scarbook.web.pages.files.roll_tables import pasted
from scarbook.web.pages.files.transfers import Back, Uploaded
from scarbook.web.pages.files.view import files_page
from scarbook.web.pages.rules.injury_tables import parts_and_roles
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM

router = APIRouter(prefix="/injury-tables")

_CHOICES = ("upload", "table", "types", "at", "book", "new_conditions", "replace_all")


@router.get("/workbook.{kind}")
def workbook(campaign: AsGM, back: Back, kind: str, blank: str = "") -> Response:
    kind, rules = pick(kind, FILE_KINDS, "kind of file"), campaign.state().rules
    data = back.files.run(partial(write_injury_tables, blank=bool(blank)), rules, kind)
    return download(f"{'blank ' if blank else ''}injury tables.{kind}", data)


@router.post("")
def upload(_: AsGM, back: Back, sent: Uploaded) -> Response:
    return _kept(back, TableUpload(sent.name, sent.file.read()))


@router.post("/paste")
def paste(_: AsGM, back: Back, form: Sent) -> Response:
    return _kept(back, pasted(form))


def _kept(back: Back, file: TableUpload) -> Response:
    return done(go=_address(Form([("upload", back.uploads.put(file))])))


def _address(form: Form) -> str:
    return f"/files/injury-tables?{urlencode([pair for pair in form.pairs if pair[0] in _CHOICES])}"


@router.get("")
def reading(request: Request, campaign: AsGM, back: Back, form: Asked) -> Response:
    if back.uploads.get(form.get("upload")) is None:
        return files_page(request, campaign, "That table is no longer kept: upload it again.")
    file, how, rules = _chosen(back, form), _adoption(form), campaign.state().rules
    shown, refusal = None, None
    try:
        shown = back.files.run(jobs.view_injury_tables, file, how, rules)
    except BadInput as error:
        refusal = error
    problems = refusal.problems if isinstance(refusal, SeveralProblems) else [refusal] if refusal else []
    return page(
        request,
        campaign,
        "files/injury_tables.html",
        here="/files",
        file=file,
        upload=form.get("upload"),
        how=how,
        places=parts_and_roles(rules),
        shown=shown,
        problems=[one.worded(in_words) for one in problems],
        has_slips=how.new_conditions or any(one.remedy == "new_conditions" for one in problems),
        needs_scope=any(one.remedy == "types" for one in problems),
    )


@router.post("/preview")
def preview(request: Request, campaign: AsGM, back: Back, form: Sent) -> Response:
    """The page again, as its form is now filled in."""
    response = reading(request, campaign, back, form)
    response.headers["content-location"] = _address(form)
    return response


@router.post("/adopt")
def adopt(campaign: AsGM, back: Back, form: Sent) -> Response:
    read = back.files.run(jobs.read_injury_tables, _chosen(back, form), _adoption(form), campaign.state().rules)
    said = form.once(campaign, lambda: read.adopt(campaign).title)
    return done(said, f"/rules?{urlencode({'part': 'injury_tables', 'of': next(iter(read.tables))})}")


def _chosen(back: Back, form: Form) -> TableUpload:
    return replace(back.uploads[form.get("upload")], which=form.get("table"))


def _adoption(form: Form) -> Adoption:
    return Adoption(
        INJURY_TABLE,
        types=tuple(form.all("types")),
        at=tuple(form.all("at")),
        book=bool(form.get("book")),
        new_conditions=bool(form.get("new_conditions")),
        replace_all=bool(form.get("replace_all")),
    )
