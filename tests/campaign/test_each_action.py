"""What each action does to the one thing that it names, and that it leaves the rest alone."""

import pytest

from scarbook import (
    Add,
    AddArmor,
    AdoptRules,
    BadInput,
    Campaign,
    ChooseScar,
    Clear,
    Configure,
    Edit,
    EditArmor,
    EditWound,
    EndEncounter,
    EndRound,
    Forbidden,
    ForgetAttack,
    Give,
    HandOver,
    Heal,
    Hit,
    NextTurn,
    Note,
    PassDays,
    Perform,
    RemoveInjury,
    Repair,
    Reveal,
    SaveAttack,
    SetRule,
    Settle,
    ShareInjury,
    Sheet,
    Stale,
    StartEncounter,
    TakeInjury,
    TakeOff,
    Treat,
    player_view,
)
from scarbook.rhuna import Hardship
from scarbook.steps import Change, Lasting


@pytest.fixture
def table():
    with Campaign.create(seed=1) as campaign:
        campaign.do(Add((Sheet("Ada", vigor=40, morale=20, player="A"), Sheet("Bo", vigor=40, player="B"))))
        yield campaign


@pytest.fixture
def cut(table):
    """Ada bleeds from the left arm and from the right leg."""
    for place in ("left arm", "right leg"):
        table.do(Hit("Ada", "slashing", at=place, d12=8))
    return table


def ada(campaign):
    return campaign.character("Ada")


def sources(campaign, condition):
    return [held.wound for held in ada(campaign).fighter.conditions if held.name == condition]


def changes(entry):
    return {(step.change.what, step.change.of): step for step in entry.steps if step.change}


# Time


@pytest.mark.parametrize(("status", "lost"), [("in the fight", 2), ("fled", 2), ("dead", 0)])
def test_the_fled_bleed_on_and_the_dead_do_not(cut, status, lost):
    cut.do(Edit("Ada", status=status))
    before = ada(cut).fighter.vigor
    cut.do(EndRound())
    assert before - ada(cut).fighter.vigor == lost


@pytest.mark.parametrize(("status", "passed"), [("fled", 3), ("dead", 0)])
def test_days_pass_for_the_fled_and_not_for_the_dead(cut, status, passed):
    cut.do(Edit("Ada", status=status))
    before = ada(cut).fighter.wounds[0].days_left
    cut.do(PassDays(3, first="treat"))
    assert before - ada(cut).fighter.wounds[0].days_left == passed


@pytest.mark.parametrize(
    ("asked", "rested"), [({}, [1, 1]), ({"restless": ("Bo",)}, [1, 0]), ({"rest": False}, [0, 0])]
)
def test_only_those_who_rest_recover(table, asked, rested):
    for name in ("Ada", "Bo"):
        table.do(Edit(name, vigor=10))
    table.do(PassDays(2, **asked))
    a_day = table.state().rules.settings.rest_vigor
    assert [one.fighter.vigor for one in table.state().characters.values()] == [10 + 2 * a_day * n for n in rested]


def test_rounds_are_counted_from_one_at_each_encounter_and_each_new_day(table):
    rounds = []
    for action in (PassDays(), StartEncounter(), PassDays(), EndEncounter()):
        table.do(EndRound())
        table.do(action)
        rounds.append(table.state().scene.round)
    assert rounds == [1, 1, 2, 1]


@pytest.mark.parametrize("seen", [{"turn": 1, "round": 1}, {"turn": 0, "round": 2}])
def test_a_turn_is_passed_only_if_both_it_and_its_round_were_seen(table, seen):
    table.do(StartEncounter(order=("Ada", "Bo")))
    with pytest.raises(Stale):
        table.do(NextTurn(**seen))


# Wounds and conditions


def test_a_blow_keeps_its_words_on_the_wound_and_its_entry_behind_it(table):
    entry = table.do(Hit("Ada", "blunt", at="torso", d12=5))
    (wound,) = ada(table).fighter.wounds
    assert [step.text for step in entry.steps if step.kind == "narration"] == [f"{wound.name}. {wound.text}"]
    assert wound.cause.entry == entry.id == table.state().revision


def test_one_d12_serves_every_target_and_a_modifier_outranks_the_attacks_own(table):
    entry = table.do(Hit(("Ada", "Bo"), attack="mace", at="torso", d12=3, modifier=4))
    assert [hurts[0].raw for hurts in entry.hurts.values()] == [7, 7]


@pytest.mark.parametrize("action", [Clear, Treat])
def test_one_wounds_condition_ends_and_the_others_stay(cut, action):
    cut.do(Give("Ada", "burning"))
    cut.do(action("Ada", "bleeding", wound="#2"))
    assert (sources(cut, "bleeding"), sources(cut, "burning")) == ([1], [None])
    cut.do(action("Ada", "burning"))
    assert (sources(cut, "bleeding"), sources(cut, "burning")) == ([1], [])


