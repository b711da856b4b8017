"""An audit that starts where the last automatic backup's ended gives the verdict of a whole one."""

import json
import shutil

import pytest

from scarbook import Add, Campaign, Edit, Note, SetRule, Sheet
from scarbook.campaign import Damaged, archive
from scarbook.campaign.safety import audit, json_pieces
from scarbook.campaign.safety.backups import back_up
from tests.campaign.test_storage import sql


@pytest.fixture
def path(tmp_path):
    """Six entries were checked, the last of them an undo, and two have come since."""
    with Campaign.create(tmp_path / "test.scarbook") as campaign:
        campaign.do(Add((Sheet("Ash", vigor=50), Sheet("Bo", vigor=60))))
        campaign.do(Edit("Bo", status="archived"))
        for vigor in (40, 30):
            campaign.do(Edit("Ash", vigor=vigor))
        campaign.undo()
        assert back_up(campaign.path)
        campaign.do(Edit("Ash", vigor=20))
        campaign.do(Note("Later"))
    return campaign.path


@pytest.fixture
def followed(path, monkeypatch):
    numbers, follow = [], audit.Replay.follow
    monkeypatch.setattr(audit.Replay, "follow", lambda self, entry: numbers.append(entry.id) or follow(self, entry))
    return numbers


def test_only_what_is_new_is_replayed_except_by_a_check(path, followed):
    with Campaign.open(path) as campaign:
        campaign.do(SetRule("materials.mail.protection", 9))
        archive.export_campaign(campaign)
        made = archive.backup(campaign)
        campaign.check()
    assert followed == [7, 8, 9, 7, 8, 9, *range(1, 10)]
    assert archive.restore(path.with_name("again"), made.name, made).entries == 9


@pytest.mark.parametrize("copy", [archive.export_campaign, archive.backup])
@pytest.mark.parametrize(
    "spoil",
    [
        """UPDATE entries SET data = replace(data, '"before":50', '"before":51') WHERE id = 4""",
        """UPDATE entries SET data = replace(data, '"after":20', '"after":21') WHERE id = 7""",
        "UPDATE entries SET standing = 'live' WHERE id = 5",
        "DELETE FROM entries WHERE id = 3",
        "DELETE FROM entries WHERE id > 3",
        """UPDATE records SET data = replace(data, '"vigor":60', '"vigor":59')""",
        """UPDATE records SET data = replace(data, '"vigor":20', '"vigor":19')""",
        "DELETE FROM records WHERE archived_as IS NOT NULL",
    ],
)
def test_damage_is_found_on_either_side_of_what_was_checked(path, copy, spoil):
    sql(path, spoil)
    with Campaign.open(path) as campaign, pytest.raises(Damaged):
        copy(campaign)


def test_another_version_or_a_spoiled_note_is_not_called_damage(path, tmp_path):
    with Campaign.create(tmp_path / "other") as other:
        for _ in range(8):
            other.do(Note("Elsewhere"))
    shutil.copy(other.path, path)
    assert back_up(path)
    (note,) = (tmp_path / "test-backups").glob(".checked*")
    for junk in (b"{", b'{"standings": ["live"], "records": {"scene": 1}}'):
        note.write_bytes(junk)
        assert back_up(path)


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("chunk", [50, 700, 1_000_000])
def test_an_export_is_read_alike_wherever_its_chunks_end(path, monkeypatch, chunk, indent):
    monkeypatch.setattr(json_pieces, "CHUNK", chunk)
    with Campaign.open(path) as campaign:
        exported = json.loads(archive.export_campaign(campaign))
    exported["log"][-1]["entry"]["action"]["like an item"] = [0, {"standing": "live"}]
    data = json.dumps(exported, indent=indent, separators=(",", ":")).encode()
    archive.restore(again := path.with_name("again"), "a.json", data)
    with Campaign.open(again) as campaign:
        assert json.loads(archive.export_campaign(campaign)) == exported
