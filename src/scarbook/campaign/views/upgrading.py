"""What taking this release's rules would change in a campaign, for showing before it is done."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from scarbook.bestiary import with_foes
from scarbook.characters import Character, attack_words, make_attack
from scarbook.rulesets import Attack, Ruleset, as_data, house_rules
from scarbook.rulesets.book import RuleChange, changes_between


class Upgrade(Struct, frozen=True):
    """`rearmed` holds those whose saved attacks follow their presets, as they would then be."""

    rules: Ruleset
    rearmed: tuple[Character, ...]
    changes: tuple[RuleChange, ...]


def upgrade_of(old: Ruleset, characters: Iterable[Character]) -> Upgrade:
    """This release's defaults under the group's house rules. It is refused if those do not fit them.

    The new numbers are balanced for the new weapons, so a saved attack that is still just its preset follows it.
    """
    new = house_rules(old.house)
    # A foe that the group made must not take on the traits and gear of one that is now shipped under its name.
    own = {name: foe for name, foe in old.foes.items() if name not in old.base["foes"] and name in new.base["foes"]}
    new = with_foes(new, own) if own else new
    changes, rearmed = list(changes_between(as_data(old), as_data(new))), []
    for one in characters:
        attacks = tuple(_following_its_preset(attack, old, new) for attack in one.attacks)
        if attacks != one.attacks:
            rearmed.append(replace(one, attacks=attacks))
            changes += [_change(one, was, now) for was, now in zip(one.attacks, attacks, strict=True) if was != now]
    return Upgrade(new, tuple(rearmed), tuple(changes))


def _following_its_preset(attack: Attack, old: Ruleset, new: Ruleset) -> Attack:
    name = str(attack.name)
    unedited = name in old.attacks and name in new.attacks and attack == make_attack(old, name)
    return make_attack(new, name) if unedited else attack


def _change(owner: Character, was: Attack, now: Attack) -> RuleChange:
    place = ["Saved attacks", owner.name, str(now.name)]
    return RuleChange((f"{owner.name}'s {now.name}",), place, attack_words(was), attack_words(now))
