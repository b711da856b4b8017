"""Commands follow from declarations: their help, their options, and the words of their refusals."""

import json
import re
import shlex
from typing import Annotated, Literal

import pytest
import typer
from msgspec import Struct
from typer.testing import CliRunner

import scarbook
from scarbook import Sheet
from scarbook.campaign.actions import ACTIONS
from scarbook.cli.app import app
from scarbook.cli.declared import declared
from scarbook.fields import Command, about, fields_of


def every_command(command=None, words=()):
    command = command or typer.main.get_command(app)
    yield words, command
    context = typer.Context(command)
    for name in command.list_commands(context) if hasattr(command, "commands") else ():
        yield from every_command(command.get_command(context, name), (*words, name))


def test_every_command_explains_all_that_it_takes(cli):
    commands, faults = dict(every_command()), []
    assert {("hit",), ("armor", "add"), ("injury", "list"), ("injury", "take"), ("odds", "blow")} <= set(commands)
    for words, command in commands.items():
        printed = cli(*words, "--help")
        faults += [(words, shown) for shown in re.findall(r"<[a-z][^>]*>|<=x", printed)]
        faults += [(words, one.name) for one in (command, *command.params) if not one.help]
        faults += [
            (words, inner[-1]) for inner in commands if inner and inner[:-1] == words and inner[-1] not in printed
        ]
    assert faults == []


def test_every_example_of_an_action_can_be_parsed():
    commands = dict(every_command())
    examples = [(one.words, example) for kind in ACTIONS.values() for one in kind.commands for example in one.examples]
    assert len(examples) > 15
    for words, example in examples:
        assert commands[tuple(words.split())].make_context(words, shlex.split(example)).params


@pytest.mark.parametrize("shape", [Sheet, *ACTIONS.values()])
def test_every_field_has_help_and_every_action_is_exported(shape):
    assert [name for name, field in fields_of(shape).items() if not field.help] == []
    assert getattr(scarbook, shape.__name__) is shape
    assert shape.__name__ in scarbook.__all__


class Sauce(Struct):
    flavor: str
    heat: int = 0


class Dish(Struct):
    name: str
    size: int | None = None


class Meal(Struct):
    """Order a meal."""

    dish: str | Dish
    guests: tuple[str, ...] = ()
    courses: int = 2
    sauce: Sauce | None = None
    bread: bool = True
    when: Annotated[Literal["now", "at dusk"] | None, about("When", each={"now": "Now.", "at dusk": "Later."})] = None
    tips: dict[str, int] = {}
    sayings: Annotated[tuple[str, ...], about("Sayings", commas=True)] = ()


@pytest.mark.parametrize(
    ("typed", "given"),
    [
        ("stew", {}),
        ("stew Ada,Bo Cy", {"guests": ["Ada", "Bo", "Cy"]}),
        ("stew --size 3", {"dish": {"name": "stew", "size": 3}}),
        ("stew -s mint --heat 1", {"sauce": {"flavor": "mint", "heat": 1}}),
        ("stew --heat 0", {}),
        ("stew --no-bread --courses 0", {"bread": False, "courses": 0}),
        ("stew --at-dusk", {"when": "at dusk"}),
        ("stew --tips cook=2,boy=1", {"tips": {"cook": "2", "boy": "1"}}),
        ("stew --sayings a,b --sayings c", {"sayings": ["a,b", "c"]}),
    ],
)
def test_what_is_typed_becomes_the_structs_data(typed, given):
    kitchen, orders = typer.Typer(), []
    command = Command("order", "dish [guests...]", {"sauce.flavor": "--sauce -s"})
    declared(kitchen, Meal, command)(lambda ctx, given: orders.append(given))
    CliRunner().invoke(kitchen, typed.split(), catch_exceptions=False)
    assert orders == [{"dish": "stew", "courses": 2, "bread": True} | given]


@pytest.fixture
def mira(cli):
    cli("new")
    cli("add", "Mira", "--armor", "helm", "--player", "Ada")
    cli("give", "Mira", "burning")
    cli("give", "Mira", "chilled")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("set Mira --max-vigor 0", "--max-vigor: '0' must be a whole number from 1 to 9999."),
        ("set Mira --vigor 99", "--vigor: Vigor cannot be 99, above its maximum of 12."),
        ("set Mira", "No new value was given, so there is nothing to change."),
        (f"wound Mira 1 --days {10**20}", f"--days: '{10**20}' must be text of at most 20 characters."),
        ("set Mira --fatigue 10000", "--fatigue: '10000' must be a whole number from 0 to 9999."),
        ("days 0", "DAYS: '0' must be a whole number from 1 to 3660."),
        ("days --treat --play-out", "Choose one of --treat and --play-out."),
        ("days", "treat that first, or play it out. You can add --treat or --play-out."),
        ("treat Mira", "CONDITION: Treat which: burning, chilled or everything? You can add --all."),
        ("clear Mira dazed", "CONDITION: Mira has no condition called 'dazed': choose burning or chilled."),
        ("armor off Mira boots", "PIECE: Mira has no piece of armor called 'boots': choose helm."),
        ("attack save Mira jab --modifier 1", "--type: This must be given."),
        (
            "hit Mira -t fire --rider-modifier 1",
            "--rider-modifier: This attack carries no rider for that modifier to be added to.",
        ),
        ("hit Mira -t fire --vigor -1", "--vigor: '-1' must be a whole number from 0 to 9999."),
        ("encounter start --with Mirra", "--with: There is no character 'Mirra': did you mean Mira?"),
        ("add Tam --attack swordd", "Tam: --attack: There is no attack preset 'swordd': did you mean sword?"),
        ("new other.scarbook --game chess", "--game: 'chess' must be heroes bane or rhuna."),
    ],
)
def test_a_refusal_names_the_option_and_what_would_settle_it(mira, typed, said):
    assert str(CliRunner().invoke(app, typed.split()).exception).endswith(said)


def test_an_empty_value_removes_a_player(cli, mira):
    cli("set", "Mira", "--player", "")
    assert json.loads(cli("log", "--json"))[-1]["action"] == {"action": "edit", "name": "Mira", "player": None}
