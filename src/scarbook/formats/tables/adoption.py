"""A roll table as house rules."""

from itertools import zip_longest
from typing import Annotated, Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from scarbook.dice import runs
from scarbook.errors import BadInput, located, within
from scarbook.fields import about
from scarbook.formats.problems import MAX_PROBLEMS, refuse_all
from scarbook.formats.tables.effect_headings import EFFECT_HEADINGS, bare_heading
from scarbook.formats.tables.model import RollTable, Row, check_table
from scarbook.formats.tables.places import meaning, part_or_role, place_names, place_words, spelled
from scarbook.names import fold, listed, pick, quoted
from scarbook.reading import Label, Name, Text, tidy
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import locations_named, part_of
from scarbook.rulesets.schema import InjuryType

House = dict[str, dict[str, dict[str, Any]]]

Fit = dict[str, list[str]]

INJURY_TABLE = "injury table"
ROLES = {
    "body": ("name", "renames", "column"),
    "wound text": ("name", "types", "at", "bands", "column"),
    "injuries": ("types", "column", "name_column", "description_column"),
    INJURY_TABLE: ("name", "types", "at", "renames", "book", "new_conditions", "replace_all"),
}
"""What a table can be adopted as, with the fields of an `Adoption` that each reads."""

_INJURY_TYPES = get_args(InjuryType)
_DESCRIPTIONS = ("description", "effect", "effects", "text", "details")


class Adoption(Struct, frozen=True):
    """How to use a table: as a `body` called `name`, as `wound text`, as `injuries`, or as an `injury table`."""

    role: Annotated[str, about("Use", "What the table becomes: injury-table, body, wound-text or injuries.")]
    name: Annotated[str | None, about("Name", "The body, new or not, or a name for the table.")] = None
    types: Annotated[
        tuple[str, ...], about("Types", "The damage types that the table is for. For Injuries, control or impulse.")
    ] = ()
    at: Annotated[tuple[str, ...], about("Locations", "The parts or roles that the table is for.")] = ()
    bands: Annotated[tuple[str, ...], about("Bands", "The bands that the wound text is for.")] = ()
    renames: Annotated[
        dict[str, str], about("Meanings", "What a word of the table means, such as chest=torso or HP=vigor.")
    ] = {}
    column: Annotated[str | None, about("Column", "Use only the words of the column with this heading.")] = None
    name_column: Annotated[str | None, about("Names", "The heading of the column that names each Injury.")] = None
    description_column: Annotated[
        str | None, about("Descriptions", "The heading of the column that describes each Injury.")
    ] = None
    book: Annotated[bool, about("From our book", "Show an injury table's steps as the book's, and not house.")] = False
    new_conditions: Annotated[
        bool, about("Add new conditions", "Add an injury table's new conditions, even those spelled much like ours.")
    ] = False
    replace_all: Annotated[bool, about("In place of all ours", "Remove the group's other injury tables.")] = False

    @property
    def use(self) -> str:
        """The `role`, as `ROLES` spells it."""
        with within("role", shape=Adoption):
            return pick(self.role, ROLES, "use for a table", abbreviated=True)

    def check_fields(self) -> None:
        """Refuse what was given that the role does not read."""
        role = self.use
        with within(shape=Adoption):
            for key in self.__struct_fields__[1:]:
                if getattr(self, key) and key not in ROLES[role]:
                    raise BadInput(f"This means nothing for a table that is adopted as {role}.", field=key)

    def unplayed(self, table: RollTable) -> str:
        """A warning, if a table with columns of effects is to be only wound text."""
        effects = [heading for heading in table.headings if bare_heading(heading) in EFFECT_HEADINGS]
        if self.use != "wound text" or not effects:
            return ""
        return (
            f"As wound text, its {listed(effects, 'and')} will not be played, and a second roll picks the row. "
            "As an injury table, the severity picks the row and its effects replace ours."
        )

    def house(self, rules: Ruleset, table: RollTable) -> House:
        """The contents of a house file, for `AdoptRules(house, on_top=True)` or `with_house`."""
        role = self.use
        self.check_fields()
        with within(shape=Adoption):
            if role == INJURY_TABLE:
                raise BadInput("Injury tables are read straight from their file, by read_injury_tables.", field="role")
            with within("column"):
                table = _only_column(table, _column(table, self.column)) if self.column else table
            if role == "injuries":
                return _as_injuries(table, self)
            return _as_body(rules, table, self) if role == "body" else _as_wound_text(rules, table, self)


def _column(table: RollTable, heading: str) -> int:
    if not any(table.headings):
        raise BadInput(f"{table.name} has no headed columns to choose from.")
    return table.headings.index(pick(heading, filter(None, table.headings), "column", abbreviated=True))


