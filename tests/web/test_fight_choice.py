"""The blow that is being chosen, walked through every transition without a page."""

import msgspec
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from scarbook.campaign import Campaign
from scarbook.campaign.actions import Add, NextTurn, StartEncounter
from scarbook.campaign.actions.blows import Share, whose_die
from scarbook.characters import Sheet
from scarbook.heroes_bane import Override, anatomy
from scarbook.rulesets import Rider
from scarbook.web.pages.fight import choice as choosing
from scarbook.web.pages.fight.choice import Choice, ChosenAttack

SHEETS = (
    Sheet("Mara", attacks=("sword",)),
    Sheet("Tom", attacks=("mace", "dagger")),
    Sheet("Bandit", foe="bandit"),
    Sheet("Viper", foe="giant viper"),
)
someone = st.integers(0, len(SHEETS) - 1)


def encounter():
    campaign = Campaign.create(seed=1)
    campaign.do(Add(SHEETS))
    campaign.do(StartEncounter(order=tuple(one.name for one in SHEETS)))
    return campaign, list(campaign.state().characters)


class Choosing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.campaign, self.ids = encounter()
        self.choice = choosing.caught_up(self.state, Choice())
        self.rolls = False
        self.adjusted = None
        """The attack that a modifier and a rider were last typed for."""

    def teardown(self):
        self.campaign.close()

    @property
    def state(self):
        return self.campaign.state()

    def become(self, choice):
        self.choice = choosing.caught_up(self.state, choice)

    def target(self, number):
        return list(self.choice.targets)[number % len(self.choice.targets)]

    def change_one(self, target, change, *values):
        before = self.choice
        self.become(change(before, target, *values))
        for other in before.targets.keys() - {target}:
            assert self.choice.targets[other].dice == before.targets[other].dice
            assert self.choice.at != before.at or self.choice.targets[other] == before.targets[other]

    @rule(who=someone)
    def pick(self, who):
        self.become(choosing.pick_target(self.state, self.choice, self.ids[who]))
        assert list(self.choice.targets) == [self.ids[who]]

    @rule(who=someone)
    def toggle(self, who):
        before = self.choice
        self.become(choosing.toggle_target(self.state, before, self.ids[who]))
        for target, share in self.choice.targets.items():
            assert share.dice == before.targets.get(target, Share()).dice

    @rule(attack=st.sampled_from([{"type": "slashing"}, {"type": "psychic"}, {"name": "sting"}, {"by": 0}]))
    def choose_attack(self, attack):
        chosen = ChosenAttack(self.ids[0], "sword") if "by" in attack else ChosenAttack(**attack)
        self.become(choosing.choose_attack(self.state, self.choice, chosen))
        assert self.choice.attack.plain == chosen

    @precondition(lambda self: self.choice.attack.named)
    @rule(modifier=st.integers(1, 3))
    def adjust(self, modifier):
        self.become(choosing.adjust_attack(self.choice, ChosenAttack(modifier=modifier, rider=Rider("fire"))))
        self.adjusted = self.choice.attack.plain

    @precondition(lambda self: self.choice.targets)
    @rule(at=st.sampled_from(["head", "left hand", "random", "reckless"]))
    def aim(self, at):
        self.become(choosing.aim(self.choice, at))

    @precondition(lambda self: self.choice.targets)
    @rule(who=someone, die=st.sampled_from(["d12", "location", "side"]), face=st.none() | st.integers(1, 2))
    def type_die(self, who, die, face):
        self.change_one(self.target(who), choosing.type_die, die, face)
        assert self.choice.targets[self.target(who)].dice.get(die) == face
        assert die != "location" or face is None or self.choice.at in ("random", "reckless")

    @precondition(lambda self: self.choice.targets)
    @rule(who=someone, face=st.sampled_from([None, 1, 12, 20]))
    def type_d20(self, who, face):
        self.change_one(self.target(who), choosing.type_die, "d20", face)

    @rule(rolls=st.booleans())
    def roll_d20(self, rolls):
        self.become(choosing.roll_d20(self.choice, rolls))
        self.rolls = rolls

    @precondition(lambda self: self.choice.whole)
    @rule(who=someone, lands=st.sampled_from([True, False, None]))
    def say_whether_it_lands(self, who, lands):
        self.change_one(self.target(who), choosing.say_whether_it_lands, lands)
        assert lands is None or bool(self.previewed().hurts[self.target(who)]) == lands

    @invariant()
    def rolling_the_d20_outlasts_blows_and_turns(self):
        assert self.choice.rolls_d20 == self.rolls

    @precondition(lambda self: self.choice.whole)
    @rule(who=someone)
    def move_a_natural_20(self, who):
        target = self.target(who)
        self.change_one(target, choosing.call_natural_20, True)
        hurts = self.previewed().hurts[target]
        assert hurts or self.choice.targets[target].lands is False
        if location := hurts and hurts[0].location:
            body = anatomy(self.state.rules, self.state.characters[target].fighter.body)
            self.change_one(target, choosing.choose_natural_20, next(iter(body.adjacent[location])))

    @precondition(lambda self: self.choice.whole)
    @rule(who=someone)
    def untick_and_override(self, who):
        self.change_one(self.target(who), choosing.set_override, Override(vigor=1))
        self.change_one(self.target(who), choosing.toggle_effect, "bleeding")

    @precondition(lambda self: self.choice.whole)
    @rule(end=st.sampled_from([choosing.applied, choosing.discarded]))
    def finish(self, end):
        number = self.choice.number
        self.campaign.discard()
        self.become(end(self.choice))
        assert self.choice.number == number + 1
        assert all(share == Share() for share in self.choice.targets.values())

    @rule()
    def next_turn(self):
        before = self.choice
        self.campaign.do(NextTurn())
        self.become(before)
        if before.whole:
            assert self.choice == before
        else:
            assert self.choice.attack in (ChosenAttack(), *self.attacks_on_turn())

    def attacks_on_turn(self):
        attacker = self.state.characters[choosing.turn_now(self.state).of]
        return [ChosenAttack(attacker.id, attack.name) for attack in attacker.attacks]

    def previewed(self):
        return self.campaign.preview(self.choice.hit()).entry

    @invariant()
    def a_modifier_stays_with_its_attack(self):
        assert self.choice.attack.plain in (self.choice.attack, self.adjusted)

    @invariant()
    def it_is_settled_and_survives_the_trip_to_the_page(self):
        assert choosing.caught_up(self.state, self.choice) == self.choice
        assert msgspec.json.decode(msgspec.json.encode(self.choice), type=Choice).hit() == self.choice.hit()

    @invariant()
    def a_whole_choice_can_be_rolled_with_just_its_own_real_dice(self):
        for roll in self.previewed().rolls if self.choice.whole else ():
            die, place = whose_die(roll.name)
            typed = self.choice.targets[self.target(place)].dice.get(die)
            assert typed == (roll.face if roll.by == "table" else None)


