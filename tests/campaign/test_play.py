import pytest

from scarbook import (
    Add,
    AddArmor,
    AdoptRules,
    Armor,
    BadInput,
    ChooseScar,
    Clear,
    Configure,
    Edit,
    EditArmor,
    EndEncounter,
    EndRound,
    Give,
    HandOver,
    Heal,
    Hit,
    NextTurn,
    Override,
    PassDays,
    Perform,
    PutOn,
    Repair,
    SetRule,
    Settle,
    Sheet,
    Stale,
    StartEncounter,
    TakeInjury,
    TakeOff,
    Treat,
    Unanswered,
    UpgradeRules,
    draw_purpose,
)
from scarbook.campaign.views.history import history


def vigor(campaign, name="Archer"):
    return campaign.character(name).fighter.vigor


def cut(campaign, name="Archer", at="left leg", d12=7):
    return campaign.do(Hit(name, "slashing", at, d12))


def test_ending_a_round_twice_around_an_undo_pays_bleeding_once(campaign):
    cut(campaign)
    campaign.do(EndRound())
    campaign.undo()
    assert (vigor(campaign), campaign.character("Archer").fighter.has("bleeding")) == (15, True)
    campaign.do(EndRound())
    assert (vigor(campaign), campaign.state().scene.round) == (14, 2)


def test_redo_restores_the_same_facts_under_changed_code(campaign, monkeypatch):
    campaign.do(Hit("Archer", "fire"))
    after = campaign.state().characters
    campaign.undo()
    monkeypatch.delattr("scarbook.campaign.actions.blows.strike")
    campaign.redo()
    assert campaign.state().characters == after


def test_a_new_action_ends_the_chance_to_redo(campaign):
    cut(campaign)
    campaign.undo()
    campaign.do(EndRound())
    with pytest.raises(BadInput, match="nothing to redo"):
        campaign.redo()


def test_two_devices_do_one_thing_once(campaign):
    first = campaign.do(Hit("Archer", "blunt"), request="tap")
    assert campaign.do(Hit("Archer", "blunt"), request="tap") == first
    ended = campaign.do(EndRound(1))
    with pytest.raises(Stale):
        campaign.do(EndRound(1))
    campaign.undo(ended.id)
    with pytest.raises(Stale):
        campaign.undo(ended.id)
    assert campaign.next_undo() == first


def test_a_revision_guards_only_what_the_action_changes(campaign):
    seen = campaign.state().revision
    cut(campaign)
    campaign.do(Edit("Knight", vigor=3), seen=seen)
    with pytest.raises(Stale):
        campaign.do(Edit("Archer", vigor=3), seen=seen)


def test_the_log_says_who_rolled_each_die_and_marks_overrides(campaign):
    entry = campaign.do(Hit("Archer", "acid", d12=4, override=Override(vigor=0)))
    assert {roll.name: roll.by for roll in entry.rolls}.items() >= {("location", "machine"), ("d12", "table")}
    assert [one.overridden for one in (entry, cut(campaign), campaign.do(Edit("Archer", vigor=1)))] == [
        True,
        False,
        True,
    ]


def test_real_dice_are_asked_for_one_at_a_time(campaign):
    answers, asked = {"location": 9, "side": 2, "d12": 5, "bleeding": 6}, {}
    for name, face in answers.items():
        with pytest.raises(Unanswered) as question:
            campaign.do(Hit("Archer", "slashing", dice=asked), ask=True)
        assert question.value.name == name
        asked[name] = face
    campaign.do(Hit("Archer", "slashing", dice=asked), ask=True)
    assert campaign.character("Archer").fighter.wounds[0].location == "right leg"


def test_a_preview_changes_nothing_and_never_rerolls(campaign):
    before = campaign.state()
    first = campaign.preview(Hit("Archer", "acid")).entry.rolls
    campaign.preview(Hit("Archer", "acid", "head", d12=1))
    last = campaign.preview(Hit(("Knight", "Bandit 1"), "acid", modifier=2)).entry
    assert last.rolls[: len(first)] == first
    assert campaign.state() == before
    assert campaign.apply().steps == last.steps
    assert campaign.draft() is None


def test_a_draft_whose_target_changed_is_previewed_again(campaign):
    rolls = campaign.preview(Hit("Archer", "acid")).entry.rolls
    cut(campaign, "Knight")
    cut(campaign)
    with pytest.raises(Stale, match="previewed again"):
        campaign.apply()
    assert vigor(campaign) == 15
    assert campaign.apply().rolls == rolls


def test_the_natural_20_that_is_picked_is_the_one_that_was_shown(campaign):
    campaign.preview(Hit("Sellsword", "lightning", "neck", 9))
    moves = [Hit("Sellsword", "lightning", "neck", 9, natural_20=choice) for choice in ("severity", "torso", "back")]
    shown = campaign.alternatives(moves)
    assert [campaign.preview(move).entry.steps for move in moves] == [entry.steps for entry in shown]


