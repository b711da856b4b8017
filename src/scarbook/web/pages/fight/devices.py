"""Each of the GM's devices has its own blow: a `Choice` that the table remembers, and a draft that holds its dice."""

import re
from secrets import token_hex
from typing import Annotated
from weakref import WeakKeyDictionary

from fastapi import Depends, Request, Response
from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import BLOW, Campaign, Draft, Entry
from scarbook.campaign.actions import Hit, parse_action
from scarbook.campaign.actions.blows import Share
from scarbook.campaign.entries import DEVICE
from scarbook.campaign.rehearsal import plain
from scarbook.errors import BadInput, Stale
from scarbook.heroes_bane import anatomy
from scarbook.rulesets.places import ROLLED
from scarbook.web.pages.fight.choice import Choice, ChosenAttack, applied, caught_up, chosen_blow, discarded, turn_now
from scarbook.web.server.keys import AsGM

COOKIE = "scarbook-device"
MAX_REMEMBERED = 200
_YEAR = 365 * 24 * 3600

# Choices stay in memory, so that a tap costs no write. Once one is rolled, its draft can bring it back.
_remembered: WeakKeyDictionary[Campaign, dict[str, Choice]] = WeakKeyDictionary()


class Look(Struct, frozen=True):
    """What a device shows. `result` is there just when the choice is whole."""

    choice: Choice
    purpose: str
    """Whose dice these are: the device's own, unless it is showing the offer."""
    result: Entry | None = None
    offer: Draft | None = None
    """A blow that was previewed elsewhere, which this device can take over."""


class Device:
    """One browser, known by a cookie that grants nothing."""

    def __init__(self, request: Request, campaign: Campaign) -> None:
        sent = request.cookies.get(COOKIE, "")
        self._id = sent if re.fullmatch(r"[0-9a-f]{16}", sent) else token_hex(8)
        self._choices = _remembered.setdefault(campaign, {})
        self.campaign = campaign
        self.purpose = DEVICE + self._id

    def mark(self, response: Response) -> Response:
        response.set_cookie(COOKIE, self._id, max_age=_YEAR, httponly=True, samesite="lax")
        return response

    # Looking

    def choice(self) -> Choice:
        """This device's choice, as it stands now."""
        with self.campaign.reading():
            draft = self.campaign.draft(self.purpose)
            choice = self._choices.get(self._id) or (draft and self._choice_in(draft)) or Choice()
            # The draft goes in the very transaction that applies it, so no lost answer can leave the two at odds.
            if choice.whole and draft is None:
                choice = applied(choice)
            return caught_up(self.campaign.state(), choice)

    def look(self) -> Look:
        """A device on which no one is picked shows the offer as if it were its own."""
        with self.campaign.reading():
            choice, offer = self.choice(), self.campaign.draft(BLOW)
            offered = offer and self._choice_in(offer)
            draft = self.campaign.draft(self.purpose)
        if offered and not choice.targets:
            choice, draft = replace(offered, number=choice.number), offer
        look = Look(choice, draft.purpose if draft else self.purpose, offer=offer if offered else None)
        if not (draft and choice.whole):
            return look
        try:
            return replace(look, result=self._result_now(draft, choice))
        except (BadInput, Stale):
            # The rules have changed under it, so it goes back to before the roll.
            return Look(replace(choice, at=None, targets=dict.fromkeys(choice.targets, Share())), self.purpose)

    def _result_now(self, draft: Draft, choice: Choice) -> Entry:
        """What the same dice would do now, if a round has ended or the like since they were rolled."""
        hit = choice.hit()
        if tuple(draft.entry.hurts) != hit.targets:
            return self.campaign.preview(hit, draft.purpose).entry
        if draft.entry.id > self.campaign.state().revision and draft.entry.action == plain(hit):
            return draft.entry
        return self.campaign.alternatives([hit], draft.purpose)[0]

    def _choice_in(self, draft: Draft) -> Choice | None:
        """A previewed blow as a choice, unless it can no longer be made."""
        state, targets = self.campaign.state(), list(draft.entry.hurts)
        if not targets or any(target not in state.characters for target in targets):
            return None
        try:
            hit = parse_action(draft.entry.action)
            assert isinstance(hit, Hit)
            attack = ChosenAttack(
                hit.by and self.campaign.character(hit.by).id, hit.attack, hit.type, hit.modifier, hit.rider
            )
            shares = dict(zip(targets, map(_answered, hit.shares()), strict=True))
            choice = Choice(shares, attack, hit.at, turn_now(state))
            if (blow := chosen_blow(state, choice)) is None:
                return None
            at = blow.at or "random"
            if at not in ROLLED and state.rules.types[blow.type].located:
                at = anatomy(state.rules, state.characters[targets[0]].fighter.body).location(at)
        except BadInput:
            return None
        return replace(choice, at=at)

    # Choosing. Call these inside `campaign.writing()`.

    def check(self, shown: Choice) -> None:
        """Refuse a page that still shows a blow which is over."""
        renumbered = self._id in self._choices and shown.number != self.choice().number
        if renumbered or (shown.whole and self.campaign.draft(self.purpose) is None):
            raise Stale("That blow has already been applied or discarded, so nothing more was done.")

    def take_offer(self, fingerprint: str) -> Choice:
        """Make the offer that was seen this device's own, dice and all."""
        offer = self.campaign.draft(BLOW)
        offered = self._choice_in(offer) if offer and offer.entry.fingerprint == fingerprint else None
        if offered is None:
            raise Stale("That preview is no longer waiting, so nothing was done.")
        choice = replace(offered, number=self.choice().number)
        self.campaign.take_over(BLOW, self.purpose)
        return choice

    def choose(self, choice: Choice) -> Entry | None:
        """Keep a choice. As soon as it is whole, the dice are rolled."""
        choice = caught_up(self.campaign.state(), choice)
        result = self.campaign.preview(choice.hit(), self.purpose).entry if choice.whole else None
        self._choices.pop(self._id, None)
        self._choices[self._id] = choice
        if len(self._choices) > MAX_REMEMBERED:
            del self._choices[next(iter(self._choices))]
        return result

    def discard(self, choice: Choice) -> None:
        self.campaign.discard(self.purpose)
        self.choose(discarded(choice))


def _answered(share: Share) -> Share:
    """A terminal asks for a natural 20's choice as it does for a die, and keeps the answer among the dice."""
    dice = dict(share.dice)
    answer = dice.pop("natural 20", None)
    return replace(share, dice=dice, natural_20=str(answer) if share.natural_20 == "ask" else share.natural_20)


async def _this_device(request: Request, campaign: AsGM) -> Device:
    return Device(request, campaign)


ThisDevice = Annotated[Device, Depends(_this_device)]