def test_healing_takes_the_wound_that_was_named_or_all(cut):
    with pytest.raises(BadInput):
        cut.do(Heal("Ada"))
    assert cut.do(Heal("Ada", "right leg")).overridden
    assert [wound.location for wound in ada(cut).fighter.wounds] == ["left arm"]
    cut.undo()
    cut.do(Heal("Ada", everything=True))
    assert (ada(cut).fighter.wounds, ada(cut).healed) == ((), ())


def test_a_wound_is_edited_and_its_neighbor_is_not(cut):
    first, second = ada(cut).fighter.wounds
    cut.do(EditWound("Ada", "2", days_left=0))
    cut.do(EditWound("Ada", "2", penalty=3, title="The gate"))
    same, edited = ada(cut).fighter.wounds
    assert (same, edited.days_left, edited.penalty, edited.name) == (first, None, 3, "The gate")
    assert edited.severity == second.severity


def test_a_condition_is_given_to_a_wound_or_for_some_rounds(cut):
    cut.do(Give("Ada", "fracture", wound="right leg"))
    assert sources(cut, "fracture") == [2]
    with pytest.raises(BadInput):
        cut.do(Give("Ada", "fracture", wound="right leg"))
    given = changes(cut.do(Give("Ada", "staggered", rounds=7)))
    assert given["condition", "staggered"].change.after == Lasting("rounds", 7)


@pytest.mark.parametrize(("dies", "status"), [(True, "dead"), (False, "in the fight")])
def test_settling_a_death_risk_ends_only_that(cut, dies, status):
    cut.do(Give("Ada", "death risk"))
    cut.do(Settle("Ada", dies))
    assert (ada(cut).status, sources(cut, "death risk"), sources(cut, "bleeding")) == (status, [], [1, 2])


def test_a_secret_wound_comes_to_light(table):
    hidden = changes(table.do(Hit("Ada", "poison", at="torso", d12=2)))
    shown = changes(table.do(Reveal("Ada")))
    wound = "wound", "Light Trauma, torso (poison)"
    assert (hidden[wound].audience, shown[wound].audience) == ("gm", "owner")
    assert shown[wound].text == "Ada: comes to light, Light Trauma, torso (poison)"


# Gear


def worn(campaign, name="Ada"):
    return [(piece.name, piece.durability, piece.worn) for piece in campaign.character(name).fighter.armor]


def test_one_piece_is_edited_repaired_or_handed_over_and_the_rest_stay(table):
    table.do(AddArmor("Ada", ("helm", "hauberk")))
    table.do(AddArmor("Ada", ("jack",), under=True))
    jack = worn(table)[2]
    for piece in ("helm", "hauberk"):
        table.do(EditArmor("Ada", piece, durability=1))
    repair = changes(table.do(Repair("Ada", "hauberk", amount=2)))
    assert repair["durability", "hauberk"].change == Change("durability", 1, 3, "hauberk", "Ada")
    assert worn(table) == [("helm", 1, True), ("hauberk", 3, True), jack]
    table.do(TakeOff("Ada", "helm"))
    table.do(HandOver("Ada", "helm", "Bo"))
    assert (worn(table), worn(table, "Bo")) == ([("hauberk", 3, True), jack], [("helm", 1, True)])


def test_an_attack_is_saved_and_forgotten(table):
    for attack in ("sword", "bow"):
        table.do(SaveAttack("Ada", attack))
    gone = changes(table.do(ForgetAttack("Ada", "SWORD")))
    assert [attack.name for attack in ada(table).attacks] == ["bow"]
    assert gone["attacks", ""].change == Change("attacks", ("sword", "bow"), ("bow",), name="Ada")


# Sheets


def test_each_value_of_a_sheet_can_be_set(table):
    table.do(Edit("Ada", body="serpent", max_vigor=50, morale=3, strain=2, bag="4x1C", draw=2))
    table.do(Edit("Ada", max_morale=30))
    fighter, hero = ada(table).fighter, ada(table).hero
    assert (fighter.body, fighter.vigor, fighter.max_vigor) == ("serpent", 50, 50)
    assert (fighter.morale, fighter.max_morale) == (3, 30)
    assert (hero.hardship, hero.bag, hero.draw) == (Hardship(strain=2), "4x1C", 2)
    table.do(Edit("Ada", bag=None))
    assert ada(table).hero.bag is None


def test_a_name_is_changed_but_never_to_someone_elses(table):
    with pytest.raises(BadInput, match="already"):
        table.do(Edit("Ada", rename="bo"))
    with pytest.raises(BadInput, match="already"):
        table.do(Add(Sheet("ada")))
    table.do(Edit("Ada", rename="Kay: the Bold"))
    table.do(Add(Sheet("Ada")))
    assert [one.name for one in table.state().characters.values()] == ["Kay: the Bold", "Bo", "Ada"]


