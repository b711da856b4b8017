"""The files page: rosters and roll tables in, and tables, printed pages, recaps and backups out."""

import re
import shutil
from collections.abc import AsyncIterator, Callable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from msgspec.structs import replace
from starlette.datastructures import UploadFile

from scarbook.campaign import Campaign, archive
from scarbook.campaign.actions import AdoptRules
from scarbook.errors import BadInput, StorageError
from scarbook.formats.printing import reference_page
from scarbook.formats.recap import recap
from scarbook.formats.rosters import TEMPLATE_KINDS, roster_template
from scarbook.formats.tables import TABLE_FORMATS, Adoption
from scarbook.names import pick
from scarbook.reading import tidy
from scarbook.web.downloads import OPAQUE, attachment, download
from scarbook.web.forms import Asked, Form, Sent
from scarbook.web.pages.files import jobs as file_work
from scarbook.web.pages.files.jobs import TableUpload
from scarbook.web.pages.rules.rule_words import reworded
from scarbook.web.rendering import done, page
from scarbook.web.server.background import Backroom
from scarbook.web.server.keys import AsGM, table_of

router = APIRouter(prefix="/files")

_PRINTABLE = {"content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"}


class Upload:
    """A file that was posted, and the rest of its form. Past a megabyte, the file waits on disk."""

    def __init__(self, file: UploadFile, form: Form) -> None:
        self.name = re.split(r"[/\\]", file.filename or "")[-1][-120:]
        self.file, self.form = file.file, form


async def _upload(request: Request, _: AsGM) -> AsyncIterator[Upload]:
    async with request.form(max_files=1, max_fields=20) as sent:
        file = sent.get("file")
        if not isinstance(file, UploadFile) or not file.filename:
            raise BadInput("Choose a file first.")
        yield Upload(file, Form((name, text) for name, text in sent.multi_items() if isinstance(text, str)))


def _scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="scarbook-") as folder:
        yield Path(folder) / "file"


def _backroom(request: Request) -> Backroom:
    return table_of(request).backroom


Uploaded = Annotated[Upload, Depends(_upload)]
Scratch = Annotated[Path, Depends(_scratch)]
"""A path that is cleared away once the answer has been sent."""
Back = Annotated[Backroom, Depends(_backroom)]


@router.get("")
def files(request: Request, campaign: AsGM) -> Response:
    return _page(request, campaign)


def _page(request: Request, campaign: Campaign, said: str = "", notes: tuple[str, ...] = ()) -> Response:
    response = page(request, campaign, "files/files.html", said=said, notes=notes, here="/files")
    response.headers["content-location"] = "/files"
    return response


def _path(campaign: Campaign) -> Path:
    if campaign.path is None:
        raise StorageError("This campaign is only in memory, and this needs one that is in a file.")
    return campaign.path.resolve()


# In


@router.get("/template.{kind}")
def template(_: AsGM, kind: str) -> Response:
    kind = pick(kind, TEMPLATE_KINDS, "kind of roster")
    return download(f"roster.{kind}", roster_template(kind))


@router.post("/roster")
def roster(request: Request, campaign: AsGM, back: Back, sent: Uploaded) -> Response:
    added = back.files.run(file_work.import_roster, _path(campaign), sent.name, sent.file.read(), sent.form.request)
    return _page(request, campaign, f"{added.title}.", added.notes)


@router.post("/house")
def house(campaign: AsGM, back: Back, sent: Uploaded) -> Response:
    on_top = bool(sent.form.get("on_top"))
    changes = back.files.run(file_work.read_house, sent.name, sent.file.read(), campaign.state().rules, on_top)
    return done(campaign.do(AdoptRules(changes, on_top), request=sent.form.request).title)


@router.post("/restore")
def restore(request: Request, campaign: AsGM, back: Back, sent: Uploaded, scratch: Scratch) -> Response:
    with scratch.open("wb") as copy:
        shutil.copyfileobj(sent.file, copy)
    found = back.files.run(file_work.restore, _path(campaign), sent.name, scratch)
    kept = (f"What was here before is kept in {found.kept}.",) if found.kept else ()
    return _page(request, campaign, f"Restored {found.title}, up to entry {found.entries:,}.", kept)


# Roll tables


@router.post("/table")
def upload_table(_: AsGM, back: Back, sent: Uploaded) -> Response:
    upload = TableUpload(sent.name, sent.file.read(), die=sent.form.get("die"))
    # A file that holds no table is refused here, where another can be chosen.
    kept = back.uploads.put(replace(upload, names=back.files.run(file_work.table_names, upload)))
    return done(go=f"/files/table?{urlencode({'upload': kept, 'die': upload.die})}")


