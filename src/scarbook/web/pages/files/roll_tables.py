"""The page of an uploaded roll table: its odds, a roll on it, and adopting it."""

from itertools import count
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from msgspec import Struct
from msgspec.structs import asdict, replace

from scarbook.campaign.actions import AdoptRules
from scarbook.errors import BadInput
from scarbook.fields import in_words
from scarbook.formats.tables import PASTED, Adoption, NoRolls
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import locations_of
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
    rolls: str = ""
    plain_list: str = ""
    role: str = "wound text"
    first: int = 0

    @classmethod
    def of(cls, form: Form) -> "TableShown":
        typed = {key: form.get(key) for key in ("table", "die", "rolls", "plain_list", "role") if form.get(key)}
        return cls(form.get("upload"), first=max(0, form.number("first") or 0), **typed)

    def fields(self) -> dict[str, object]:
        return asdict(self)

    def address(self, **changes: object) -> str:
        return f"/files/table?{urlencode(self.fields() | changes)}"

    def as_injury_table(self, upload: TableUpload) -> str:
        """Where the same table is read as an injury table. Its name finds it there, where more grids are counted."""
        names = dict(zip(map(str, count(1)), upload.names, strict=False))
        return f"/files/injury-tables?{urlencode({'upload': self.upload, 'table': names.get(upload.which, '')})}"

    def chosen(self, back: Back) -> TableUpload:
        upload = back.uploads[self.upload]
        which = self.table or ("1" if upload.names else "")
        return replace(upload, which=which, die=self.die, rolls=self.rolls, plain_list=bool(self.plain_list))


@router.post("")
def upload_table(_: AsGM, back: Back, sent: Uploaded) -> Response:
    return _kept(back, TableUpload(sent.name, sent.file.read(), die=sent.form.get("die")))


@router.post("/paste")
def paste_table(_: AsGM, back: Back, form: Sent) -> Response:
    return _kept(back, pasted(form))


def pasted(form: Form) -> TableUpload:
    # Its first line keeps its indent, which may line it up with the columns below.
    text = "".join(form.all("text"))
    if not text.strip():
        raise BadInput("Paste a table first.", remedy="text")
    return TableUpload(PASTED, text.encode())


def _kept(back: Back, upload: TableUpload) -> Response:
    # What holds no table is refused here, where it can be mended.
    kept = back.uploads.put(replace(upload, names=back.files.run(jobs.table_names, upload)))
    return done(go=TableShown(kept, die=upload.die).address())


@router.get("")
def table(request: Request, campaign: AsGM, back: Back, form: Asked) -> Response:
    if "heroes bane" not in campaign.state().scene.games:
        form = Form([*form.pairs, ("role", "injuries")])
    shown = TableShown.of(form)
    if back.uploads.get(shown.upload) is None:
        return files_page(request, campaign, "That table is no longer kept: upload it again.")
    upload, how, rules = shown.chosen(back), _adoption(form), campaign.state().rules
    found, adoption, refusal = None, None, None
    try:
        found = back.files.run(jobs.view_table, upload, shown.first, form.get("rolled"))
        adoption = back.files.run(jobs.view_adoption, upload, how, rules)
    except BadInput as error:
        refusal = error
    return page(
        request,
        campaign,
        "files/roll_table.html",
        upload=upload,
        shown=shown,
        choices={str(number): name for number, name in enumerate(upload.names, 1)},
        table=found,
        how=how,
        adoption=adoption,
        locations=_locations(rules),
        problem=refusal and refusal.worded(in_words),
        may_be_list=upload.plain_list or isinstance(refusal, NoRolls),
        page_size=jobs.ROWS_SHOWN,
    )


def _locations(rules: Ruleset) -> dict[str, str]:
    """Each part, and each side of those that are paired."""
    labels = {}
    for name, part in rules.parts.items():
        labels[name] = f"{name}, either side" if part.plural else name
        labels |= {side: side for side in locations_of(name, part.plural) if side != name}
    return {place: label.capitalize() for place, label in labels.items()}


@router.post("/preview")
def preview(request: Request, campaign: AsGM, back: Back, form: Sent) -> Response:
    """The page again, with what the table becomes as its form is now filled in."""
    response = table(request, campaign, back, form)
    response.headers["content-location"] = TableShown.of(form).address()
    return response


@router.post("/roll")
def roll(_: AsGM, back: Back, form: Sent) -> Response:
    shown = TableShown.of(form)
    rolled = back.files.run(jobs.roll, shown.chosen(back), form.get("face"))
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
        role=TableShown.of(form).role,
        name=form.get("name") or None,
        types=tuple(form.all("types")),
        at=tuple(form.all("at")),
        bands=tuple(form.all("bands")),
        renames={word: place for (field, _, word), place in meanings if field == "renames"},
        column=form.get("column") or None,
        name_column=form.get("name_column") or None,
        description_column=form.get("description_column") or None,
    )