def _only_column(table: RollTable, at: int) -> RollTable:
    """The table with the words of just one of its columns."""

    def narrowed(rows: tuple[Row, ...]) -> tuple[Row, ...]:
        return tuple(Row(row.low, row.high, row.cells[at], cells=(row.cells[at],)) for row in rows)

    return replace(table, rows=narrowed(table.rows), unrolled=narrowed(table.unrolled), headings=(table.headings[at],))


def _which_column(table: RollTable, why: str) -> BadInput:
    headings = list(filter(None, table.headings))
    return BadInput(f"{why} Say which to use: {listed(headings)}.", candidates=headings, remedy="column")


def _column_of_places(table: RollTable, known: set[str]) -> RollTable:
    """The table with only its column of locations. If it has several, someone must choose."""
    if len(table.headings) < 2:
        return table
    columns = [_only_column(table, at) for at in range(len(table.headings))]
    likely = [one for one in columns if any(word in known for word in place_words(one.rows[:100], known))]
    if fold(table.headings[0]) == "location" and fold(table.headings[1]) != "location":
        return columns[0]
    if len(likely) > 1 and any(table.headings):
        raise _which_column(table, "Several columns hold locations.")
    return (likely or columns)[0]


def strange_places(rules: Ruleset, table: RollTable, column: str | None = None) -> list[str]:
    """The words of a location table that are none of ours, and so need `renames`."""
    known = place_names(rules)
    table = _only_column(table, _column(table, column)) if column else _column_of_places(table, known)
    words = dict.fromkeys(place_words([*table.rows, *table.unrolled], known))
    return [word for word in words if word not in known][:MAX_PROBLEMS]


def _as_body(rules: Ruleset, table: RollTable, how: Adoption) -> House:
    known = place_names(rules)
    table = _column_of_places(table, known)
    rows = _reachable(table)
    renames = {spelled(theirs): spelled(ours) for theirs, ours in how.renames.items()}
    words = place_words([*rows, *table.unrolled], known)
    if not how.name:
        bodies = list(rules.bodies)
        raise BadInput(f"Say which body: a new one, or {listed(bodies)}.", candidates=bodies, remedy="name")
    _refuse_strangers(rules, dict(zip_longest(words, (f"Roll {row.span}" for row in rows), fillvalue="")), renames)
    places = [meaning(word, renames) for word in words]
    body: dict[str, Any] = {"die": table.die.name, "table": dict(zip(map(_key, rows), places, strict=False))}
    rolled = {side for place in set(places[: len(rows)]) for side in locations_named(rules, place)}
    if aimed := [place for place in places[len(rows) :] if not rolled.issuperset(locations_named(rules, place))]:
        body["aimed_only"] = list(dict.fromkeys(aimed))
    return {"bodies": {tidy(how.name, Name, "name"): body}}


def _refuse_strangers(rules: Ruleset, rolls: dict[str, str], renames: dict[str, str]) -> None:
    """Refuse, all at once, the words that mean no location. `rolls` says where each word is."""
    problems: list[BadInput] = []
    for word, roll in rolls.items():
        try:
            locations_named(rules, meaning(word, renames))
        except BadInput as error:
            problem = f"{error.problem} Say what the table means by it."
            problems.append(BadInput(problem, field=("renames", word), candidates=error.candidates))
            problems[-1].place, problems[-1].shape = (roll,) if roll else (), Adoption
        if len(problems) == MAX_PROBLEMS:
            break
    refuse_all(problems, "unknown location")


def _as_wound_text(rules: Ruleset, table: RollTable, how: Adoption) -> House:
    parts = _by_column(rules, table, _fit(rules, how))
    made = {}
    for own, fit in parts:
        words = [word for some in fit.values() for word in some]
        # The fit is in the name, so a table can be adopted twice, and two called Sheet1 do not replace each other.
        name = how.name if how.name and len(parts) == 1 else " ".join([(how.name or table.name)[:40], *words])[:80]
        made[tidy(name, Name, "name")] = {"die": table.die.name, "table": _wound_texts(own), **fit}
    return {"wound_text": made}


def _by_column(rules: Ruleset, table: RollTable, fit: Fit) -> list[tuple[RollTable, Fit]]:
    """A table with a column for each damage type, band or part is a table for each. Any other is just itself."""
    headings = [fold(heading) for heading in table.headings]
    parts = [part_of(rules, heading) for heading in headings]
    axes = ("types", rules.types, headings), ("bands", rules.bands, headings), ("at", rules.parts, parts)
    for key, names, columns in axes:
        if sum(column in names for column in columns) < 2:
            continue
        wanted = fit[key] or columns
        if strange := [one for one in wanted if one not in names or columns.count(one) != 1]:
            raise _which_column(table, f"It is unclear which words are for {listed(strange, 'and')}.")
        return [(_only_column(table, columns.index(one)), fit | {key: [one]}) for one in wanted]
    return [(table, fit)]


