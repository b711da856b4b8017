import json
import random
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from scarbook import Add, BadInput, Campaign, Edit, Hit, Note, Sheet, history
from scarbook.campaign import Damaged, archive
from scarbook.campaign.safety.salvage import salvage
from tests.campaign.test_storage import overwrite, sql
from tests.formats.making import played

PAGE = 4096
FORMAT_1 = Path(__file__).parent / "released" / "format-1.scarbook"


def contents(path):
    with Campaign.open(path) as campaign:
        campaign.check()
        state = campaign.state()
        for one in state.characters:
            history(campaign, one)
        # Format 1 kept the day on which someone left only in the log, so that goes with its entry.
        archived = {one.id: replace(one, left=None) for one in campaign.archived()}
        sheets = state.scene, state.rules.house, dict(state.characters), archived
        return sheets, {entry.id: str(entry) for entry in campaign.log(None)}


def with_free_pages(path):
    """A campaign whose free pages hold another, longer one, and whose log ends in entries that change no sheet."""
    with played() as campaign:
        for number in range(4):
            campaign.do(Note(f"{number} " * 700))
        wanted = archive.export_campaign(campaign)
    with Campaign.create(path) as earlier, earlier.writing():
        earlier.do(Add(Sheet("Ghost", 12)))
        for _ in range(60):
            earlier.do(Hit("Ghost 1", "acid", "torso", 1))
    with Campaign.open(path) as campaign, archive.unpacked("a", wanted, len(wanted)) as source:
        campaign.store.db.execute("PRAGMA secure_delete = OFF")
        with campaign.writing():
            campaign.store.fill_from(source)
    assert b"Ghost" in path.read_bytes()


def zeros(number):
    return bytes(PAGE)


def noise(number):
    return random.Random(number).randbytes(PAGE)


def format_1(path):
    shutil.copy(FORMAT_1, path)


@pytest.mark.parametrize(
    ("make", "junk"),
    [
        (with_free_pages, noise),
        (format_1, zeros),
        pytest.param(with_free_pages, zeros, marks=pytest.mark.long),
        pytest.param(format_1, noise, marks=pytest.mark.long),
    ],
)
def test_one_bad_page_never_costs_a_sheet(tmp_path, make, junk):
    make(source := tmp_path / "source")
    data, spoiled = source.read_bytes(), tmp_path / "spoiled"
    sheets, log = contents(source)
    losses = []
    for page in range(len(data) // PAGE):
        spoiled.write_bytes(data[: page * PAGE] + junk(page) + data[(page + 1) * PAGE :])
        report = salvage(spoiled, tmp_path / f"{page}")
        saved_sheets, saved_log = contents(tmp_path / f"{page}")
        assert saved_sheets == sheets, page
        assert {number for number in log if saved_log[number] != log[number]} == set(report.lost), page
        losses.append(len(report.lost))
    assert losses[0] == 0 and 0 < max(losses) <= 10


@pytest.fixture
def path(tmp_path):
    with Campaign.create(tmp_path / "old.scarbook") as campaign:
        campaign.do(Add(Sheet("Ash", vigor=50)))
        for vigor in (40, 30):
            campaign.do(Edit("Ash", vigor=vigor))
    return campaign.path


def test_with_the_whole_log_undo_carries_on(path, cli):
    overwrite(path, 0, bytes(PAGE))
    with pytest.raises(Damaged) as refusal:
        cli("-c", path, "show")
    assert "scarbook salvage" in refusal.value.printed
    before = path.read_bytes()
    assert "1 sheet and a log of 4.\nEvery sheet and every entry" in cli("salvage", path, "-o", "new")
    assert "no longer so, Ash: Vigor 40 → 30" in cli("-c", "new", "undo")
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("spoil", "lost", "said"),
    [
        ("DELETE FROM entries WHERE id = 3", [3], "could not be read: 3."),
        ("""UPDATE entries SET data = replace(data, '"before":40', '"before":41')""", [], "do not all follow"),
    ],
)
def test_past_a_gap_the_log_is_read_and_not_undone(path, cli, tmp_path, spoil, lost, said):
    sql(path, spoil)
    report = json.loads(cli("salvage", path, "-o", "new", "--json"))
    assert report["lost"] == lost and said in report["notes"][0]
    with Campaign.open(tmp_path / "new") as campaign:
        assert said in str(campaign.entry(5))
        campaign.do(Edit("Ash", vigor=20))
        campaign.undo()
        with pytest.raises(BadInput, match="nothing to undo"):
            campaign.undo()
        assert campaign.character("Ash").fighter.vigor == 30
        assert archive.restore(tmp_path / "again", "a", archive.export_campaign(campaign)).entries == 7


