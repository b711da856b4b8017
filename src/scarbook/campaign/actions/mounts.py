"""Linking a rider and a mount."""

from typing import Annotated

from msgspec.structs import replace

from scarbook.campaign.actions.base import Action
from scarbook.campaign.play.turns import acting_places, mount_of, riders_of
from scarbook.campaign.work import Work
from scarbook.errors import BadInput
from scarbook.fields import Command, about
from scarbook.reading import Label

WhoRides = Annotated[Label, about("Rider", "The rider's name.", offers="characters")]


class Mount(Action, frozen=True):
    """Put a rider on a mount, so that both act on the rider's turn. Each is still hit on their own."""

    name: WhoRides
    mount: Annotated[Label, about("Mount", "The character that they ride.", offers="characters")]

    commands = (Command("mount", "name mount", examples=("Mira Horse",)),)

    def run(self, work: Work) -> str:
        rider, mount = self.who(work), self.who(work, "mount")
        if rider.id == mount.id:
            raise BadInput("No one can ride themselves.", field="mount")
        if rider.mount == mount.id:
            raise BadInput(f"{rider.name} rides {mount.name} already.", field="mount")
        if mount.status != "in the fight":
            raise BadInput(f"{mount.name} is out of the fight, and can carry no one.", field="mount")
        if under := mount_of(work.characters, mount):
            raise BadInput(f"{mount.name} rides {under.name}, and so cannot be ridden.", field="mount")
        if riders := riders_of(work.characters, rider):
            raise BadInput(f"{rider.name} carries {riders[0].name}, and so cannot ride.", field="name")
        work.put(replace(rider, mount=mount.id))
        work.put(replace(mount, mount=None))
        _pass_on_a_lost_turn(work)
        return f"{rider.name} mounts {mount.name}"


class Dismount(Action, frozen=True):
    """Take a rider off their mount, so that each has their own turn again."""

    name: WhoRides

    commands = (Command("dismount", "name", examples=("Mira",)),)

    def run(self, work: Work) -> str:
        rider = self.who(work)
        if rider.mount is None:
            raise BadInput(f"{rider.name} is not riding.", field="name")
        work.put(replace(rider, mount=None))
        return f"{rider.name} dismounts"


def _pass_on_a_lost_turn(work: Work) -> None:
    """A mount that holds the turn as it is mounted would otherwise act twice."""
    if encounter := work.scene.encounter:
        left = (at for at in acting_places(work.characters, encounter.order) if at >= encounter.turn)
        work.scene = replace(work.scene, encounter=replace(encounter, turn=next(left, encounter.turn)))
