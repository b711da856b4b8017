"""Everything that can be asked of a campaign. Each interface builds these and hands them to `Campaign.do`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from scarbook.campaign.actions.base import Action as Action
from scarbook.campaign.actions.bestiary import *  # noqa: F403
from scarbook.campaign.actions.blows import *  # noqa: F403
from scarbook.campaign.actions.care import *  # noqa: F403
from scarbook.campaign.actions.clock import *  # noqa: F403
from scarbook.campaign.actions.gear import *  # noqa: F403
from scarbook.campaign.actions.hunger import *  # noqa: F403
from scarbook.campaign.actions.mounts import *  # noqa: F403
from scarbook.campaign.actions.people import *  # noqa: F403
from scarbook.campaign.actions.performances import *  # noqa: F403
from scarbook.campaign.actions.preparing import *  # noqa: F403
from scarbook.campaign.actions.settings import *  # noqa: F403
from scarbook.errors import BadInput
from scarbook.names import pick
from scarbook.reading import load

ACTIONS: dict[str, type[Action]] = {str(kind.__struct_config__.tag): kind for kind in Action.__subclasses__()}
"""Every action in the modules above, by its name in JSON."""

# Worked out, so that a new action is listed nowhere. A type checker cannot do that, and follows the star imports.
if not TYPE_CHECKING:
    __all__ = sorted(["ACTIONS", "Action", "checked", "parse_action", *(kind.__name__ for kind in ACTIONS.values())])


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
