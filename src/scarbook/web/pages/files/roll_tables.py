"""The page of an uploaded roll table: its odds, a roll on it, and adopting it."""

from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from msgspec import Struct
from msgspec.structs import asdict, replace

from scarbook.campaign.actions import AdoptRules
from scarbook.errors import BadInput
from scarbook.fields import in_words
from scarbook.formats.tables import Adoption
from scarbook.reading import tidy
from scarbook.web.forms import Asked, Form, Sent
from scarbook.web.pages.files import jobs
from scarbook.web.pages.files.jobs import TableUpload
from scarbook.web.pages.files.transfers import Back, Uploaded
from scarbook.web.pages.files.view import files_page
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM

router = APIRouter(prefix="/table")


class TableShown(Struct, frozen=True):
    """What the page is showing, which its address holds and its links and forms carry on."""

    upload: str
    table: str = ""
    die: str = ""
    role: str = "wound text"
    first: int = 0

    @classmethod
    def of(cls, form: Form) -> "TableShown":
        typed = {key: form.get(key) for key in ("table", "die", "role") if form.get(key)}
        return cls(form.get("upload"), first=max(0, form.number("first") or 0), **typed)

    def fields(self) -> dict[str, object]:
        return asdict(self)

    def address(self, **changes: object) -> str:
        return f"/files/table?{urlencode(self.fields() | changes)}"

    def chosen(self, back: Back) -> TableUpload:
        upload = back.uploads[self.upload]
        return replace(upload, which=self.table or ("1" if upload.names else ""), die=self.die)


@router.post("")
def upload_table(_: AsGM, back: Back, sent: Uploaded) -> Response:
    upload = TableUpload(sent.name, sent.file.read(), die=sent.form.get("die"))
    # A file that holds no table is refused here, where another can be chosen.
    kept = back.uploads.put(replace(upload, names=back.files.run(jobs.table_names, upload)))
    return done(go=TableShown(kept, die=upload.die).address())


@router.get("")
def table(request: Request, campaign: AsGM, back: Back, form: Asked) -> Response:
    shown = TableShown.of(form)
    if back.uploads.get(shown.upload) is None:
        return files_page(request, campaign, "That table is no longer kept: upload it again.")
    upload = shown.chosen(back)
    rules = campaign.state().rules if shown.role == "body" else None
    found, problem = None, ""
    try:
        found = back.files.run(jobs.view_table, upload, shown.first, _face(form, "rolled"), rules)
    except BadInput as error:
        problem = error.worded(in_words)
    return page(
        request,
        campaign,
        "files/roll_table.html",
        upload=upload,
        shown=shown,
        choices={str(number): name for number, name in enumerate(upload.names, 1)},
        table=found,
        problem=problem,
        page_size=jobs.ROWS_SHOWN,
    )


@router.post("/roll")
def roll(_: AsGM, back: Back, form: Sent) -> Response:
    shown = TableShown.of(form)
    rolled = back.files.run(jobs.roll, shown.chosen(back), _face(form, "face"))
    return done(go=shown.address(rolled=rolled.roll.face))


@router.post("/adopt")
def adopt(campaign: AsGM, back: Back, form: Sent) -> Response:
    changes = back.files.run(jobs.adopt, TableShown.of(form).chosen(back), _adoption(form), campaign.state().rules)
    said = form.once(campaign, lambda: campaign.do(AdoptRules(changes, on_top=True)).title)
    return done(said, "/rules?part=house")


def _adoption(form: Form) -> Adoption:
    # A table's word may have dots of its own, so these names are not nested as other forms' are.
    meanings = ((name.partition("."), place) for name, place in form.pairs if place)
    return Adoption(
        role=form.get("role"),
        name=form.get("name") or None,
        types=tuple(form.all("types")),
        at=tuple(form.all("at")),
        bands=tuple(form.all("bands")),
        renames={word: place for (field, _, word), place in meanings if field == "renames"},
        column=form.get("column") or None,
    )


def _face(form: Form, name: str) -> int | None:
    return tidy(form.get(name), int, name) if form.get(name) else None
