"""A sample campaign of both games, caught in the middle of a fight."""

from scarbook.campaign import Campaign
from scarbook.campaign.actions import (
    Action,
    Add,
    ChooseScar,
    Edit,
    EndRound,
    Hit,
    NextTurn,
    PassDays,
    Perform,
    SaveEncounter,
    StartEncounter,
)
from scarbook.characters import Sheet

TITLE = "The Salt Road"

_HEROES = (
    Sheet(
        "Maren", player="Ada", vigor=16, morale=8, armor=("helm", "hauberk", "greaves"), attacks=("sword",),
        attack_bonus=6, defense=15, bag="4x1C, 2C, 2x1I, blank", draw=3,
    ),
    Sheet(
        "Tobin", player="Ben", vigor=12, armor=("leathers",), attacks=("longbow",), attack_bonus=6, defense=15,
        bag="2x1C, 3x1I, 2I, 1C1I", draw=3, injury="Survivor's Burden",
    ),
    Sheet(
        "Ysolde", player="Cam", vigor=11, morale=9, armor=("robe",), attacks=("burning oil",), attack_bonus=5,
        defense=14, bag="3x1C, 3x1I, 2I, blank", draw=3, injury="Tremoring Hands",
    ),
    Sheet(
        "Hadrik", player="Dee", vigor=18, armor=("coif", "cuirass", "boots"), attacks=("mace",), attack_bonus=5,
        defense=14, bag="3x1C, 2x2C, 2x1I, blank", draw=3,
    ),
)  # fmt: skip
_FOES = (
    Sheet("The Toll-Keeper", foe="guard", vigor=18, notes="Offers terms once the wolf is down."),
    Sheet("Bandit", count=4, foe="bandit"),
    Sheet("Wolf", foe="wolf"),
    Sheet(
        "Wyvern", foe="wyvern", vigor=10, attack_bonus=2, hidden=True, notes="Half grown, and asleep under the bridge."
    ),
)


def stage(campaign: Campaign, *, with_preview: bool = True) -> None:
    """Play the story so far. A newcomer does without the preview, so that the next blow is all their own."""
    action: Action
    for action in (
        Add(_HEROES),
        Hit("Maren", attack="boulder", at="left foot", d12=10),
        PassDays(42, first="treat"),
    ):
        campaign.do(action)
    order = ("Tobin", "Wolf", "Maren", "The Toll-Keeper", "Hadrik", "Bandit 1", "Bandit 2", "Ysolde")
    for action in (
        ChooseScar("Maren", campaign.character("Maren").offers[0].injuries[0]),
        Edit("Tobin", fatigue=1),
        Perform("Maren", drew="1C, 1I, injury", need="4C", impact="1 strain: the ledge gives way"),
        SaveEncounter(
            "The barrow under the salt pans",
            foes=("skeleton x2", "walking corpse"),
            reinforcements=("bone hound",),
            notes="The hound wakes if anyone lifts the lid.",
        ),
        Add(_FOES),
        StartEncounter("Ambush at the toll bridge", order=(*order, "Bandit 3", "Bandit 4", "Wyvern")),
        Hit("Bandit 4", by="Tobin", at="left arm", d12=5),
        Hit("Tobin", by="Wolf", at="right leg", d12=7),
        Hit("The Toll-Keeper", by="Maren", at="right hand", d12=8),
        Hit("Hadrik", by="The Toll-Keeper", at="left arm", d12=5),
        Hit("Bandit 1", by="Hadrik", at="head", d12=8),
        Hit("Maren", by="Bandit 2", at="torso", d12=11, dice={"heavy impact": 2}),
        EndRound(),
        Hit("The Toll-Keeper", by="Tobin", at="torso", d12=7),
        NextTurn(),
        Hit("Ysolde", by="Wolf", at="left hand", d12=3),
        NextTurn(),
        Hit("Wolf", by="Maren", at="back", d12=7),
        NextTurn(),
        NextTurn(),
    ):
        campaign.do(action)
    campaign.draw(Perform("Ysolde", drew="1C, 1I, injury", need="2I"))
    if with_preview:
        campaign.preview(Hit("The Toll-Keeper", by="Hadrik", attack="mace", at="left leg", d12=8))
    for hero in _HEROES:
        campaign.keys.key_for(campaign.character(hero.name).id)
