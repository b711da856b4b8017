"""A roll table as house rules."""

import re
from contextlib import suppress
from typing import Annotated, Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from scarbook.dice import runs
from scarbook.errors import BadInput, located, within
from scarbook.fields import about
from scarbook.formats.tables.model import RollTable, Row, check_table
from scarbook.names import fold, listed, pick, quoted
from scarbook.reading import Label, Name, Text, parse_toml, tidy
from scarbook.rulesets import Ruleset, house_rules
from scarbook.rulesets.places import locations_named, part_of
from scarbook.rulesets.schema import MAX_ENTRIES, InjuryType

House = dict[str, dict[str, dict[str, Any]]]

ROLES = {"body": ("name", "renames"), "wound text": ("name", "types", "at", "bands"), "injuries": ("types",)}
"""What a table can be adopted as, with the fields of an `Adoption` that each reads."""

_INJURY_TYPES = get_args(InjuryType)
_NAME_ENDS = re.compile(r": | [-–—] |—|(?<=\w\w)[.!] ")


class Adoption(Struct, frozen=True):
    """How to use a table: as a `body` called `name`, as `wound text`, or as `injuries`."""

    role: Annotated[str, about("Use", "What the table becomes: body, wound-text or injuries.")]
    name: Annotated[str | None, about("Name", "The body, new or not, or a name for the wound text.")] = None
    types: Annotated[
        tuple[str, ...], about("Types", "The damage types that wound text is for. For Injuries, control or impulse.")
    ] = ()
    at: Annotated[tuple[str, ...], about("Locations", "The parts or roles that the wound text is for.")] = ()
    bands: Annotated[tuple[str, ...], about("Bands", "The bands that the wound text is for.")] = ()
    renames: Annotated[
        dict[str, str], about("Meanings", "Which location a word of the table means, such as chest=torso.")
    ] = {}
    column: Annotated[str | None, about("Column", "Use only the words of the column with this heading.")] = None

    def house(self, rules: Ruleset, table: RollTable) -> House:
        """The contents of a house file, for `AdoptRules(house, on_top=True)` or `with_house`."""
        with within(shape=Adoption):
            with within("role"):
                role = pick(self.role, ROLES, "use for a table", abbreviated=True)
            for key in ("name", "types", "at", "bands", "renames"):
                if getattr(self, key) and key not in ROLES[role]:
                    raise BadInput(f"This means nothing for a table that is adopted as {role}.", field=key)
            with within("column"):
                table = _only_column(table, self.column) if self.column else table
            if role == "injuries":
                return _as_injuries(table, self)
            return _as_body(rules, table, self) if role == "body" else _as_wound_text(rules, table, self)


def _only_column(table: RollTable, heading: str) -> RollTable:
    """The table with the words of just one of its columns."""
    if not any(table.headings):
        raise BadInput(f"{table.name} has no headed columns to choose from.")
    at = table.headings.index(pick(heading, filter(None, table.headings), "column", abbreviated=True))
    rows = tuple(Row(row.low, row.high, row.cells[at], cells=(row.cells[at],)) for row in table.rows)
    return replace(table, rows=rows, headings=(table.headings[at],))


def strange_places(rules: Ruleset, table: RollTable) -> list[str]:
    """The words of a location table that are none of ours, and so need `renames`."""
    strange = []
    for word in list(dict.fromkeys(map(_place_word, table.rows)))[:MAX_ENTRIES]:
        try:
            locations_named(rules, word)
        except BadInput:
            strange.append(word)
    return strange


def _place_word(row: Row) -> str:
    return fold(_named(row)[0].rstrip("."))


def _as_body(rules: Ruleset, table: RollTable, how: Adoption) -> House:
    if not how.name:
        bodies = list(rules.bodies)
        raise BadInput(f"Say which body: a new one, or {listed(bodies)}.", candidates=bodies, remedy="name")
    ours = {fold(theirs): place for theirs, place in how.renames.items()}
    places = {}
    for row in _reachable(table):
        word = _place_word(row)
        places[_key(row)] = place = fold(ours.get(word, word))
        with located(f"Roll {row.span}"):
            try:
                locations_named(rules, place)
            except BadInput as error:
                problem = f"{error.problem} Say what the table means by it."
                raise BadInput(problem, field=("renames", word), candidates=error.candidates) from None
    return {"bodies": {tidy(how.name, Name, "name"): {"die": table.die.name, "table": places}}}


