"""Choosing the words for a blow or a Flare by what the campaign has heard already."""

from scarbook.campaign.entries import GM, Entry
from scarbook.campaign.play.heard import Heard
from scarbook.campaign.work import Work
from scarbook.characters import Character
from scarbook.dice import Dice
from scarbook.heroes_bane import Hurt
from scarbook.heroes_bane.describe import describe, line_that_reads
from scarbook.rhuna import Injury, words_for
from scarbook.rulesets.narration import WoundLine

TEXT_DICE = ("wound text", "rider wound text")
"""The die that a group's own wound text is rolled on, for a blow's own hurt and then for its rider's."""

_TABLE = "everyone"
_NOTHING = Heard()


def line_for(work: Work, target: Character, hurt: Hurt, die_name: str, dice: Dice) -> WoundLine | None:
    """The line for a hurt, which is then remembered as heard. A preview that is being applied keeps its own."""
    listener = _listener(work, target, hurt)
    theirs = work.heard.get(listener, _NOTHING)
    heard = work.heard.get(_TABLE, _NOTHING).in_order() + (() if listener == _TABLE else theirs.in_order())
    # The salt holds nothing that a player cannot see, such as a die or an entry's number.
    salt = f"{work.scene.title} {work.scene.day} {target.name} {hurt.location}"
    line = describe(work.rules, target.fighter, hurt, dice, die_name, heard=heard, salt=salt)
    shown = work.previewed.get((target.id, die_name))
    if shown is not None and shown != (line.spoken if line else ""):
        line = line_that_reads(work.rules, target.fighter, hurt, shown)
    if line and line.name and not hurt.words:
        work.heard = {**work.heard, listener: theirs.and_then(line.name)}
    return line


def _listener(work: Work, target: Character, hurt: Hurt) -> str:
    """Who hears of a hurt. Each has a memory apart, so that a secret line never changes one that others hear."""
    if work.rules.types[hurt.type].secret:
        return GM
    if target.hidden:
        return target.id if target.player else GM
    return _TABLE


def lines_shown(blow: Entry, target_id: str) -> dict[tuple[str, str], str]:
    """What a previewed blow said of each of a target's hurts, as `Work.previewed` holds it. Silence is `""`."""
    said: list[str] = []
    for step in blow.steps:
        if step.who == target_id and step.kind == "headline":
            said.append("")
        elif step.who == target_id and step.kind == "narration" and said:
            said[-1] = step.text
    return {(target_id, die_name): text for die_name, text in zip(TEXT_DICE, said, strict=False)}


def flare_prompts(work: Work, injury: Injury) -> tuple[str, ...]:
    """An Injury's prompts, freshest first: each Flare, of any Hero who has it, sends the one that led to the back."""
    prompts = words_for(work.rules, injury).prompts
    held = (one for character in work.characters.values() for one in character.hero.injuries)
    flares = sum(len(one.flares) for one in held if one.name == injury.name)
    first = flares % len(prompts) if prompts else 0
    return prompts[first:] + prompts[:first]
