"""The shipped traits, against figures worked by hand."""

import msgspec
import pytest
from msgspec.structs import replace

from scarbook import Add, BadInput, Campaign, EndRound, Hit, Override, Rider, Sheet, end_round, house_rules, player_view
from scarbook.heroes_bane import nature_of, play_out
from tests.rules.table import RULES, blow, fighter, hit, names, piece


def creature(*traits, **sheet):
    return fighter(traits=traits, **sheet)


def working(*blow_values, **options):
    return [step.text for step in blow(*blow_values, **options).steps]


def test_a_skeleton_does_not_bleed_or_fear():
    skeleton = creature("skeletal")
    after = hit(skeleton, "slashing", "torso", 9)
    assert (after.vigor, after.morale, names(after)) == (37, 20, set())
    assert [line for line in working(skeleton, "slashing", "torso", 9) if line.startswith("Skeletal")] == [
        "Skeletal: severity − 1",
        "Skeletal: no vitals, so the place makes no difference",
        "Skeletal: immune to bleeding",
        "Skeletal: fearless, so no Morale is lost",
    ]
    assert hit(skeleton, "slashing", "left leg", 9).penalties == {"mobility": 1}


def test_fire_does_nothing_to_a_fire_elemental_or_its_armor_unless_the_gm_sets_the_severity():
    elemental = fighter(piece("cloth"), traits=("fire elemental",))
    assert hit(elemental, "fire", "torso", 12, rider=Rider("cold")) == elemental
    assert hit(elemental, "fire", "torso", 1, override=Override(severity=5)).vigor == 38


def test_one_arrow_does_not_fell_a_swarm():
    after = hit(creature("swarm", vigor=6), "piercing", "neck", 12)
    assert (after.vigor, after.down, names(after)) == (5, False, set())


def test_the_mighty_fall_only_at_vigor_0():
    assert hit(creature(vigor=500), "slashing", "left foot", 12).down
    assert not hit(creature("mighty", vigor=500), "slashing", "left foot", 12).down
    assert hit(creature("mighty", vigor=6), "slashing", "left foot", 12).down


def test_severities_add_before_armor_and_the_lowest_cap_holds_for_the_whole_blow():
    assert (
        blow(fighter(piece("mail"), traits=("huge", "large", "skeletal")), "blunt", "torso", 12).hurts[0].severity == 6
    )
    rules = house_rules({"traits": {"tough": {"cap": {"all": 4}}, "tougher": {"cap": {"all": 3}}}})
    target = creature("tough", "tougher", rules=rules)
    outcome = blow(target, "slashing", "torso", 4, rules=rules, rider=Rider("acid"), dice={"rider d12": 9})
    assert [hurt.vigor for hurt in outcome.hurts] == [2, 1]


def test_regeneration_comes_after_the_tolls_and_is_stopped_for_one_round():
    troll = hit(creature("regenerating", vigor=12), "slashing", "left arm", 7)
    vigor = [troll.vigor]
    for burned in (False, True, False, False, False, False):
        troll = end_round(RULES, hit(troll, "fire", "left arm", 1) if burned else troll)[0]
        vigor.append(troll.vigor)
    assert vigor == [9, 10, 8, 9, 10, 11, 12]
    assert end_round(RULES, replace(troll, vigor=1))[0].vigor == 0
    assert names(play_out(RULES, troll)[0]) == set()


def test_a_trait_must_be_in_the_rules_and_the_fearless_lack_fear():
    with pytest.raises(BadInput, match="did you mean undead"):
        creature("undaed")
    assert nature_of(house_rules({"traits": {"calm": {"fearless": True}}}), ("calm",)).lacks == {"fear"}


def test_removing_a_damage_type_takes_it_out_of_the_shipped_traits():
    rules = house_rules({"types": {"sonic": False, "psychic": False}})
    assert "sonic" not in rules.traits["earth elemental"].severity
    assert "psychic" not in rules.traits["ooze"].immune


def test_a_player_is_told_nothing_of_a_foes_traits(tmp_path):
    with Campaign.create(tmp_path / "c.scarbook", seed=1) as campaign:
        campaign.do(Add((Sheet("Ada", player="Ann"), Sheet("It", side="foes", vigor=300, traits=tuple(RULES.traits)))))
        for damage in RULES.types:
            campaign.do(Hit("It", damage, d12=12, modifier=4))
            campaign.do(EndRound())
        told = " ".join(step.text for entry in campaign.log(limit=100) for step in entry.steps).lower()
        view = player_view(campaign, campaign.character("Ada").id, 100)
    # Ada's own sheet says whether she is fearless.
    seen = msgspec.json.encode(replace(view, me=None)).decode().lower()
    assert "injury" in seen
    for word in ("immune", "fearless", "no vitals", "regenerating", "skeletal", "huge"):
        assert word in told
        assert word not in seen