def test_a_saved_attack_brings_its_modifier_and_rider(campaign):
    entry = campaign.do(Hit("Archer", by="wyvern", at="head", d12=1, dice={"rider d12": 4}))
    (hurts,) = entry.hurts.values()
    assert [(hurt.type, hurt.severity) for hurt in hurts] == [("piercing", 3), ("poison", 4)]
    cause = campaign.character("Archer").fighter.wounds[0].cause
    assert (cause.entry, cause.by) == (entry.id, "Wyvern's sting")


def test_an_exact_name_wins_and_an_unclear_one_changes_nothing(campaign):
    campaign.do(Add((Sheet("Daniel"), Sheet("Dan"))))
    assert campaign.character("dan").name == "Dan"
    before = campaign.state()
    for name, message in (("Da", "could be Daniel or Dan"), ("Danile", "did you mean Daniel")):
        with pytest.raises(BadInput, match=message):
            campaign.do(Hit(("Archer", name), "blunt"))
    campaign.do(Edit("Dan", status="archived"))
    with pytest.raises(BadInput, match="Dan is archived"):
        campaign.do(Hit("Dan", "blunt"))
    campaign.undo()
    assert campaign.state().characters == before.characters


def test_an_encounter_archives_its_foes_and_their_labels_are_never_reused(campaign):
    campaign.do(StartEncounter("The ford"))
    campaign.do(EndEncounter(keep=("Wyvern",)))
    assert [one.name for one in campaign.state().characters.values()][4:] == ["Wyvern"]
    assert campaign.do(Add(Sheet("Bandit ×2"))).title == "Added Bandit 7 and Bandit 8"
    campaign.do(HandOver("Bandit 1", "jack", "Alchemist"))
    campaign.do(Edit("Bandit 1", status="in the fight"))
    assert campaign.character("Bandit 1").fighter.armor == ()
    assert len(campaign.archived()) == 5


def test_turns_skip_the_down_and_the_last_ends_the_round(campaign):
    campaign.do(StartEncounter(order=("Knight", "Archer", "Wyvern")))
    campaign.do(Edit("Archer", vigor=0))
    assert [campaign.do(NextTurn()).title for _ in range(2)] == ["Wyvern's turn", "Round 1 ends. Knight's turn"]


def test_ending_a_round_by_hand_gives_the_turn_to_the_first_who_can_act(campaign):
    campaign.do(StartEncounter(order=("Archer", "Knight")))
    campaign.do(Edit("Archer", vigor=0))
    campaign.do(EndRound())
    assert campaign.state().scene.encounter.turn == 1


def test_armor_comes_off_goes_on_and_changes_hands_with_its_wear(campaign):
    campaign.do(Hit("Sellsword", "acid", "torso", 1))
    campaign.do(TakeOff("Sellsword", "hauberk"))
    assert campaign.rehearse(Hit("Sellsword", "blunt", "torso", 5)).hurts.popitem()[1][0].severity == 5
    campaign.do(PutOn("Sellsword", "1"))
    campaign.do(HandOver("Sellsword", "hauberk", "Archer"))
    campaign.do(Repair("Archer", "hauberk", 1))
    assert [(piece.name, piece.durability) for piece in campaign.character("Archer").fighter.armor] == [
        ("hauberk", 5),
        ("jack", 4),
    ]


def test_twin_pieces_are_told_apart_by_side(campaign):
    campaign.do(AddArmor("Knight", tuple(Armor("bracer", "leather", (f"{side} arm",)) for side in ("left", "right"))))
    with pytest.raises(BadInput, match=r"Which piece: 1 \(bracer on the left arm\)"):
        campaign.do(EditArmor("Knight", "bracer", durability=1))
    campaign.do(EditArmor("Knight", "right bracer", durability=1))
    assert [piece.durability for piece in campaign.character("Knight").fighter.armor[:2]] == [4, 1]


def test_treatment_stops_one_wounds_bleeding(campaign):
    cut(campaign)
    cut(campaign, at="right leg")
    with pytest.raises(BadInput, match="Treat which"):
        campaign.do(Treat("Archer"))
    campaign.do(Treat("Archer", wound="left leg"))
    campaign.do(EndRound())
    assert vigor(campaign) == 11


def test_days_stop_and_ask_about_bleeding(campaign):
    cut(campaign)
    with pytest.raises(BadInput, match=r"Archer \(bleeding\)"):
        campaign.do(PassDays(3))
    campaign.do(PassDays(1, first="treat", restless=("Archer",)))
    assert (vigor(campaign), campaign.state().scene.day) == (15, 2)


