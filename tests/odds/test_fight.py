from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.rivals.scalar_fight import one_fight, random_enemy
from scarbook import Armor, Attack, BadInput, Rider, Sheet, house_rules
from scarbook.characters import muster
from scarbook.formats.rosters import read_roster
from scarbook.heroes_bane import Condition, Wound, anatomy
from scarbook.odds import Cancelled, Policies, fight_odds
from tests.format_1 import format_1_with
from tests.odds.played import EXAMPLES, RULES

AMBUSH = muster(RULES, read_roster(EXAMPLES / "ambush.toml"))
CHOICES = {
    "random": random_enemy,
    "first": lambda random, enemies, fighters: enemies[0],
    "weakest": lambda random, enemies, fighters: min(enemies, key=lambda at: fighters[at].vigor),
}
HARSH = format_1_with(
    {
        "fight": {"hindrance": 9, "rounds": 4, "defense": 8},
        "bands": {"light": {"penalty": 5}, "minor": {"penalty": 8}},
        "conditions": {"knockdown": {"defense": 9}, "broken": {"vigor": 3}, "slowed": {"stops_attack": True}},
    }
)
BRAWL = [
    Sheet("Frost", side="a", armor=("robe", "jack"), attacks=(Attack("cold"),), attack_bonus=4),
    Sheet("Spark", side="b", count=2, vigor=7, morale=2, armor=("full mail",), attacks=(Attack("lightning"),)),
    Sheet("Idle", side="b", vigor=3),
    Sheet("Snake", side="c", foe="giant viper", defense=15),
    Sheet("Torch", side="c", vigor=5, attacks=(Attack("fire", at="torso"),)),
]


def assert_like_real_fights(rules, characters, played, target="random"):
    answer = fight_odds(rules, characters, trials=40_000, seed=1, policies=Policies(target))
    random = Random(1)
    assert_like(answer, [one_fight(rules, characters, random, CHOICES[target]) for _ in range(played)])


def assert_like(answer, fights):
    played = len(fights)

    def check(share, happened):
        spread = (share * (1 - share) * (1 / played + 1 / answer.trials)) ** 0.5
        assert abs(sum(happened) / played - share) <= 4 * spread + 2 / played

    for side, share in (answer.wins | {None: answer.draws}).items():
        check(share, (winner == side for winner, _, _ in fights))
    for number in range(len(answer.lengths)):
        check(min(1, sum(answer.lengths[: number + 1])), (rounds <= number for _, rounds, _ in fights))
    for at, fate in enumerate(answer.characters):
        ends = [fighters[at] for _, _, fighters in fights]
        check(fate.down, (end.down for end in ends))
        check(fate.out, (end.out for end in ends))
        check(fate.death_risk, (end.has("death risk") for end in ends))
        check(fate.lasting_wound, (any(wound.lasting for wound in end.wounds) for end in ends))


def test_the_ambush_matches_real_fights():
    assert_like_real_fights(RULES, AMBUSH, 1500)


@pytest.mark.long
def test_the_ambush_matches_many_real_fights():
    assert_like_real_fights(RULES, AMBUSH, 40_000)


@pytest.mark.parametrize("target", CHOICES)
def test_three_sides_under_house_rules_match_real_fights(target):
    assert_like_real_fights(HARSH, muster(HARSH, BRAWL), 2500, target)


AIMING = format_1_with({"fight": {"aim": True}, "parts": {"neck": {"aim": 7}, "torso": {"aim": 1}}})
FRAIL_SHIELD = Armor("shield", "plate", ("torso", "neck"), protection=1, durability=2, defense=7, adds=True)


