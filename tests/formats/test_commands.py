import json
import zipfile
from pathlib import Path

import pytest

from scarbook import ScarbookError, default_rules

FALLS = Path(__file__).parents[2] / "examples" / "falls.md"


def test_table_check_needs_no_campaign_and_findings_are_no_error(cli):
    Path("a.csv").write_text("d6,Result\n1-3,a\x1b[31m\n3-5,b")
    found = json.loads(cli("table", "check", "a.csv", "--json"))
    assert [(row["text"], row["chance"]) for row in found["rows"]] == [("a\x1b[31m", "1/2"), ("b", "1/2")]
    assert (found["gaps"], found["overlaps"]) == ([6], [3])
    assert "a\\x1b[31m" in cli("table", "check", "a.csv")
    assert "it is a gap" in cli("table", "roll", "a.csv", "--rolled", 6)
    assert not Path("test.scarbook").exists()


def test_a_refused_roster_or_table_starts_no_campaign(cli, monkeypatch, tmp_path):
    monkeypatch.delenv("SCARBOOK_CAMPAIGN")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    Path("a.csv").write_text("name,armor\nAnn,tin")
    for command in (("import", "a.csv"), ("table", "adopt", FALLS, "--as", "body", "--name", "x")):
        with pytest.raises(ScarbookError, match="There is no"):
            cli(*command)
    assert not Path("data").exists()


@pytest.mark.parametrize("what", ["campaign", "recap", "reference", "sheets", "tables"])
def test_no_export_replaces_a_file_unasked_or_a_campaign_at_all(cli, what):
    cli("new")
    cli("add", "Ann")
    Path("old.md").write_text("mine")
    with pytest.raises(ScarbookError, match="already exists"):
        cli("export", what, "-o", "old.md")
    assert Path("old.md").read_text() == "mine"
    with pytest.raises(ScarbookError, match="is a campaign"):
        cli("export", what, "-o", "test.scarbook", "--force")
    cli("export", what, "-o", "old.md", "--force")
    assert Path("old.md").read_text(encoding="utf-8") == cli("export", what)
    assert "sound" in cli("check")


def test_tables_go_to_a_folder_a_zip_or_one_file(cli):
    export = ("export", "tables", "--kind", "locations")
    cli(*export, "--format", "foundry", "-o", "out")
    cli(*export, "--format", "foundry", "-o", "out.zip")
    with zipfile.ZipFile("out.zip") as archive:
        assert sorted(archive.namelist()) == sorted(path.name for path in Path("out").iterdir())
        assert len(archive.namelist()) == len(default_rules().bodies)
    cli(*export, "-o", "all.md")
    cli(*export, "--only", "wyvern", "-o", "one.csv")
    sources = (["all.md", "--table", "wyvern"], ["one.csv"], ["out/wyvern-locations-house.json"])
    for source in sources:
        assert json.loads(cli("table", "check", *source, "--json"))["rows"][6]["chance"] == "1/5"
    with pytest.raises(ScarbookError, match=f"holds one table, not {len(default_rules().bodies)}"):
        cli(*export, "-o", "all.csv")


def test_a_folder_export_writes_nothing_if_one_file_is_in_the_way(cli):
    Path("out").mkdir()
    Path("out/serpent-locations-house.csv").write_text("mine")
    with pytest.raises(ScarbookError, match="already exists"):
        cli("export", "tables", "--format", "csv", "-o", "out")
    assert len(list(Path("out").iterdir())) == 1


def test_adopting_into_a_house_file_leaves_the_campaign_alone(cli):
    cli("new")
    cli("table", "adopt", FALLS, "--as", "wound-text", "--name", "falls", "--type", "blunt", "--into", "house.toml")
    assert "wound_text" not in cli("rules", "show")
    cli("rules", "adopt", "house.toml")
    assert "Winded. For a long moment" in cli("rules", "show", "wound_text.falls")


def test_backup_and_restore(cli):
    cli("new")
    cli("add", "Ann")
    cli("backup", "safe.scarbook")
    cli("add", "Bo")
    kept = cli("restore", "safe.scarbook").split("kept in ")[1].rstrip(".\n")
    assert "Bo" not in cli("show")
    assert "Bo" in cli("-c", kept, "show")
    with pytest.raises(ScarbookError, match="the campaign itself"):
        cli("restore", "test.scarbook")


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("table check odd.csv", "You can add --die."),
        ("table roll two.md", "You can add --table."),
        ("table adopt hits.csv --as body", "You can add --name."),
        ("table adopt hits.csv --as body --name ogre", "Roll 1–4: --read: There is no location 'chest'"),
        ("table adopt hits.csv --as body --name ogre --type fire", "--type: This means nothing"),
        ("table adopt hits.csv --as injuries", "You can add --type."),
        ("table adopt name.json --as body --name ogre", "name.json: name: This must be text."),
        ("export sheets", "You can add --gm."),
        ("export tables --only nothing", "--only: No table's name"),
        ("template hits.csv", "You can add --force."),
    ],
)
def test_the_command_line_adds_its_own_option(cli, command, advice):
    Path("odd.csv").write_text("Roll,Result\n4-9,a\n10-17,b")
    Path("two.md").write_text("|d2|Result|\n|-|-|\n|1-2|a|\n\n" * 2)
    Path("hits.csv").write_text("d4,Where\n1-4,Chest")
    Path("name.json").write_text('{"name": [], "results": []}')
    cli("new")
    cli("add", "Lurker", "--hidden")
    with pytest.raises(ScarbookError) as refusal:
        cli(*command.split())
    assert advice in refusal.value.printed
