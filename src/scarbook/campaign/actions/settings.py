"""The campaign itself: its rules, its title and games, and the GM's notes. A change applies forward only."""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from scarbook.campaign.actions.base import Action
from scarbook.campaign.state import Game
from scarbook.campaign.work import Work
from scarbook.characters import Character
from scarbook.errors import BadInput
from scarbook.heroes_bane.fighter import check_known
from scarbook.names import counted
from scarbook.reading import Label, Text
from scarbook.rulesets import Ruleset, differences, house_rules, with_changes, with_value
from scarbook.steps import Step


class AdoptRules(Action, frozen=True):
    """Use the contents of a house file in place of the campaign's house rules, or `on_top` of them."""

    house: dict[str, Any]
    on_top: bool = False

    def run(self, work: Work) -> str:
        rules = with_changes(work.rules, self.house) if self.on_top else house_rules(self.house, work.rules.base)
        return f"House rules adopted: {_adopt(work, rules)}"


class SetRule(Action, frozen=True):
    """Change one value of the rules, such as `materials.mail.protection`."""

    path: Annotated[str, Meta(min_length=1, max_length=300)]
    value: Any

    def run(self, work: Work) -> str:
        return f"A rule is set: {_adopt(work, with_value(work.rules, self.path, self.value))}"


class UpgradeRules(Action, frozen=True):
    """Take this release's defaults, keeping the house rules on top of them."""

    def run(self, work: Work) -> str:
        return f"Rules upgraded: {_adopt(work, house_rules(work.rules.house))}"


def check_fit(rules: Ruleset, characters: Iterable[Character]) -> None:
    """Refuse rules that lack something that one of these characters has."""
    for character in characters:
        check_known(rules, character.fighter, character.name)


def _adopt(work: Work, rules: Ruleset) -> str:
    check_fit(rules, (*work.characters.values(), *work.archive(None)))
    changed = differences(work.rules, rules)
    work.rules = rules
    return counted(len(changed), "change")


class Configure(Action, frozen=True):
    """Set the campaign's title, or which games it plays."""

    title: Label | None = None
    games: tuple[Game, ...] = ()

    def run(self, work: Work) -> str:
        self.require_any("title", "games")
        games = tuple(sorted(set(self.games))) or work.scene.games
        work.scene = replace(work.scene, title=self.title or work.scene.title, games=games)
        return f"{work.scene.title} plays {' and '.join(game.title() for game in games)}"


class Note(Action, frozen=True):
    """Write in the log, for the GM alone unless it is `public`."""

    text: Text
    public: bool = False

    def run(self, work: Work) -> str:
        if not self.text:
            raise BadInput("A note needs some text.")
        work.steps.append(Step(self.text, kind="narration", audience="everyone" if self.public else "gm"))
        return "A note for the table" if self.public else "A note for the GM"
