"""Sheets and lists on the terminal."""

from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from scarbook.bestiary import features
from scarbook.campaign import BLOW, Draft, State, draw_purpose
from scarbook.campaign.views import wording
from scarbook.campaign.views.departed import ArchivePage
from scarbook.campaign.views.sheets import Overview, SheetView
from scarbook.characters import attack_words
from scarbook.cli.output import console, hanging, printable
from scarbook.heroes_bane import nature_of
from scarbook.names import listed
from scarbook.rhuna import write_bag
from scarbook.rulesets import Ruleset
from scarbook.rulesets.condition_words import condition_description, condition_does
from scarbook.rulesets.tokens import amounts_in_words
from scarbook.rulesets.trait_words import trait_line

_BAR = 10


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str | Text]], title: str = "") -> None:
    """A plain table, or nothing if it has no rows."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, show_header=any(headers))
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(printable(cell)) for cell in row))
    if table.row_count:
        if title:
            console().print(Text(f"\n{printable(title)}", "bold"))
        console().print(table)


def print_roster(everyone: Overview) -> None:
    fights = "heroes bane" in everyone.games
    moment = [f"day {everyone.day}", f"round {everyone.round}" if fights else None, everyone.encounter]
    moment.append(everyone.turn and f"{everyone.turn}'s turn")
    console().print(Text(printable(f"{everyone.title}: {', '.join(filter(None, moment))}"), "bold"))
    if not everyone.characters:
        print("No one is here. Add someone with `scarbook add NAME` or `scarbook import ROSTER`.")
    names = {view.id: view.name for view in everyone.characters}
    rows = []
    for view in everyone.characters:
        morale = "" if view.fearless else f"{view.morale}/{view.max_morale}"
        attack = f"{view.attack_bonus:+}".replace("-", "−")
        pools = (_pool(view.vigor, view.max_vigor), morale, str(view.defense), attack) if fights else ()
        riding = [f"riding {names[view.gm['mount']]}"] if view.gm["mount"] in names else []
        rows.append((view.name, view.gm["side"], *pools, ", ".join([*_state(view), *riding])))
    print_table(("name", "side", *(("Vigor", "Morale", "Defense", "attack") if fights else ()), "state"), rows)
    if everyone.order:
        print(hanging(f"Turn order: {', '.join(everyone.order)}", 0))


def print_archive(archive: ArchivePage, *, searched: bool) -> None:
    if not archive.found:
        print("No one in the archive matches that." if searched else "No one is archived.")
    rows = ((one.name, one.side, wording.how_left(one.left), one.id) for one in archive.characters)
    print_table(("name", "side", "archived", "id"), rows)
    if archive.pages > 1:
        more = f" Add `--page {archive.page + 1}` for the next." if archive.page < archive.pages else ""
        print(f"Page {archive.page} of {archive.pages}, with {archive.found:,} in all.{more}")


def print_waiting(drafts: Iterable[Draft], state: State) -> None:
    """The previewed blow and each waiting draw, with the command that finishes it."""
    heroes = {draw_purpose(one.id): one.name for one in state.characters.values()}
    for draft in drafts:
        if draft.purpose == BLOW:
            print(printable(f"Waiting for `apply`: {draft.entry.title}"))
        elif draft.purpose in heroes:
            hand = f"drew {write_bag(draft.entry.hand)}" if draft.entry.hand else "has yet to draw"
            print(printable(f"Waiting for `perform`: {heroes[draft.purpose]} {hand}"))


def _state(view: SheetView) -> list[str]:
    return [
        *([view.status] if view.status != "in the fight" else []),
        *(["the GM's"] if view.gm["npc"] else []),
        *(["hidden"] if view.gm["hidden"] else []),
        *view.gm["traits"],
        *map(wording.condition_name, view.condition_details),
        *wording.penalties(view),
        *(f"{piece.name} destroyed" for piece in view.armor if piece.durability == 0),
        *(injury.name for injury in view.injuries if injury.token),
        *amounts_in_words(view.hardship.fatigue, view.hardship.strain, view.hardship.wounds),
        *(f"Bane {name}" for name in view.banes),
        *(["scar on offer"] if view.offers else []),
    ]


def _pool(left: int, most: int) -> Text:
    full = -(-left * _BAR // most)
    color = "green" if left * 2 > most else "yellow" if left * 4 > most else "red"
    return Text.assemble(("█" * full, color), ("░" * (_BAR - full), "dim"), f" {left}/{most}")


def print_sheet(view: SheetView, games: Sequence[str]) -> None:
    about = [view.gm["side"], view.body if "heroes bane" in games else None, wording.status(view.status, games)]
    about.append(wording.how_left(view.gm["left"]))
    about += [view.player and f"played by {view.player}", view.gm["npc"] and "the GM's", view.gm["hidden"] and "hidden"]
    console().print(Text.assemble((printable(view.name), "bold"), printable(f" ({', '.join(filter(None, about))})")))
    rows: list[tuple[str, str | Text]] = []
    if "heroes bane" in games:
        rows.append(("Vigor", _pool(view.vigor, view.max_vigor)))
        if not view.fearless:
            rows.append(("Morale", _pool(view.morale, view.max_morale)))
        rows.append(("In a fight", wording.attack_numbers(view)))
        rows += _listing("Traits", (f"{name}: {does}" for name, does in view.gm["trait_details"].items()))
        rows += _listing(
            "Conditions",
            (f"{wording.condition_line(held)}. {wording.condition_meaning(held)}" for held in view.condition_details),
        )
        rows += _listing("Penalties", wording.penalties(view))
        rows += _listing("Wounds", (f"{one.number}. {wording.wound_line(one)}" for one in view.wounds))
        rows += _listing("Armor", (f"{one.number}. {wording.piece_line(one)}" for one in view.armor))
        rows += _listing("Attacks", (f"{attack.name}: {attack_words(attack)}" for attack in view.gm["attacks"]))
    in_rhuna = (
        not view.sample_bag or view.injuries or view.banes or any(wording.hardship(view).values()) or view.clashed
    )
    if "rhuna" in games and (in_rhuna or "heroes bane" not in games):
        sample = " (Scarbook's sample bag, not the game's)" if view.sample_bag else ""
        rows += [
            ("Bag", f"{write_bag(view.bag)}; draws {view.draw}{sample}"),
            ("Hardship", _counters(wording.hardship(view))),
            ("Clash", _counters(wording.clash(view))),
        ]
        rows += _listing("Banes", view.banes)
        rows += _listing(
            "Injury",
            (f"{i.name} ({', '.join(wording.injury_notes(i))}). {i.description}" for i in view.injuries),
        )
    rows += _listing(
        "Scar offer",
        (
            f"{number}. {listed([injury.name for injury in offer.injuries])}, for {offer.reason}"
            for number, offer in enumerate(view.offers, 1)
        ),
    )
    print_table(("", ""), rows + _listing("Notes", filter(None, [view.gm["notes"]])))


def _listing(heading: str, lines: Iterable[str]) -> list[tuple[str, str | Text]]:
    return [("" if at else heading, line) for at, line in enumerate(lines)]


def _counters(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in values.items())


def print_presets(rules: Ruleset) -> None:
    print("These presets are house: none of them is the game's.")
    armor = (
        (name, str(piece.material), ", ".join(piece.covers), f"+{piece.defense}" if piece.defense else "")
        for name, piece in rules.armor.items()
    )
    print_table(("name", "material", "covers", "Defense"), armor, "Armor")
    print_table(("name", "pieces"), ((name, ", ".join(kit)) for name, kit in rules.kits.items()), "Kits")
    print_table(("name", "blow"), ((name, attack_words(one)) for name, one in rules.attacks.items()), "Attacks")
    foes = []
    for name, foe in rules.foes.items():
        morale = "" if nature_of(rules, foe.traits).fearless else str(foe.morale)
        has = ", ".join(features(foe))
        foes.append((name, foe.body or rules.settings.body, str(foe.vigor), morale, has))
    print_table(("name", "body", "Vigor", "Morale", "traits, armor and attacks"), foes, "Foes")
    print_table(("name", "does"), ((name, trait_line(trait)) for name, trait in rules.traits.items()), "Traits")
    conditions = ((name, condition_description(rules, name), condition_does(rules, name)) for name in rules.conditions)
    print_table(("name", "means", "in Scarbook"), conditions, "Conditions")
