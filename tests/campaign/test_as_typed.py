"""What is typed on a sheet is what is meant, or it is refused with the cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scarbook as sb
from scarbook import BadInput, Campaign, Edit, Sheet
from scarbook.campaign import sheet
from scarbook.campaign.views.departed import ArchiveSearch, archive_page, archived_on
from scarbook.campaign.views.sheets import overview
from scarbook.characters import Leaving


@pytest.fixture
def table():
    with Campaign.create(seed=1) as made:
        made.do(sb.Add(Sheet("Ada", vigor=12, morale=10, armor=("hauberk",), attacks=("sting",), defense=12)))
        made.do(Edit("Ada", vigor=7, health="6", fatigue=1))
        yield made


def ada(table):
    return table.character("Ada")


def refused(table, action, match):
    before = table.state()
    with pytest.raises(BadInput, match=match):
        table.do(action)
    assert table.state() == before


# Signed numbers


@pytest.mark.parametrize(
    ("typed", "vigor"), [("+2", 9), ("+ 2", 9), ("2", 2), (2, 2), (-2, 5), ("- 2", 5), ("+0", 7), ("+99", 12), (-99, 0)]
)
def test_a_sign_moves_a_pool(table, typed, vigor):
    table.do(Edit("Ada", vigor=typed))
    assert (ada(table).fighter.vigor, ada(table).fighter.down) == (vigor, vigor == 0)


@pytest.mark.parametrize("minus", ["-", "- ", "\u2212", "\u2013", "\u2014 ", "\u2011", "\uff0d"])
def test_every_dash_is_a_minus_everywhere_and_a_bonus_is_set(table, minus):
    typed = f"{minus}2"
    table.do(Edit("Ada", attack_bonus=5))
    table.do(Edit("Ada", vigor=typed, max_morale=typed, defense=typed, draw=typed, health=typed, attack_bonus=typed))
    table.do(sb.Perform("Ada", outcome="failed", clash=sb.Clash(health=typed)))
    one = ada(table)
    assert (one.fighter.vigor, one.fighter.max_morale, one.defense, one.hero.draw) == (5, 8, 10, 1)
    assert (one.hero.health, one.attack_bonus) == (2, -2)


@given(st.lists(st.integers(-15, 15), max_size=6))
def test_moves_add_up_between_empty_and_full(moves):
    with Campaign.create() as table:
        table.do(sb.Add(Sheet("Ada", vigor=12)))
        vigor, strain = 12, 0
        for move in moves:
            table.do(Edit("Ada", vigor=f"{move:+}", strain=f"{move:+}", notes=str(table.state().revision)))
            vigor, strain = max(0, min(12, vigor + move)), max(0, strain + move)
        assert (ada(table).fighter.vigor, ada(table).hero.hardship.strain) == (vigor, strain)


def test_a_move_that_is_cut_short_says_so(table):
    assert "vigor +9, which stops at 12" in str(table.do(Edit("Ada", vigor="+9")))


@pytest.mark.parametrize(
    ("action", "problem"),
    [
        (Edit("Ada", vigor="lots"), "vigor: 'lots' must be a whole number"),
        (Edit("Ada", vigor="+-2"), "must be a whole number"),
        (Edit("Ada", vigor=13), "above its maximum of 12"),
        (Edit("Ada", max_vigor="-12"), "would take 12 to 0"),
        (Edit("Ada", health="-1.5"), "starts with a sign"),
        (sb.Perform("Ada", draw="+1", outcome="failed"), "no number here for it to move"),
        (sb.Add(Sheet("Bo", vigor="+2")), "no number here for it to move"),
        (sb.EditArmor("Ada", "hauberk", durability=66), "Durability cannot be 66, above its maximum"),
        (sb.StartEncounter(members=()), "No one is chosen"),
        (sb.Configure("New", games=()), "No game is chosen"),
    ],
)
def test_what_cannot_be_meant_is_refused(table, action, problem):
    refused(table, action, problem)


def test_a_campaign_cannot_begin_with_no_game():
    with pytest.raises(BadInput, match="No game is chosen"):
        Campaign.create(games=())


def test_a_clash_value_can_be_set_below_zero_and_is_still_shown_at_zero(table):
    table.do(Edit("Ada", health="=-2"))
    assert ada(table).hero.health == -2
    table.do(Edit("Ada", health="+2"))
    view = sheet(table.state().rules, ada(table))
    assert (view.clash["health"], view.clashed) == (0, True)


def test_armor_moves_within_its_maximum(table):
    def edited(**values):
        table.do(sb.EditArmor("Ada", "hauberk", **values))
        (piece,) = ada(table).fighter.armor
        return piece.protection, piece.durability, piece.max_durability

    assert edited(durability=66, max_durability=70) == (None, 66, 70)
    assert edited(durability="-6", protection="+1") == (4, 60, 70)
    assert edited(durability="+20", max_durability="+2") == (4, 72, 72)
    assert edited(max_durability=5) == (4, 5, 5)


@pytest.mark.parametrize(
    ("typed", "now", "rested"), [("+1", 9, 11), ("-1", 7, 9), (9, 9, 10), (8, 8, 10), (12, 12, 12)]
)
def test_editing_maximum_morale_leaves_what_hunger_took_to_come_back(table, typed, now, rested):
    for action in (sb.Give("Ada", "deprived"), sb.PassDays(2), Edit("Ada", max_morale=typed, notes="Fed")):
        table.do(action)
    assert ada(table).fighter.max_morale == now
    table.do(sb.Clear("Ada", "deprived"))
    table.do(sb.PassDays(9))
    assert ada(table).fighter.max_morale == rested


def test_a_wound_keeps_its_description_under_a_new_name(table):
    table.do(sb.Hit("Ada", "blunt", at="left leg", d12=5))
    (old,) = ada(table).fighter.wounds
    table.do(sb.EditWound("Ada", "1", days_left="+2", title="The stair"))
    (new,) = ada(table).fighter.wounds
    assert old.text
    assert (new.name, new.text, new.days_left) == ("The stair", old.text, old.days_left + 2)
    refused(table, sb.EditWound("Ada", "1", days_left=-new.days_left), "would take")
    table.do(sb.EditWound("Ada", "1", description="Purple."))
    assert ada(table).fighter.wounds[0].text == "Purple."


# Saved attacks


def test_an_attack_is_replaced_only_when_asked(table):
    other = sb.Attack("fire", "Sting")
    refused(table, sb.SaveAttack("Ada", other), "already has an attack called sting")
    assert "attacks are now Sting" in str(table.do(sb.SaveAttack("Ada", other, replace=True)))
    assert ada(table).attacks == (other,)
    refused(table, sb.Add(Sheet("Bo", attacks=(sb.Attack("fire"), sb.Attack("fire", modifier=1)))), "name of its own")


def test_an_attack_is_edited_in_its_place(table):
    table.do(sb.SaveAttack("Ada", "sword"))
    entry = table.do(sb.EditAttack("Ada", "sting", modifier=-1, rider_modifier=3))
    assert "sting is now piercing −1, carrying poison +3" in str(entry)
    table.do(sb.EditAttack("Ada", "sting", rename="Needle", rider=None, at="neck"))
    assert ada(table).attacks[0] == sb.Attack("piercing", "Needle", -1, "neck")
    refused(table, sb.EditAttack("Ada", "needle", rename="Sword"), "name of its own")
    refused(table, sb.EditAttack("Ada", "needle", rider_modifier=1), "no rider")


# Foes and the archive


@pytest.mark.parametrize(
    ("values", "npc"),
    [
        *(({"side": side}, False) for side in ("Greycloaks", "Hero", "PC", None)),
        ({"foe": "wolf", "side": "allies"}, False),
        ({"foe": "wolf", "player": "Sam"}, False),
        ({"foe": "wolf", "npc": False}, False),
        ({"foe": "wolf", "side": "wilds"}, True),
        ({"side": "Foes"}, True),
        ({"side": "heroes", "npc": True}, True),
    ],
)
def test_only_the_gms_leave_with_the_encounter(table, values, npc):
    for action in (sb.Add(Sheet("Kay", **values)), sb.StartEncounter(), sb.EndEncounter()):
        table.do(action)
    assert (table.character("Kay").npc, table.character("Kay").status == "archived") == (npc, npc)


def test_being_the_gms_is_edited_and_does_not_follow_the_side(table):
    table.do(Edit("Ada", side="foes"))
    assert not ada(table).npc
    assert "Ada: is the GM's" in str(table.do(Edit("Ada", npc=True)))
    assert "Ada: is of the party" in str(table.do(Edit("Ada", player="Sam")))


def test_two_ogres_are_told_apart_and_each_comes_back_as_it_left(table):
    ids = []
    for place, fate in (("The ford", "dead"), ("The cave", "fled")):
        for action in (sb.StartEncounter(place), sb.Add(Sheet("Ogre", foe="ogre")), Edit("Ogre", status=fate)):
            table.do(action)
        ids.append(table.character("Ogre").id)
        table.do(sb.EndEncounter())
    assert [one.left for one in table.archived()] == [Leaving("dead", 1, "The ford"), Leaving("fled", 1, "The cave")]
    assert list(table.archived_names().values()) == ["Ogre (fled, The cave, day 1)", "Ogre (dead, The ford, day 1)"]
    refused(table, sb.Unarchive("ogre"), r"Which archived Ogre: .*\(fled, The cave, day 1\) or .*\(dead, The ford")
    assert table.do(sb.Unarchive(ids[0])).title == "Ogre is back from the archive, dead"
    assert table.do(sb.Unarchive("ogre")).title == "Ogre is back from the archive, as Ogre 2, fled"
    assert [(table.character(one).status, table.character(one).left) for one in ids] == [("dead", None), ("fled", None)]
    refused(table, sb.Unarchive("Ada"), "Ada is not archived")


@pytest.mark.parametrize("status", ["in the fight", "fled"])
def test_setting_the_status_of_the_archived_dead_says_that_they_live(table, status):
    for action in (Edit("Ada", status="dead"), Edit("Ada", status="archived")):
        table.do(action)
    entry = table.do(Edit("Ada", status=status))
    assert entry.title == "Ada is back from the archive, and no longer dead" and entry.overridden
    table.do(Edit("Ada", status="archived"))
    assert not table.do(Edit("Ada", status=status)).overridden


def test_the_whole_archive_can_be_paged_and_searched(table):
    for action in (sb.Add(Sheet("Rat", 230)), sb.StartEncounter("Cellar"), Edit("Rat 7", status="dead")):
        table.do(action)
    table.do(sb.EndEncounter())
    pages = [archived_on(table, ArchiveSearch(page=number)) for number in range(1, 7)]
    assert [len(page) for page in pages] == [50, 50, 50, 50, 30, 0]
    assert len({one.id for page in pages for one in page}) == 230
    assert [one.name for one in archive_page(table, ArchiveSearch("DEAD cellar")).characters] == ["Rat 7"]


# Turn orders


@pytest.fixture
def fight(table):
    table.do(sb.Add((Sheet("Bo"), Sheet("Cy"), Sheet("Rat", 2))))
    return table


def turns(table, count):
    found = []
    for _ in range(count):
        found.append((table.state().scene.round, overview(table.state()).turn))
        table.do(sb.NextTurn())
    return found


def test_a_name_given_twice_acts_twice_and_a_group_is_those_not_named(fight):
    fight.do(sb.StartEncounter(order=("Rat 2", "Ada", "Rat", "Ada")))
    fight.do(sb.Add(Sheet("Di")))
    assert turns(fight, 6) == [(1, "Rat 2"), (1, "Ada"), (1, "Rat 1"), (1, "Ada"), (1, "Di"), (2, "Rat 2")]


@pytest.mark.parametrize(
    ("taken", "order", "then"),
    [
        (1, ("Ada", "Bo", "Cy"), [(1, "Bo"), (1, "Cy"), (2, "Ada")]),
        (1, ("Ada", "Cy", "Bo"), [(1, "Cy"), (1, "Bo"), (2, "Ada")]),
        (4, ("Ada", "Bo", "Cy"), [(1, "Cy"), (2, "Ada"), (2, "Bo")]),
    ],
)
def test_a_new_order_without_the_dead_foe_who_holds_the_turn_carries_on(fight, taken, order, then):
    fight.do(sb.StartEncounter(order=("Ada", "Rat 1", "Bo", "Cy", "Rat 2")))
    turns(fight, taken)
    fight.do(Edit(overview(fight.state()).turn, status="dead"))
    fight.do(sb.SetOrder(order))
    assert turns(fight, 3) == then


def test_a_second_turn_stays_the_second_in_a_new_order(fight):
    fight.do(sb.StartEncounter(order=("Ada", "Bo", "Ada")))
    turns(fight, 2)
    fight.do(sb.SetOrder(("Ada", "Bo", "Ada", "Cy")))
    assert turns(fight, 2) == [(1, "Ada"), (1, "Cy")]


def test_someone_left_out_can_join(fight):
    fight.do(sb.StartEncounter(members=("Ada",), order=("Ada",)))
    fight.do(sb.JoinEncounter(("Rat",)))
    assert overview(fight.state()).order == ("Ada", "Rat 1", "Rat 2")
    refused(fight, sb.JoinEncounter(("Rat 1",)), "already")
