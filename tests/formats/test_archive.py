import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scarbook import GM, Add, BadInput, Campaign, Note, Sheet, StorageError
from scarbook.campaign import archive, player_view
from scarbook.campaign.archive import backup, backup_bytes, export_campaign, restore
from scarbook.campaign.storage import database
from tests.formats.making import played


@pytest.fixture
def campaign(tmp_path):
    with played(tmp_path / "salt.scarbook") as campaign:
        yield campaign


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        return {name: sorted(db.execute(f"SELECT * FROM {name}")) for name in tables - {"pulse", "keys"}}


@pytest.mark.parametrize("out", [export_campaign, backup_bytes])
def test_nothing_is_lost(campaign, tmp_path, out):
    done = restore(tmp_path / "new" / "copy.scarbook", "a", out(campaign))
    assert (done.title, done.entries, done.kept) == ("The Salt Road", campaign.state().revision, None)
    assert contents(tmp_path / "new" / "copy.scarbook") == contents(campaign.store.path)
    with Campaign.open(tmp_path / "new" / "copy.scarbook") as copy:
        maren = copy.character("Maren").id
        assert player_view(copy, maren) == player_view(campaign, maren)
        assert copy.do(Add(Sheet("Retried")), request="first").id == 2
        assert copy.redo().title == "Redone: Oswin hit by cold"
        assert copy.check() == done.entries + 1


def test_an_export_may_be_laid_out_again(campaign, tmp_path):
    text = json.dumps(json.loads(export_campaign(campaign)), indent=2).replace("\n", "\r\n")
    restore(tmp_path / "copy", "a.json", text.encode("utf-8-sig"))
    assert contents(tmp_path / "copy") == contents(campaign.store.path)


def test_no_key_is_in_an_export_or_a_backup_not_even_a_revoked_one(campaign):
    campaign.store.db.execute("PRAGMA secure_delete = OFF")
    keys = [campaign.keys.key_for(viewer) for viewer in (GM, "one", "other")]
    campaign.keys.revoke("one")
    for data in (export_campaign(campaign), backup(campaign).read_bytes()):
        assert not [key for key in keys if key.encode() in data]
    assert campaign.keys.viewer_with(keys[0]) == GM


def test_a_restore_keeps_a_copy_and_a_running_table_follows_it(campaign):
    key, saved = campaign.keys.key_for(GM), export_campaign(campaign)
    campaign.do(Add(Sheet("Late")))
    before, pulse = contents(campaign.store.path), campaign.pulse()
    first, second = (restore(campaign.store.path, "a.json", saved).kept for _ in range(2))
    assert contents(first) == before != contents(second)
    assert campaign.pulse()[0] != pulse[0]
    assert "Late" not in [one.name for one in campaign.state().characters.values()]
    assert campaign.keys.viewer_with(key) == GM
    assert campaign.do(Note("On we go")).id == campaign.check()


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:5000], lambda data: b"notes", lambda data: data[:4096] + bytes(len(data))]
)
def test_a_file_that_cannot_be_opened_is_kept_as_it_was(campaign, tmp_path, spoil):
    path, spoiled = tmp_path / "broken.scarbook", spoil(backup_bytes(campaign))
    path.write_bytes(spoiled)
    assert restore(path, "a.json", export_campaign(campaign)).kept.read_bytes() == spoiled
    assert contents(path) == contents(campaign.store.path)