def test_after_a_years_rest_a_catastrophic_wound_and_an_injury_remain(campaign):
    campaign.do(TakeInjury("Archer", "Rage Flash"))
    cut(campaign, d12=12)
    campaign.do(PassDays(365, first="treat"))
    archer = campaign.character("Archer")
    assert ([wound.band for wound in archer.fighter.wounds], archer.hero.injuries[0].token) == (["catastrophic"], True)


def test_only_the_gm_marks_anyone_dead(campaign):
    cut(campaign, at="neck", d12=12)
    campaign.do(PassDays(30, first="play out"))
    assert campaign.character("Archer").status == "in the fight"
    campaign.do(Settle("Archer", dies=True))
    assert campaign.character("Archer").status == "dead"


def test_a_waiting_draw_is_the_one_that_is_judged(campaign):
    hand = campaign.draw(Perform("Archer")).entry.hand
    assert campaign.draw(Perform("Archer")).entry.hand == hand
    with pytest.raises(BadInput, match="succeeded or failed"):
        campaign.do(Perform("Archer"))
    assert campaign.do(Perform("archer", outcome="failed")).hand == hand
    assert campaign.draft(draw_purpose(campaign.character("Archer").id)) is None
    campaign.undo()
    assert campaign.do(Perform("Archer", outcome="succeeded")).hand == hand


def test_a_crushed_leg_heals_into_a_scar_that_remembers_the_blow(campaign):
    blow = campaign.do(Hit("Archer", "crushing", "left leg", 10))
    campaign.do(PassDays(41))
    assert campaign.character("Archer").offers == ()
    campaign.do(PassDays(1))
    assert campaign.character("Archer").offers[0].injuries == ("Damaged Knee", "Iron Brace", "Half-Healed Fracture")
    campaign.do(ChooseScar("Archer", "iron brace"))
    campaign.do(Perform("Archer", token=True, outcome="failed"))
    wound, scar = history(campaign, "Archer")
    assert (wound.state, scar.name, scar.entry, scar.flares) == ("healed", "Iron Brace", blow.id, (43,))


@pytest.mark.parametrize(
    ("choice", "tokens"), [({"story": True}, [True, False]), ({"replacing": "Rage Flash"}, [False, True])]
)
def test_a_scar_at_the_limit_replaces_the_old_injury_or_is_story(campaign, choice, tokens):
    campaign.do(TakeInjury("Archer", "Rage Flash"))
    campaign.do(Hit("Archer", "psychic", d12=12))
    campaign.do(Clear("Archer", "madness"))
    with pytest.raises(BadInput, match="at the limit"):
        campaign.do(ChooseScar("Archer", "Identity Drift"))
    campaign.do(ChooseScar("Archer", "Identity Drift", **choice))
    assert [injury.token for injury in campaign.character("Archer").hero.injuries] == tokens


def test_every_lasting_wound_has_three_fits(campaign):
    from scarbook import Hero
    from scarbook.heroes_bane import Wound
    from scarbook.scars import fitting_injuries

    rules = campaign.state().rules
    for damage in rules.types:
        for part in (None, *rules.parts):
            assert len(set(fitting_injuries(rules, Hero(), Wound(1, damage, part, 10, "critical", 1)))) == 3


def test_a_campaign_of_one_game_offers_no_scars(campaign):
    campaign.do(Configure(games=("heroes bane",)))
    cut(campaign, d12=10)
    campaign.do(Heal("Archer"))
    assert campaign.character("Archer").offers == ()
    with pytest.raises(BadInput, match="does not play Rhuna"):
        campaign.do(Perform("Archer", outcome="failed"))


def test_a_rule_change_applies_forward_only(campaign):
    first = cut(campaign)
    campaign.do(SetRule("bands.serious.vigor", 5))
    cut(campaign)
    assert (vigor(campaign), campaign.entry(first.id)) == (10, first)


def test_rules_cannot_drop_what_a_character_has(campaign):
    campaign.do(AdoptRules({"conditions": {"cursed": {"lasts": "cleared"}}}))
    campaign.do(Give("Archer", "cursed"))
    with pytest.raises(BadInput, match="the condition cursed, which Archer has"):
        campaign.do(AdoptRules({}))


def test_a_newer_releases_defaults_wait_for_an_upgrade(campaign, monkeypatch):
    from copy import deepcopy

    from scarbook.rulesets import house

    newer = deepcopy(house.shipped())
    newer["settings"]["rest_vigor"] = 3
    monkeypatch.setattr(house, "shipped", lambda: newer)
    campaign.do(SetRule("settings.vigor", 20))
    assert campaign.state().rules.settings.rest_vigor == 2
    assert [step.text for step in campaign.do(UpgradeRules()).steps] == ["settings.rest_vigor: 2 → 3"]
    assert (campaign.state().rules.settings.rest_vigor, campaign.state().rules.settings.vigor) == (3, 20)