@router.get("/table")
def table(request: Request, campaign: AsGM, back: Back, form: Asked) -> Response:
    if back.uploads.get(form.get("upload")) is None:
        return _page(request, campaign, "That table is no longer kept: upload it again.")
    upload, first, role = _chosen(back, form), max(0, form.number("from") or 0), form.get("role") or "wound text"
    rules = campaign.state().rules if role == "body" else None
    found, problem = None, ""
    try:
        found = back.files.run(file_work.view_table, upload, first, _face(form.get("rolled")), rules)
    except BadInput as error:
        problem = str(error)
    return page(
        request,
        campaign,
        "files/roll_table.html",
        upload=upload,
        same={"upload": form.get("upload"), "table": upload.which, "die": upload.die},
        table=found,
        problem=problem,
        first=first,
        shown=file_work.ROWS_SHOWN,
        role=role,
    )


@router.post("/table/roll")
def roll(_: AsGM, back: Back, form: Sent) -> Response:
    rolled = back.files.run(file_work.roll, _chosen(back, form), _face(form.get("face")))
    same = {key: form.get(key) for key in ("upload", "table", "die", "role", "from")}
    return done(go=f"/files/table?{urlencode(same | {'rolled': rolled.roll.face})}")


@router.post("/table/adopt")
def adopt(campaign: AsGM, back: Back, form: Sent) -> Response:
    renames = {name.removeprefix("read:"): place for name, place in form.pairs if name.startswith("read:") and place}
    types, at, bands = (tuple(form.all(key)) for key in ("types", "at", "bands"))
    how = Adoption(form.get("role"), form.get("name") or None, types, at, bands, renames, form.get("column") or None)
    try:
        changes = back.files.run(file_work.adopt, _chosen(back, form), how, campaign.state().rules)
        entry = campaign.do(AdoptRules(changes, on_top=True), request=form.request)
    except BadInput as error:
        # The advice names options of the command line, for which this page has fields.
        plain = re.sub(r" with --read .*| with --name", "", str(error)).replace("or --type", "or choose one")
        raise BadInput(reworded(plain)) from None
    return done(entry.title, "/rules?part=house")


def _chosen(back: Backroom, form: Form) -> TableUpload:
    upload = back.uploads[form.get("upload")]
    return replace(upload, which=form.get("table") or ("1" if upload.names else ""), die=form.get("die"))


def _face(typed: str) -> int | None:
    return tidy(typed, int, "The roll") if typed else None


# Out


@router.get("/tables")
def tables(campaign: AsGM, back: Back, form: Asked) -> Response:
    kind = pick(form.get("format"), TABLE_FORMATS, "format")
    return download(*back.files.run(file_work.export_tables, campaign.state().rules, kind, form.all("kind")))


@router.get("/reference")
def reference(campaign: AsGM) -> Response:
    state = campaign.state()
    return HTMLResponse(reference_page(state.rules, state.scene.games), headers=_PRINTABLE)


@router.get("/sheets")
def sheets(campaign: AsGM, back: Back, form: Asked, scratch: Scratch) -> Response:
    back.files.run(file_work.write_sheets, _path(campaign), form.all("name"), bool(form.get("gm")), scratch)
    return FileResponse(scratch, media_type="text/html", headers=_PRINTABLE)


@router.get("/recap")
def story(campaign: AsGM, back: Back, form: Asked, scratch: Scratch) -> Response:
    try:
        since = date.fromisoformat(form.get("since")) if form.get("since") else None
    except ValueError:
        raise BadInput("A date is written like 2027-03-14.") from None
    reader = form.get("for") or "players"
    writer = partial(
        recap,
        entries=form.get("entries") or None,
        days=form.get("days") or None,
        since=since,
        players=reader == "players",
        player=None if reader in ("players", "gm") else reader,
    )
    return _written(campaign, back, writer, scratch, f"recap{' for the GM' * (reader == 'gm')}.md")


@router.get("/campaign")
def export(campaign: AsGM, back: Back, scratch: Scratch) -> Response:
    return _written(campaign, back, archive.export_campaign, scratch, f"{date.today()}.json")


@router.get("/backup")
def backup(campaign: AsGM, back: Back, scratch: Scratch) -> Response:
    return _written(campaign, back, None, scratch, f"backup {date.today()}.scarbook")


def _written(
    campaign: Campaign, back: Backroom, writer: Callable[[Campaign], str | bytes] | None, scratch: Path, ending: str
) -> Response:
    back.files.run(file_work.write_out, _path(campaign), writer, scratch)
    return FileResponse(scratch, media_type=OPAQUE, headers=attachment(f"{campaign.state().scene.title} {ending}"))