def test_a_campaign_that_is_only_busy_is_left_where_it_is(campaign, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    saved = export_campaign(campaign)
    with campaign.store.writing(), pytest.raises(StorageError, match="in use"):
        restore(campaign.store.path, "a.json", saved)
    assert list(tmp_path.iterdir()) == [campaign.store.path]


def test_no_restore_without_its_copy(campaign, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    saved, before = export_campaign(Campaign.create()), campaign.store.path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space left"):
        restore(campaign.store.path, "a.json", saved)
    assert (list(tmp_path.iterdir()), campaign.store.path.read_bytes()) == ([campaign.store.path], before)


def maren(data):
    return next(record for record in data["records"].values() if record.get("name") == "Maren")


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda data: data.update(format=99), "newer Scarbook"),
        (lambda data: data.pop("scarbook"), "not a campaign export"),
        (lambda data: data.pop("log"), "damaged"),
        (lambda data: data.update(log=[], records={}), "damaged"),
        (lambda data: data["log"].pop(3), "entry 4 of its log"),
        (lambda data: data["log"].pop(), "damaged"),
        (lambda data: data["log"][2].update(standing="undone"), "marks as undone"),
        (lambda data: data["log"][2].update(request="gm first"), "entry 3 of its log"),
        (lambda data: data["log"][2]["entry"]["facts"][0].update(before=1), "entry 3 of its log"),
        (lambda data: maren(data)["fighter"].update(vigor=1), "sheets are not what its log says"),
        (lambda data: data["drafts"].append(3), "drafts"),
    ],
)
def test_a_bad_export_changes_nothing(campaign, tmp_path, spoil, said):
    data, before = json.loads(export_campaign(campaign)), campaign.store.path.read_bytes()
    spoil(data)
    for path in (campaign.store.path, tmp_path / "new"):
        with pytest.raises(BadInput, match=said):
            restore(path, "a.json", json.dumps(data).encode())
    assert (list(tmp_path.iterdir()), campaign.store.path.read_bytes()) == ([campaign.store.path], before)


@pytest.mark.parametrize("out", [export_campaign, backup_bytes])
def test_a_source_that_is_cut_short_or_too_large(campaign, tmp_path, monkeypatch, out):
    data = out(campaign)
    for size in (0, 20, len(data) // 2):
        with pytest.raises(BadInput, match=r"damaged|cut short|not a Scarbook"):
            restore(tmp_path / "new", "a", data[:size])
    monkeypatch.setattr(archive, "MAX_ARCHIVE_BYTES", len(data) - 1)
    with pytest.raises(BadInput, match="larger than the limit"):
        restore(tmp_path / "new", "a", data)


SAVED = export_campaign(played())


@given(st.randoms(use_true_random=True), st.sampled_from([None, -1, 2**70, "x", [], {}, [[]], True]))
def test_any_value_changed_gives_a_sound_campaign_or_a_refusal(tmp_path_factory, random, value):
    holder = data = json.loads(SAVED)
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.9):
            break
        holder = holder[key]
    holder[key] = value
    path = tmp_path_factory.mktemp("restored") / "a"
    try:
        entries = restore(path, "a.json", json.dumps(data).encode()).entries
    except BadInput:
        assert not path.exists()
    else:
        with Campaign.open(path) as campaign:
            assert campaign.check() == entries


def test_backups_and_restores_while_the_table_runs(campaign, tmp_path):
    stop = Event()

    def play():
        while not stop.wait(0.002):
            campaign.do(Note("Still playing"))

    with ThreadPoolExecutor() as pool, Campaign.open(campaign.store.path) as other:
        playing = pool.submit(play)
        try:
            copies = [backup(other) for _ in range(4)]
            copies += [restore(campaign.store.path, "a", copy.read_bytes()).kept for copy in copies[:2]]
        finally:
            stop.set()
        playing.result()
    assert len(set(copies)) == 6
    for path in (*copies, campaign.store.path):
        with Campaign.open(path) as copy:
            assert copy.check() > 10


def test_a_backup_never_overwrites(campaign):
    with pytest.raises(StorageError, match="never overwrites"):
        backup(campaign, campaign.store.path)
    assert campaign.check()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_an_export_is_its_owners_alone_and_sends_no_escape_down_a_pipe(cli, tmp_path):
    cli("new")
    cli("add", "Ash", "--notes", "The \x1b[2J\x9b Road")
    cli("export", "campaign", "-o", "all.json")
    assert (tmp_path / "all.json").stat().st_mode & 0o777 == 0o600
    for kind in (["sheets", "--gm"], ["campaign"]):
        piped = cli("export", *kind)
        assert "u001b" in piped and not {"\x1b", "\x9b"} & set(piped)
    assert json.loads(piped) == json.loads((tmp_path / "all.json").read_bytes())
