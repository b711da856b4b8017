"""Made-up injury tables, traits and house effects, for tests that compare two ways of playing them.

A table is made as plain data that the naive model can read, and only then written out in the cells' notation.
"""

from hypothesis import strategies as st

TYPES = ["blunt", "slashing", "fire", "cold", "poison", "psychic"]
PLACES = ["torso", "head", "leg", "hand", "vital", "limb"]
GIVEN = ["bleeding", "staggered", "burning", "chilled", "poisoned", "fracture", "collapsed", "death risk"]
COLUMNS = ["vigor", "morale", "conditions", "penalty", "heals"]

amounts = st.integers(0, 4) | st.sampled_from(["1d2", "1d3"])


@st.composite
def _gain(draw, name):
    return {
        "name": name,
        "amount": draw(amounts) if name in ("chilled", "poisoned") else None,
        "rounds": draw(st.none() | amounts) if name in ("staggered", "burning") else None,
        "on": draw(st.sampled_from([None, None, 3, 5])),
    }


@st.composite
def _row(draw, columns):
    cells = {
        "vigor": amounts,
        "morale": st.integers(0, 2),
        "penalty": st.integers(0, 3) | st.just("1d2"),
        "heals": st.sampled_from([None, (1, "day"), (2, "week"), ("1d3", "day")]),
        "conditions": st.lists(st.sampled_from(GIVEN), max_size=2, unique=True).flatmap(
            lambda names: st.tuples(*map(_gain, names))
        ),
    }
    return {column: draw(cells[column]) for column in columns}


@st.composite
def _table(draw, types):
    at = draw(st.lists(st.sampled_from(PLACES), max_size=1))
    columns = draw(st.just(COLUMNS) | st.lists(st.sampled_from(COLUMNS), min_size=1, unique=True))
    spans = draw(st.lists(st.sampled_from([(1, 3), (4, 6), (7, 11), (12, 12)]), min_size=2, unique=True))
    named = draw(st.lists(st.sampled_from(types), max_size=1))
    return {
        "types": named,
        "at": [] if named == ["psychic"] else at,
        "rows": {one: draw(_row(columns)) for one in spans},
    }


def tables(types=TYPES, most=4):
    return st.lists(_table(types), max_size=most)


def _cell(column, value):
    if column == "heals":
        return f"{value[0]} {value[1]}s" if value else "never"
    if column != "conditions":
        return str(value)
    return "; ".join(
        gain["name"]
        + (f" {gain['amount']}" if gain["amount"] is not None else "")
        + (f" {gain['rounds']} rounds" if gain["rounds"] is not None else "")
        + (f" on {gain['on']}+" if gain["on"] else "")
        for gain in value
    )


def written(made):
    """The tables as a house file holds them."""
    found = {}
    for number, table in enumerate(made):
        lines = [" | ".join(["Severity", *next(iter(table["rows"].values()))])]
        for (low, high), row in table["rows"].items():
            lines.append(" | ".join([f"{low}-{high}", *(_cell(*cell) for cell in row.items())]))
        found[f"table {number}"] = {"types": table["types"], "at": table["at"], "rows": "\n".join(lines)}
    return found


def traits(types=TYPES):
    """Up to two traits, by name."""
    by_type = st.sampled_from([*types, "all"])
    trait = st.fixed_dictionaries(
        {},
        optional={
            "immune": st.lists(st.sampled_from([*GIVEN, *types[1:]]), max_size=2, unique=True),
            "severity": st.dictionaries(by_type, st.integers(-3, 3), max_size=2),
            "cap": st.dictionaries(by_type, st.integers(0, 4), max_size=2),
            "no_vitals": st.booleans(),
            "fearless": st.booleans(),
            "regenerates": st.integers(1, 3),
            "stopped_by": st.lists(st.sampled_from(types), max_size=2, unique=True),
        },
    )
    return st.dictionaries(st.sampled_from(["odd", "odder"]), trait)


_effects = st.fixed_dictionaries(
    {},
    optional={
        "band": st.sampled_from(["absorbed", "minor", "serious"]),
        "final": st.sampled_from(["0-5", "4+"]),
        "raw": st.integers(5, 11),
        "at": st.lists(st.sampled_from(PLACES), min_size=1, max_size=2),
        "not_at": st.lists(st.sampled_from(PLACES), min_size=1, max_size=1),
        "chance": st.integers(2, 6),
        "vigor": st.integers(1, 3),
        "morale": st.integers(1, 2),
        "gives": st.lists(st.sampled_from([*GIVEN, "deprived", 'rot, "black" and 2 at once']), min_size=1, max_size=2),
        "amount": st.integers(1, 3),
    },
).flatmap(lambda one: st.sampled_from([one, one, one, one | {"wear": 1}, one | {"armor": ["metal"]}]))


@st.composite
def house_effects(draw, damage):
    """House rules that bear on one damage type, with every kind of test and result that an effect can have."""
    house = {
        "settings": {"shock_adds": draw(st.booleans())},
        "conditions": {'rot, "black" and 2 at once': {"lasts": "draining", "vigor": 1}},
        "types": {damage: {"shock": draw(st.integers(0, 3))}},
    }
    if draw(st.booleans()):
        house["types"][damage]["band_vigor"] = draw(st.sampled_from(["morale", "none", "chilled", "staggered"]))
    owners = [("types", damage), ("types", damage), ("bands", "minor"), ("parts", "torso"), ("parts", "leg")]
    for number, (section, owner) in enumerate(draw(st.lists(st.sampled_from(owners), max_size=4))):
        effect = draw(_effects)
        if "raw" in effect and draw(st.booleans()):
            del effect["raw"]
        if not effect.keys() & {"vigor", "morale", "gives"}:
            effect["vigor"] = 1
        house.setdefault(section, {}).setdefault(owner, {}).setdefault("effects", {})[f"made up {number}"] = effect
    return house