def test_a_sheet_that_is_in_neither_place_whole_is_named(path, tmp_path):
    sql(path, "DELETE FROM entries WHERE id = 4")
    sql(path, "UPDATE records SET data = '{' WHERE key NOT IN ('rules', 'scene')")
    report = salvage(path, tmp_path / "new")
    assert report.lost == (4,) and "The sheet of Ash had to be made again" in report.notes[0]


def test_a_sheet_that_a_whole_log_contradicts_is_named(path, tmp_path):
    sql(path, """UPDATE records SET data = replace(data, '"vigor":30', '"vigor":31') WHERE key != 'rules'""")
    assert "The sheet of Ash did not agree with the log" in salvage(path, tmp_path / "new").notes[0]
    with Campaign.open(tmp_path / "new") as campaign:
        assert campaign.character("Ash").fighter.vigor == 30


def test_a_whole_log_that_cannot_be_played_gives_way_to_the_sheets(path, tmp_path):
    sheets, _ = contents(path)
    sql(path, """UPDATE entries SET data = replace(data, '"body":"humanoid"', '"body":"humanoie"') WHERE id = 2""")
    assert "do not all follow" in salvage(path, tmp_path / "new").notes[0]
    assert contents(tmp_path / "new")[0] == sheets


def test_a_salvage_overwrites_nothing_and_invents_nothing(path, tmp_path):
    with pytest.raises(BadInput, match="never overwrites"):
        salvage(path, path)
    for data in (b"", b"Dear diary, " * 2000):
        path.write_bytes(data)
        with pytest.raises(BadInput, match="Nothing of a campaign"):
            salvage(path, tmp_path / "new")
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_cut_short_gives_every_sheet_that_is_in_it_and_counts_the_rest(tmp_path):
    # More sheets than fit on the one page that is near the file's start.
    party = [f"Hero {letter}" for letter in "ABCDEFGHIJKL"]
    with Campaign.create(whole := tmp_path / "whole") as campaign:
        for name in party:
            campaign.do(Add(Sheet(name, vigor=50, armor=("hauberk",))))
        campaign.do(Note("The ferryman lied"))
    data, cut, counts = whole.read_bytes(), tmp_path / "cut", set()
    for pages in range(len(data) // PAGE - 1, 11, -2):
        cut.write_bytes(left := data[: pages * PAGE])
        report = salvage(cut, tmp_path / f"{pages}")
        with Campaign.open(tmp_path / f"{pages}") as saved:
            names = {one.name for one in saved.state().characters.values()}
            assert names == {name for name in party if f'"name":"{name}"'.encode() in left}
            assert "ferryman lied" in str(saved.entry(14))
            assert all(step.audience == "gm" for number in report.lost for step in saved.entry(number).steps)
        assert (f"Nothing is left of {12 - len(names)} sheet" in " ".join(report.notes)) == (len(names) < 12)
        counts.add(len(names))
    assert {0, 12} <= counts


def test_rules_that_are_lost_are_said_to_be_the_shipped_ones_now(path, tmp_path):
    sql(path, "DELETE FROM entries WHERE id = 1")
    sql(path, "DELETE FROM records WHERE key = 'rules'")
    assert "The shipped rules are now in force" in " ".join(salvage(path, tmp_path / "new").notes)
