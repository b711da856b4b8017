"""A threat is measured, and is never one that was measured on something else."""

import pytest
from msgspec.structs import replace

from scarbook import default_rules, house_rules
from scarbook.bestiary import specimen
from scarbook.odds import fight_odds
from scarbook.odds.questions.threat import Threat, even_match, standard_heroes, threat_of
from scarbook.questions import threats
from scarbook.questions.threats import known_threats, measure_threats

RULES = default_rules()
BOSSES = ("warlord", "crag giant", "marsh serpent", "hollow king", "iron colossus", "living storm", "frost wyrm")


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SCARBOOK_CACHE", str(tmp_path / "cache"))


def party_loses(foes):
    return fight_odds(RULES, [*standard_heroes(RULES), *foes], trials=2000, seed=1, workers=1).wins["foes"]


@pytest.mark.parametrize("worth", [0.11, 0.45, 1, 2.5, 7, 19])
def test_the_search_finds_a_known_even_match(worth):
    assert even_match(lambda heroes, foes: 1 / (1 + (worth * foes / heroes) ** 4)) == Threat(worth)


def test_past_the_sizes_that_are_tried_it_gives_only_a_bound():
    assert [str(even_match(lambda *_, score=score: score)) for score in (0, 1)] == ["over 24", "under 0.083"]


def test_a_threat_tells_how_many_the_party_can_beat():
    bandit = specimen(RULES, "bandit")
    even = 4 / threat_of(RULES, bandit).heroes
    assert party_loses([bandit] * int(even * 0.9)) < 0.5 < party_loses([bandit] * int(even * 1.1 + 1))


@pytest.mark.parametrize(("name", "least", "most"), [*((name, 0.25, 0.9) for name in BOSSES), ("dragon", 0.75, 1)])
def test_a_boss_alone_is_a_real_danger_to_four_heroes(name, least, most):
    assert least < party_loses([specimen(RULES, name)]) <= most


def test_rabble_are_no_danger_and_more_turns_are_more():
    assert party_loses([specimen(RULES, "rabble")] * 4) < 0.01
    guard = specimen(RULES, "guard")
    assert threat_of(RULES, replace(guard, turns=3)).heroes > 1.3 * threat_of(RULES, guard).heroes


def test_a_threat_is_kept_until_anything_that_it_rests_on_changes(monkeypatch):
    assert known_threats(RULES) == {}
    measured = measure_threats(RULES, ["wolf"])
    for house in ({}, {"foes": {"wolf": {"tactics": "Howls."}, "ogre": {"vigor": 5}}}, {"rhuna": {"draw": 2}}):
        assert known_threats(house_rules(house)) == measured
    for house in ({"foes": {"wolf": {"vigor": 30}}}, {"attacks": {"bite": {"modifier": 5}}}):
        rules = house_rules(house)
        assert known_threats(rules) == {}
        assert measure_threats(rules, ["wolf"])["wolf"].heroes > measured["wolf"].heroes
    monkeypatch.setattr(threats, "_code_digest", lambda: "another release")
    assert known_threats(house_rules({})) == {}


def test_a_spoiled_cache_and_a_foe_that_cannot_be_made_stop_nothing(tmp_path):
    rules = house_rules({"foes": {"ooze": {"armor": ["helm"]}, "lamb": {"vigor": 1, "morale": 1}}})
    measure_threats(rules, ["lamb"])
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(b"\xff{")
    measured = measure_threats(rules, ["ooze", "lamb"])
    assert ("no head" in measured["ooze"], measured["lamb"]) == (True, Threat(0))
    assert known_threats(rules) == measured