TestChoosing = Choosing.TestCase
TestChoosing.settings = settings(max_examples=40, stateful_step_count=30, derandomize=True, deadline=None)


def test_a_modifier_with_no_named_attacker_is_for_repeats_and_not_for_the_next_target():
    campaign, (mara, tom, *_) = encounter()
    with campaign:
        state = campaign.state()
    choice = choosing.choose_attack(state, choosing.pick_target(state, Choice(), tom), ChosenAttack(type="blunt"))
    choice = choosing.applied(choosing.aim(choosing.adjust_attack(choice, ChosenAttack(modifier=3)), "head"))
    assert choosing.aim(choice, choice.again).hit().modifier == 3
    assert choosing.pick_target(state, choice, mara).attack == ChosenAttack(type="blunt")


def test_a_blow_left_unapplied_does_not_follow_the_next_turn_to_its_target():
    campaign, (mara, tom, bandit, viper) = encounter()
    with campaign:
        state = campaign.state()
        choice = choosing.pick_target(state, choosing.caught_up(state, Choice()), viper)
        choice = choosing.type_die(
            choosing.aim(choosing.adjust_attack(choice, ChosenAttack(modifier=3)), "head"), viper, "d12", 9
        )
        assert choosing.pick_target(state, choice, tom).hit().by == mara
        campaign.do(NextTurn())
        campaign.do(NextTurn())
        state = campaign.state()
    assert choosing.pick_target(state, choice, viper).hit() == choice.hit()
    picked = choosing.pick_target(state, choice, mara)
    assert (picked.attack, picked.at, picked.targets) == (ChosenAttack(bandit, "club"), None, {mara: Share()})