def _wound_texts(table: RollTable) -> dict[str, str]:
    texts = {}
    for row in _reachable(table):
        title, rest = row.named()
        runs_on = row.title and row.text.startswith(f"{title} ") and not rest[:1].islower()
        with located(f"Roll {row.span}"):
            if not row.text:
                raise BadInput("This row has no text.")
            texts[_key(row)] = tidy(f"{title}. {rest}" if runs_on else row.text, Text)
    return texts


def _fit(rules: Ruleset, how: Adoption) -> Fit:
    """The damage types, places and bands that wound text is for. An empty list is any, and left and right share."""
    with within("types"):
        types = [pick(one, rules.types, "damage type") for one in how.types]
    with within("at"):
        at = [part_or_role(rules, one) for one in how.at]
    with within("bands"):
        bands = [pick(one, rules.bands, "band") for one in how.bands]
    return {"types": types, "at": list(dict.fromkeys(at)), "bands": bands}


def _as_injuries(table: RollTable, how: Adoption) -> House:
    """An Injury for each row. Its type is in a column called type, or was given, or is in the table's name."""
    column = next((at for at, head in enumerate(table.headings) if fold(head) in ("type", "injury type")), None)
    names = fold(" ".join([table.name, *table.headings])).split()
    hinted = [one for one in _INJURY_TYPES if one in names]
    kind = hinted[0] if len(hinted) == 1 else None
    if how.types:
        kind = tidy(", ".join(how.types), InjuryType, "types")
    injuries: dict[str, dict[str, Any]] = {}
    seen: dict[str, tuple[str, str]] = {}
    named, described = _injury_columns(table, how, column)
    for row in (*table.rows, *table.unrolled):
        with located(f"Roll {row.span}"):
            own = row.cells[column] if column is not None else ""
            if not (own or kind):
                problem = "An Injury is of control or of impulse: say which, or give the table a column called type."
                raise BadInput(problem, candidates=_INJURY_TYPES, remedy="types")
            name, description = _injury_words(row, named, described)
            if len(name) > 80:
                raise BadInput(f"{quoted(name)} is too long for a name: write the row as Name: description.")
            if seen.setdefault(fold(name), (name, description)) != (name, description):
                raise BadInput(f"{quoted(name)} is given twice.")
            injuries[tidy(name, Label)] = {
                "type": tidy(own or kind, InjuryType),
                "description": tidy(description, Text),
            }
    return {"injuries": injuries}


def _injury_columns(table: RollTable, how: Adoption, type_column: int | None) -> tuple[int, list[int]]:
    """The column of names, and those that describe."""
    with within("name_column"):
        named = _column(table, how.name_column) if how.name_column else None
    with within("description_column"):
        described = [_column(table, how.description_column)] if how.description_column else []
    free = [at for at in range(len(table.headings)) if at not in (type_column, named, *described)]
    if named is None:
        named = free.pop(0) if free else 0
    described = described or [at for at in free if fold(table.headings[at]) in _DESCRIPTIONS]
    if not described and len(free) > 1 and all(table.headings):
        headings = [table.headings[at] for at in free]
        problem = f"Say which column describes each Injury: {listed(headings)}."
        raise BadInput(problem, candidates=headings, remedy="description_column")
    return named, described or free


def _injury_words(row: Row, named: int, described: list[int]) -> tuple[str, str]:
    if described:
        return row.cells[named], " ".join(filter(None, (row.cells[at] for at in described)))
    return (row if len(row.cells) < 2 else Row(row.low, row.high, row.cells[named])).named()


def _reachable(table: RollTable) -> list[Row]:
    """The rows of a table that gives one result for every roll. Those that its die never rolls are left out."""
    found = check_table(table)
    for rolls, fault in ((found.gaps, "no row"), (found.overlaps, "more than one row")):
        if rolls:
            raise BadInput(f"{table.name} has {fault} for {runs(rolls)} on a {found.die}: mend that, then adopt it.")
    return [row for row, outcomes in zip(table.rows, table.outcomes(), strict=True) if outcomes]


def _key(row: Row) -> str:
    return row.span.replace("–", "-")


def outline(house: House) -> list[tuple[str, list[tuple[str, str]]]]:
    """What an adoption comes to, to be shown first: a title for each thing that it makes, with that thing's rows."""
    made = []
    for name, body in house.get("bodies", {}).items():
        aimed = [("aimed only", place) for place in body.get("aimed_only", ())]
        made.append((f"The body {name}, on {body['die']}", [*body["table"].items(), *aimed]))
    for text in house.get("wound_text", {}).values():
        fits = "; ".join(listed(text[key]) for key in ("bands", "types", "at") if text[key]) or "any wound"
        made.append((f"Wound text for {fits}, on {text['die']}", list(text["table"].items())))
    if injuries := house.get("injuries"):
        made.append(("Injuries", [(f"{name} ({one['type']})", one["description"]) for name, one in injuries.items()]))
    return made
