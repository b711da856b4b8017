"""Writing an adopted table into a house file."""

from collections.abc import Collection
from contextlib import suppress

from scarbook.errors import BadInput
from scarbook.formats.tables.adoption import House
from scarbook.names import fold, listed
from scarbook.reading import parse_toml
from scarbook.rulesets import house_rules


def with_house(text: str, house: House, without: Collection[str] = ()) -> str:
    """The text of a house file with these entries written into it, and `without` the injury tables so named.

    Its comments and its other entries stay.
    """
    import tomlkit

    if without:
        document = tomlkit.parse(text)
        tables = next(document[key] for key in document if fold(key) == "injury tables")
        for name in [name for name in tables if fold(name) in without]:
            del tables[name]
        text = tomlkit.dumps(document)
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
