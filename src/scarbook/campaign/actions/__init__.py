"""Everything that can be asked of a campaign. Each interface builds these and hands them to `Campaign.do`."""

from collections.abc import Mapping
from typing import Any

import msgspec

from scarbook.campaign.actions.base import Action
from scarbook.campaign.actions.blows import Hit
from scarbook.campaign.actions.care import Clear, EditWound, Give, Heal, Reveal, Settle, Treat
from scarbook.campaign.actions.clock import (
    EndEncounter,
    EndRound,
    NextTurn,
    PassDays,
    SetOrder,
    StartEncounter,
)
from scarbook.campaign.actions.gear import (
    AddArmor,
    EditArmor,
    ForgetAttack,
    HandOver,
    PutOn,
    Repair,
    SaveAttack,
    TakeOff,
)
from scarbook.campaign.actions.people import Add, Edit
from scarbook.campaign.actions.performances import ChooseScar, Perform, RemoveInjury, ShareInjury, TakeInjury
from scarbook.campaign.actions.settings import AdoptRules, Configure, Note, SetRule, UpgradeRules
from scarbook.errors import BadInput
from scarbook.names import pick
from scarbook.reading import load

__all__ = [
    "ACTIONS",
    "Action",
    "Add",
    "AddArmor",
    "AdoptRules",
    "ChooseScar",
    "Clear",
    "Configure",
    "Edit",
    "EditArmor",
    "EditWound",
    "EndEncounter",
    "EndRound",
    "ForgetAttack",
    "Give",
    "HandOver",
    "Heal",
    "Hit",
    "NextTurn",
    "Note",
    "PassDays",
    "Perform",
    "PutOn",
    "RemoveInjury",
    "Repair",
    "Reveal",
    "SaveAttack",
    "SetOrder",
    "SetRule",
    "Settle",
    "ShareInjury",
    "StartEncounter",
    "TakeInjury",
    "TakeOff",
    "Treat",
    "UpgradeRules",
    "checked",
    "parse_action",
]

ACTIONS: dict[str, type[Action]] = {str(kind.__struct_config__.tag): kind for kind in Action.__subclasses__()}


def parse_action(data: Mapping[str, Any]) -> Action:
    """An action from JSON or a form, checked.

    >>> parse_action({"action": "end-round", "round": "3"})
    EndRound(round=3)
    """
    if not isinstance(data, Mapping) or "action" not in data:
        raise BadInput('An action is a table with the key "action", such as {"action": "end-round"}.')
    tag = pick(str(data["action"]), ACTIONS, "action")
    return load({**data, "action": tag}, ACTIONS[tag])


def checked(action: Action) -> Action:
    """An action that was built in Python, held to the same limits and spellings as one from outside."""
    try:
        return parse_action(msgspec.to_builtins(action))
    except (TypeError, RecursionError) as error:
        raise BadInput(f"This action holds something that is not plain data: {error}.") from None
