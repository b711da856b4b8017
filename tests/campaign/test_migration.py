"""From format 1 to format 2."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from scarbook import Campaign
from scarbook.campaign.archive import export_campaign, restore
from scarbook.campaign.storage.migration import FromFormat1
from scarbook.campaign.views.wording import change_line
from scarbook.steps import Change

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(RELEASED / "format-1.scarbook", tmp_path / "old.scarbook"))


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


def copies(path):
    return sorted(path.parent.rglob("*format-1*.scarbook"))


def test_every_line_of_the_old_log_reads_as_it_did(path):
    old = json.loads((RELEASED / "format-1.json").read_bytes())["log"]
    with Campaign.open(path) as campaign:
        log = campaign.log(None)
    assert [[step.text for step in entry.steps] for entry in log] == [
        [step["text"] for step in logged["entry"].get("steps", ())] for logged in old
    ]
    changes = [step.change for entry in log for step in entry.steps if step.kind == "change"]
    assert Change("vigor", 18, 11, name="Archer") in changes
    assert Change("wound", None, "open", "Critical Injury, left leg (crushing)", "Archer") in changes
    assert Change("rule", "3", "4", "materials.mail.protection") in changes


def test_a_file_its_backup_and_its_export_come_out_the_same(path, tmp_path):
    for kind in ("scarbook", "json"):
        restore(tmp_path / kind, "old", (RELEASED / f"format-1.{kind}").read_bytes())
    exports = []
    for one in (path, tmp_path / "scarbook", tmp_path / "json"):
        with Campaign.open(one) as campaign:
            exports.append((campaign.log(None), campaign.drafts(), json.loads(export_campaign(campaign))["records"]))
    assert exports[0] == exports[1] == exports[2]


def test_the_old_file_is_kept_once_as_it_was(path):
    before = dump(path)
    for _ in range(2):
        Campaign.open(path).close()
    (copy,) = copies(path)
    assert (dump(copy), dump(path)[0]) == (before, 2)


KILLED = """
import os, sys
from scarbook import Campaign
from scarbook.campaign.storage import migration

def entry(self, entry, real=migration.FromFormat1.entry):
    if entry["id"] == int(sys.argv[2]):
        os._exit(9)
    return real(self, entry)

def migrate(db, real=migration.migrate):
    # With no room in the cache, the half-done work reaches the file itself.
    db.execute("PRAGMA cache_size = 1")
    real(db)
    os._exit(9)

migration._ENTRIES_AT_A_TIME = 2
migration.FromFormat1.entry, migration.migrate = entry, migrate
Campaign.open(sys.argv[1])
"""


@pytest.mark.parametrize("at_entry", [1, 12, 99])
def test_a_kill_in_the_middle_loses_nothing(path, at_entry):
    before, untouched = dump(path), path.read_bytes()
    assert subprocess.run([sys.executable, "-c", KILLED, path, str(at_entry)]).returncode == 9
    assert at_entry == 1 or path.read_bytes() != untouched
    with Campaign.open(path) as campaign:
        assert campaign.check() == 23
    assert {dump(copy) == before for copy in copies(path)} == {True}


@pytest.mark.parametrize("name", ["Kay: the Bold", "no longer so, Kay", "Vigor 1 → 2"])
@pytest.mark.parametrize("undone", [False, True])
def test_no_name_is_taken_for_a_change(name, undone):
    upgrade, text = FromFormat1(), f"{'no longer so, ' * undone}{name}: Vigor 12 → 9"
    upgrade.entry({"facts": [{"record": "a", "path": [], "after": {"name": name}}]})
    upgrade.entry({"facts": [{"record": "a", "path": ["name"], "before": name, "after": "Kay"}]})
    (step,) = upgrade.entry({"steps": [{"text": text, "kind": "change", "who": "a"}]})["steps"]
    assert Change(**step["change"]) == Change("vigor", 12, 9, name=name, undone=undone)
    assert change_line(Change(**step["change"])) == text


def test_an_old_foe_is_one_for_just_as_long_as_they_were_and_an_old_death_is_remembered():
    upgrade, numbers = FromFormat1(), iter(range(1, 99))

    def added(*facts, **more):
        entry = upgrade.entry({"id": next(numbers), "day": 4, "facts": list(facts), **more})
        return [fact for fact in entry["facts"] if fact["path"] in (["npc"], ["left"])]

    def fact(path, record="a", **sides):
        return {"record": record, "path": path.split(), **sides}

    left = {"status": "dead", "day": 4}
    assert added(fact("", after={"name": "Kay", "side": "greycloaks"})) == [fact("npc", after=True)]
    assert added(fact("player", after="Sam")) == [fact("npc", before=True)]
    assert added(fact("player", before="Sam"), reverses=2, action={"action": "undo"}) == [fact("npc", after=True)]
    house = {"settings": {"party": ["greycloaks"]}, "rhuna": {"bag": "3x1C 2I, 2 C"}}
    assert added(fact("house", "rules", before={}, after=house)) == [fact("npc", before=True)]
    assert house["rhuna"]["bag"] == "3x1C2I, 2 C"
    assert added(fact("status", before="dead", after="archived")) == [fact("left", after=left)]
    assert upgrade.record("a", {"side": "greycloaks", "status": "archived"})["left"] == left
    assert added(fact("status", before="archived")) == [fact("left", before=left)]