def _as_wound_text(rules: Ruleset, table: RollTable, how: Adoption) -> House:
    fit = _fit(rules, how)
    texts = {}
    for row in _reachable(table):
        title, rest = _named(row)
        runs_on = row.title and row.text.startswith(f"{title} ") and not rest[:1].islower()
        with located(f"Roll {row.span}"):
            if not row.text:
                raise BadInput("This row has no text.")
            texts[_key(row)] = tidy(f"{title}. {rest}" if runs_on else row.text, Text)
    # The fit is in the name, so that one table can be adopted twice, and two called Sheet1 do not replace each other.
    name = how.name or " ".join([table.name[:40], *(word for words in fit.values() for word in words)])[:80]
    return {"wound_text": {tidy(name, Name, "name"): {"die": table.die.name, "table": texts, **fit}}}


def _fit(rules: Ruleset, how: Adoption) -> dict[str, list[str]]:
    """The damage types, places and bands that wound text is for. An empty list is any, and left and right share."""
    roles = {role for part in rules.parts.values() for role in part.roles}
    with within("types"):
        types = [pick(one, rules.types, "damage type") for one in how.types]
    with within("at"):
        at = [fold(one) if fold(one) in roles else part_of(rules, locations_named(rules, one)[0]) for one in how.at]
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
    for row in table.rows:
        with located(f"Roll {row.span}"):
            own = row.cells[column] if column is not None else ""
            if not (own or kind):
                problem = "An Injury is of control or of impulse: say which, or give the table a column called type."
                raise BadInput(problem, candidates=_INJURY_TYPES, remedy="types")
            name, description = _injury_words(row, column)
            if len(name) > 80:
                raise BadInput(f"{quoted(name)} is too long for a name: write the row as Name: description.")
            if seen.setdefault(fold(name), (name, description)) != (name, description):
                raise BadInput(f"{quoted(name)} is given twice.")
            injuries[tidy(name, Label)] = {
                "type": tidy(own or kind, InjuryType),
                "description": tidy(description, Text),
            }
    return {"injuries": injuries}


def _injury_words(row: Row, type_column: int | None) -> tuple[str, str]:
    cells = [cell for at, cell in enumerate(row.cells) if at != type_column]
    if len(cells) < 2:
        return _named(row if type_column is None or not cells else Row(row.low, row.high, cells[0]))
    return cells[0], " ".join(filter(None, cells[1:]))


def _named(row: Row) -> tuple[str, str]:
    """The name with which a row's text opens, and the rest."""
    if row.title:
        return row.title.rstrip(".:!–—- "), row.text.removeprefix(row.title).lstrip(".:–— ").removeprefix("- ")
    name, *rest = _NAME_ENDS.split(row.text, maxsplit=1)
    return name.strip().rstrip("."), "".join(rest).strip()


def _reachable(table: RollTable) -> list[Row]:
    """The rows of a table that gives one result for every roll. Those that its die never rolls are left out."""
    found = check_table(table)
    for rolls, fault in ((found.gaps, "no row"), (found.overlaps, "more than one row")):
        if rolls:
            raise BadInput(f"{table.name} has {fault} for {runs(rolls)} on a {found.die}: mend that, then adopt it.")
    return [row for row, outcomes in zip(table.rows, table.outcomes(), strict=True) if outcomes]


def _key(row: Row) -> str:
    return row.span.replace("–", "-")


def with_house(text: str, house: House) -> str:
    """The text of a house file with these entries written into it. Its comments and its other entries stay."""
    import tomlkit

    data = parse_toml(text)
    house_rules(data)
    written: House = {}
    for section, entries in house.items():
        section = next((key for key in data if fold(key) == fold(section)), section)
        old = data.setdefault(section, {})
        spelled = {fold(key): key for key in old}
        for name, entry in entries.items():
            name = spelled.get(fold(name), name)
            old[name] = {key: value for key, value in (old.get(name) or {}).items() if fold(key) not in entry} | entry
            written.setdefault(section, {})[name] = old[name]
    house_rules(data)

    def appended() -> str:
        return "\n\n".join(filter(None, [text.rstrip(), tomlkit.dumps(written)]))

    def edited() -> str:
        document = tomlkit.parse(text)
        for section, entries in written.items():
            document[section].update(entries)
        return tomlkit.dumps(document)

    # An entry that is there already must be edited, and that can go wrong among dotted keys: so read it back.
    for attempt in (appended, edited):
        with suppress(ValueError, KeyError, tomlkit.exceptions.TOMLKitError):
            if parse_toml(new := attempt()) == data:
                return new
    raise BadInput(f"The house file's {listed(list(written), 'and')} cannot be edited safely: give each a [heading].")
