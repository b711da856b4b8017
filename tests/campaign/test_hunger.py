"""Making several characters hungry, and feeding them."""

import pytest

from scarbook import Add, BadInput, Campaign, Edit, Feed, GoHungry, PassDays, Sheet


@pytest.fixture
def table():
    with Campaign.create(seed=1) as campaign:
        campaign.do(Add(tuple(Sheet(name, vigor=12, morale=8) for name in ("Ada", "Bo", "Cy"))))
        yield campaign


def pools(campaign):
    return [(one.fighter.vigor, one.fighter.max_morale) for one in campaign.state().characters.values()]


def test_each_day_costs_the_hungry_until_they_are_fed(table):
    assert table.do(GoHungry(("ada", "Bo", "Ada"), amount=2)).title == "Ada and Bo go hungry"
    table.do(PassDays(2))
    assert pools(table) == [(8, 6), (8, 6), (12, 8)]
    assert table.do(Feed(("Ada", "Cy"))).title == "Ada is fed"
    table.do(GoHungry(("Bo",), amount=1))
    table.do(PassDays(1, rest=False))
    assert pools(table) == [(8, 6), (7, 5), (12, 8)]


def test_one_undo_takes_back_the_whole_partys_hunger(table):
    before = table.state().characters
    table.do(GoHungry(("Ada", "Bo", "Cy")))
    table.undo()
    assert table.state().characters == before


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (GoHungry(()), "No one is chosen"),
        (GoHungry(("Bo", "Cy")), "Cy is dead"),
        (GoHungry(("Ada",)), "that hungry already"),
        (Feed(("Bo",)), "None of them is hungry"),
    ],
)
def test_what_would_change_nothing_is_refused(table, action, why):
    table.do(Edit("Cy", status="dead"))
    last = table.do(GoHungry(("Ada",)))
    with pytest.raises(BadInput, match=why):
        table.do(action)
    assert table.next_undo().id == last.id