def test_the_title_and_the_house_rules_change_without_losing_the_rest(table):
    table.do(Configure("The ford"))
    table.do(SetRule("materials.mail.protection", 9))
    table.do(AdoptRules({"materials": {"plate": {"protection": 8}}}, on_top=True))
    state = table.state()
    assert (state.scene.title, len(state.scene.games)) == ("The ford", 2)
    assert [state.rules.materials[name].protection for name in ("mail", "plate")] == [9, 8]


# Injuries


def injuries(campaign):
    return [(injury.name, injury.token) for injury in ada(campaign).hero.injuries]


def test_an_injury_is_taken_as_story_in_place_of_another_or_removed(table):
    table.do(TakeInjury("Ada", "Salt Cough", "control"))
    table.do(TakeInjury("Ada", "Iron Brace", story=True))
    table.do(TakeInjury("Ada", "Rage Flash", replacing="Salt Cough"))
    assert injuries(table) == [("Salt Cough", False), ("Iron Brace", False), ("Rage Flash", True)]
    removed = changes(table.do(RemoveInjury("Ada", "iron brace")))
    assert injuries(table) == [("Salt Cough", False), ("Rage Flash", True)]
    assert removed["injury", "Iron Brace"].text == "Ada: no longer has Iron Brace"


@pytest.mark.parametrize("way_out", [{"replacing": "Damaged Knee"}, {"story": True}])
def test_a_player_cannot_replace_their_own_injury_or_take_one_as_story(table, way_out):
    me = ada(table).id
    table.do(TakeInjury(me, "Damaged Knee"), by=me)
    with pytest.raises(Forbidden):
        table.do(TakeInjury(me, "Iron Brace", **way_out), by=me)
    assert injuries(table) == [("Damaged Knee", True)]


def test_a_player_enters_their_bag_and_draw_together(table):
    me = ada(table).id
    table.do(Edit(me, bag="3x2C", draw=2), by=me)
    assert (ada(table).hero.bag, ada(table).hero.draw) == ("3x2C", 2)


def test_a_shared_injury_and_its_flare_are_known_to_the_table_until_it_is_private_again(table):
    def known_to_bo():
        view = player_view(table, table.character("Bo").id)
        return view.others[0].injuries, [line.text for line in view.log[-1].lines]

    table.do(TakeInjury("Ada", "Damaged Knee"))
    for private, seen in ((False, ["Damaged Knee"]), (True, [])):
        table.do(ShareInjury("Ada", "Damaged Knee", private))
        table.do(Perform("Ada", token=True, outcome="failed"))
        flares = [f"Ada's {name} Flares" for name in seen]
        assert known_to_bo() == (tuple(seen), ["Ada fails in a Performance", *flares])


def test_of_two_offers_the_one_that_was_answered_goes(table):
    for place in ("left leg", "face"):
        table.do(Hit("Ada", "blunt", at=place, d12=10))
    table.do(Heal("Ada", everything=True))
    first, second = ada(table).offers
    with pytest.raises(BadInput):
        table.do(ChooseScar("Ada"))
    table.do(ChooseScar("Ada", second.injuries[0], offer=2))
    assert (ada(table).offers, injuries(table)) == ((first,), [(second.injuries[0], True)])
    table.do(ChooseScar("Ada"))
    assert ada(table).offers == ()


# What the players are told


def test_everyone_learns_who_collapses_but_not_their_numbers(table):
    table.do(Edit("Ada", vigor=0, attack_bonus=5))
    (told,) = player_view(table, table.character("Bo").id).log
    assert [line.text for line in told.lines] == ["Ada: collapsed"]


def test_a_players_log_skips_what_was_undone_and_keeps_its_days(table):
    for text in ("one", "two", "three"):
        table.do(PassDays())
        table.do(Note(text, public=True))
    table.undo()
    log = player_view(table, ada(table).id, entries=3).log
    assert [(told.day, told.lines[0].text) for told in log] == [(2, "1 day passes"), (3, "two"), (3, "1 day passes")]


def test_a_player_sees_the_call_and_then_their_hand(table):
    me = ada(table).id
    table.draw(Perform("Ada", called=True, need="2C", draw=2))
    waiting = player_view(table, me).waiting
    assert (waiting.drawn, waiting.draw, waiting.hand, waiting.need) == (False, 2, (), "2C")
    hand = table.draw(Perform(me), by=me).entry.hand
    waiting = player_view(table, me).waiting
    assert (waiting.drawn, waiting.hand, len(hand)) == (True, hand, 2)