def test_the_whole_attack_with_each_sides_own_policies_matches_real_fights():
    rules = house_rules(AIMING.house | {"settings": {"riders_meet_armor": True}}, AIMING.base)
    flame = Attack("slashing", name="flame", accuracy=-3, pierces=2, rider=Rider("fire", -6))
    dart = Attack("acid", name="dart", modifier=-4, accuracy=6, at="torso")
    buckler = Armor("buckler", "hide", ("left hand",), defense=2)
    sheets = [
        Sheet("Wall", side="a", count=2, defense=8, armor=(FRAIL_SHIELD, buckler, "jack"), attacks=("sword", "club")),
        Sheet("Duelist", side="b", vigor=14, attack_bonus=2, armor=("helm",), attacks=(flame, dart)),
        Sheet("Page", side="b", vigor=5, armor=(buckler,), attacks=(dart,)),
    ]
    characters, random = muster(rules, sheets), Random(1)
    own = {"a": Policies("weakest", aim="neck")}
    answer = fight_odds(rules, characters, trials=40_000, seed=1, policies=Policies(attack="random"), side_policies=own)

    def attack_of(random, attacker):
        return replace(attacker.attacks[0], at="neck") if attacker.side == "a" else random.choice(attacker.attacks)

    choose = {"a": CHOICES["weakest"], "b": random_enemy}
    assert_like(answer, [one_fight(rules, characters, random, choose, attack_of) for _ in range(2500)])
    assert sum(line.startswith(("Among the a,", "Among the b,")) for line in answer.assumptions) == 2


def test_someone_with_several_turns_matches_real_fights():
    boss = Sheet("Boss", side="b", vigor=25, morale=20, turns=3, attacks=("club",), traits=("mighty",))
    characters = muster(RULES, [Sheet("Hero", 3, side="a", attacks=("sword",)), boss])
    assert_like_real_fights(RULES, characters, 1500)
    assert any(line.startswith("Boss takes 3 turns") for line in fight_odds(RULES, characters, trials=1).assumptions)


def felled_in(rounds, attacks, *, armor=(), **policies):
    """The chance that B, whom any wound fells, is down so soon. Unaimed, a blow needs 11."""
    sheets = [Sheet("A", side="a", attacks=attacks), Sheet("B", side="b", vigor=1, defense=11, armor=armor)]
    answer = fight_odds(AIMING, muster(AIMING, sheets), trials=40_000, seed=1, policies=Policies(**policies))
    return pytest.approx(sum(answer.lengths[: rounds + 1]), abs=0.01)


def test_aim_is_paid_for_and_the_attack_is_chosen_before_the_roll():
    sure, wild = Attack("blunt", name="sure", accuracy=8), Attack("blunt", name="wild", accuracy=-30)
    assert felled_in(1, (Attack("blunt"),)) == 10 / 20
    assert felled_in(1, (Attack("blunt", at="neck"),)) == 3 / 20
    assert felled_in(1, (Attack("blunt"),), aim="neck") == 3 / 20
    assert felled_in(1, (sure, wild), attack="random") == (18 / 20 + 1 / 20) / 2


def test_the_best_aim_weighs_its_cost():
    all_but_the_neck = tuple(at for at in anatomy(AIMING, "humanoid").parts if at != "neck")
    blade = (Attack("slashing"),)
    proof, thin = (Armor("suit", "hide", all_but_the_neck, protection=protection) for protection in (20, 1))
    assert felled_in(1, blade, armor=(proof,), aim="best") == 3 / 20
    # A free aim wounds on 11 faces of the d12, and on all of them after a natural 20.
    assert felled_in(1, blade, armor=(thin,), aim="best") == 9 / 20 * 11 / 12 + 1 / 20


def test_a_shield_counts_until_it_is_destroyed():
    # Any acid destroys it, and none gets through.
    shield = replace(FRAIL_SHIELD, protection=30)
    assert felled_in(2, (Attack("acid", at="torso"),), armor=(shield,)) == 2 / 20 * 9 / 20


def test_a_side_that_is_not_there_is_refused():
    with pytest.raises(BadInput, match="no side 'raider'"):
        fight_odds(RULES, AMBUSH, side_policies={"raider": Policies()})


