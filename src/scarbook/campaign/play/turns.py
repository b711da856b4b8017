"""Who acts at each place in a turn order. A mount and its riders take one turn together."""

from collections.abc import Mapping, Sequence

from scarbook.characters import Character


def acting_places(characters: Mapping[str, Character], order: Sequence[str]) -> list[int]:
    """The places in `order` at which someone acts.

    A mount's turn is that of its first rider who can act. With no such rider it has its own.
    """
    able = [(at, one) for at, member in enumerate(order) if (one := characters.get(member)) and one.takes_turns]
    leaders = {one.mount: one.id for _, one in reversed(able) if mount_of(characters, one)}
    return [at for at, one in able if leaders.get(one.mount or one.id, one.id) == one.id]


def mount_of(characters: Mapping[str, Character], rider: Character) -> Character | None:
    """What someone rides. A mount that has fled, died or left carries no one."""
    mount = characters.get(rider.mount or "")
    return mount if mount and mount.status == "in the fight" else None


def riders_of(characters: Mapping[str, Character], mount: Character) -> list[Character]:
    return [one for one in characters.values() if one.mount == mount.id and one.status == "in the fight"]


def sharing_turn(characters: Mapping[str, Character], holder: Character) -> list[Character]:
    """Whoever holds a turn, and then those who act in it with them."""
    mount = mount_of(characters, holder) or holder
    others = (*riders_of(characters, mount), mount)
    return [holder, *(one for one in others if one.id != holder.id and one.takes_turns)]


def turn_in_sight(characters: Mapping[str, Character], order: Sequence[str], turn: int) -> tuple[int, list[Character]]:
    """The place in `order` that players are shown as the turn, and those whom they see acting in it.

    A hidden character's turn looks like a longer turn for whoever went before, or else for whoever is next.
    """
    acting = acting_places(characters, order)
    for at in (turn, *(at for at in reversed(acting) if at < turn), *(at for at in acting if at > turn)):
        holder = characters.get(order[at])
        if holder and (seen := [one for one in sharing_turn(characters, holder) if not one.hidden]):
            return at, seen
    return turn, []
