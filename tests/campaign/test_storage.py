import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from scarbook import Add, Campaign, Hit, Sheet, StorageError

# Each action changes three records, so half of one would show.
WRITER = """
import sys
from scarbook import Campaign, Hit
campaign = Campaign.open(sys.argv[1])
print(flush=True)
for _ in range(int(sys.argv[2])):
    print(campaign.do(Hit(("Ash", "Birch", "Cedar"), "acid", "torso", 1)).id, flush=True)
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")


def started(path):
    with Campaign.create(path) as campaign:
        campaign.do(Add(tuple(Sheet(name, vigor=9999) for name in ("Ash", "Birch", "Cedar"))))
    return path


@pytest.fixture
def path(tmp_path):
    return started(tmp_path / "a #1%3F.scarbook")


def writer(path, actions):
    return subprocess.Popen([sys.executable, "-c", WRITER, path, str(actions)], stdout=subprocess.PIPE, text=True)


def blows_in(path):
    """How many blows the file holds, once it is known to hold each of them whole."""
    with Campaign.open(path) as campaign:
        blows = campaign.check() - 2
        assert [one.fighter.vigor for one in campaign.state().characters.values()] == [9999 - blows] * 3
    return blows


@pytest.mark.parametrize("kills", [12, pytest.param(1000, marks=pytest.mark.long)])
def test_a_kill_at_any_instant_leaves_each_action_whole_or_absent(tmp_path, kills):
    chance, torn = random.Random(1), 0
    for kill in range(kills):
        if kill % 20 == 0:
            path, blows = started(tmp_path / f"{kill}.scarbook"), 0
        with writer(path, 300) as process:
            process.stdout.readline()
            time.sleep(chance.uniform(0, 0.05))
            process.kill()
            acknowledged = process.stdout.read().count("\n")
        torn += Path(f"{path}-journal").exists()
        blows, before = blows_in(path), blows
        assert blows - before in (acknowledged, acknowledged + 1)
    print(f"{torn} of {kills} kills fell in the middle of a write")
    assert torn or kills < 100


@pytest.mark.parametrize("each", [10, pytest.param(200, marks=pytest.mark.long)])
def test_eight_writers_at_once_lose_nothing(path, each):
    outputs = [process.communicate()[0] for process in [writer(path, each) for _ in range(8)]]
    assert sorted(int(line) for output in outputs for line in output.split()) == list(range(3, 3 + 8 * each))
    assert blows_in(path) == 8 * each


def test_an_open_campaign_sees_another_processs_work(path):
    with Campaign.open(path) as campaign:
        pulse = campaign.pulse()
        writer(path, 1).communicate()
        assert campaign.pulse() != pulse
        assert campaign.character("Ash").fighter.vigor == 9998


def test_a_full_disk_refuses_the_action_and_keeps_the_rest(path):
    with Campaign.open(path) as campaign:
        # SQLite then fails just as it does when the disk has no room.
        campaign.store.db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(StorageError, match="the disk is full"):
            for done in range(500):  # noqa: B007
                campaign.do(Hit(("Ash", "Birch", "Cedar"), "acid", "torso", 1))
        assert campaign.character("Ash").fighter.vigor == 9999 - done
    assert blows_in(path) == done


@posix
def test_a_write_that_the_system_cuts_short_is_rolled_back(path):
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({path.stat().st_size + 20_000},) * 2)"
    run = subprocess.run([sys.executable, "-c", limit + WRITER, path, "500"], capture_output=True, text=True)
    assert "StorageError" in run.stderr and "the disk is full" in run.stderr
    assert blows_in(path) == len(run.stdout.split())


@posix
def test_a_read_only_file_can_be_read_and_refuses_writes(path):
    # Root ignores permissions, so it becomes nobody, with a copy in a folder that nobody can reach.
    script = """
import os, pathlib, sys, tempfile
from scarbook import Campaign, EndRound, StorageError
Campaign.create().do(EndRound())
data = pathlib.Path(sys.argv[1]).read_bytes()
if os.geteuid() == 0:
    os.setuid(65534)
with tempfile.TemporaryDirectory() as folder:
    file = pathlib.Path(folder, "copy")
    file.write_bytes(data)
    file.chmod(0o444)
    campaign = Campaign.open(file)
    try:
        campaign.do(EndRound())
    except StorageError as error:
        print(len(campaign.state().characters), str(error).removeprefix(folder), file.read_bytes() == data)
"""
    run = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert run.stdout == "3 /copy is read-only. True\n", run.stderr


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: sql(path, "PRAGMA user_version = 99"), "a newer Scarbook"),
        (lambda path: sql(path, "PRAGMA application_id = 0"), "not a Scarbook campaign"),
        (lambda path: path.write_text("Dear diary, " * 50), "not a Scarbook campaign"),
        (lambda path: path.write_bytes(b""), "not a Scarbook campaign"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "damaged"),
        (lambda path: overwrite(path, 4096 * 6, b"\xff" * 4096), "damaged"),
        (lambda path: sql(path, "UPDATE records SET data = '{\"id\": 1}' WHERE key != 'rules'"), "damaged"),
        (lambda path: sql(path, "UPDATE records SET data = '{}' WHERE key = 'rules'"), "damaged"),
        (lambda path: sql(path, "DELETE FROM pulse"), "damaged"),
        (lambda path: sql(path, "DROP TABLE entries"), "damaged"),
    ],
)
def test_a_bad_file_is_refused_untouched(path, spoil, message):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(StorageError, match=message):
        Campaign.open(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_a_check_finds_a_sheet_that_the_log_does_not_explain(path):
    sql(path, "UPDATE records SET data = replace(data, '\"vigor\":9999', '\"vigor\":5')")
    with Campaign.open(path) as campaign, pytest.raises(StorageError, match="damaged"):
        campaign.check()


def test_a_new_campaign_never_overwrites(path):
    before = path.read_bytes()
    with pytest.raises(StorageError, match="never overwrites"):
        Campaign.create(path)
    assert path.read_bytes() == before