def test_the_wounded_fight_as_they_stand():
    one, two, three = muster(RULES, [Sheet(name, side=name[0], attacks=("sword",)) for name in ("a", "b1", "b2")])
    wounds = (
        Wound(1, "blunt", "left arm", 9, "serious", 3, "weapon", 4),
        Wound(2, "blunt", "tail", 9, "serious", 3, "mobility", 5),
    )
    held = Condition("bleeding", wound=1), Condition("disarmed", rounds=1), Condition("shock", wound=2)
    one = replace(one, fighter=replace(one.fighter, vigor=9, wounds=wounds, conditions=held, wounds_taken=2))
    three = replace(three, fighter=replace(three.fighter, conditions=(Condition("broken"), Condition("chilled", 12))))
    assert_like_real_fights(RULES, [one, two, three], 4000)


def duel(**first):
    sheets = [Sheet("A", side="a", **first), Sheet("B", side="b", vigor=1, defense=99, armor=("helm",))]
    return muster(RULES, sheets)


def test_a_natural_20_always_lands():
    answer = fight_odds(RULES, duel(attacks=("club",)), seed=1)
    assert answer.draws == pytest.approx(0.95**50, abs=0.004)
    assert answer.lengths[1] == pytest.approx(0.05, abs=0.003)
    assert (answer.wins["b"], len(answer.lengths)) == (0, 51)


def test_policies():
    def won(attacks, **policies):
        return fight_odds(RULES, duel(attacks=attacks), trials=30_000, seed=1, policies=Policies(**policies)).wins["a"]

    weak = Attack("slashing", modifier=-12)
    assert won((weak,), natural_20="none") == won((weak,), aim="Head") == 0
    assert won((weak,), aim="best") == pytest.approx(1 - (1 - 1 / 240) ** 50, abs=0.01)
    assert won((Attack("attrition"), "club")) == 0
    # On the helm even a 12 and the bonus do nothing. Moved off it, any roll of 10 or more wounds.
    helmed = (Attack("slashing", modifier=-9, at="head"),)
    assert won(helmed) == 0
    assert won(helmed, natural_20="best") == pytest.approx(1 - (1 - 1 / 80) ** 50, abs=0.01)
    assert won((Attack("attrition"), "club"), attack="random") == pytest.approx(1 - 0.975**50, abs=0.01)


def test_a_seed_gives_one_result_on_any_number_of_cores():
    one, three = (fight_odds(RULES, AMBUSH, trials=100_001, seed=9, workers=workers) for workers in (1, 3))
    assert one == three
    assert sum(one.wins.values()) + one.draws == pytest.approx(1)


def test_a_fight_that_is_over_before_it_starts():
    one, two = duel(attacks=("club",))
    two = replace(two, fighter=replace(two.fighter, conditions=(Condition("collapsed"),)))
    answer = fight_odds(RULES, [one, two], trials=5)
    assert (answer.wins, answer.mean_rounds, answer.characters[1].down) == ({"a": 1, "b": 0}, 0, 1)
    assert "a win" in answer.report().notes[0]


def test_refusals():
    one, two = duel(attacks=("club",))
    for characters, asked, message in (
        ([one, replace(two, status="fled")], {}, "two sides or more"),
        (duel(), {}, "saved attack"),
        ([one, two], {"policies": Policies(aim="arm")}, "Which arm"),
        ([one, two], {"policies": Policies("nearest")}, "must be"),
        ([one, two], {"trials": 10**10}, "number of trials"),
        ([one, two] * 1001, {}, "at most 2,000"),
    ):
        with pytest.raises(BadInput, match=message):
            fight_odds(RULES, characters, **asked)


def test_raising_from_progress_stops_the_work():
    def progress(done):
        if done:
            raise Cancelled("No longer wanted.")

    with pytest.raises(Cancelled, match="No longer"):
        fight_odds(RULES, duel(attacks=("club",)), trials=10**9, progress=progress)
