"""A rule key is declared in the schema alone, so this adds some to a copy of the source and looks for them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import scarbook

WARDS = """
class Ward(Struct, frozen=True):
    immune: Annotated[Names, about("Immune to", "These do nothing.", offers=("types", "conditions"))] = ()
    cap: Annotated[dict[Name, Amount], about("Cap", "The most that a blow costs.", offers="types")] = {}


class Tables(Struct, frozen=True, eq=False, kw_only=True):
    wards: Annotated[dict[Name, Ward], about("Wards", "What a creature is.", noun="ward")] = {}
"""
ACCURACY = """class Attack(Struct, frozen=True, omit_defaults=True, kw_only=True):
    accuracy: Annotated[Modifier, about("Accuracy", "Added to the attack roll.")] = 0
"""
LOOK = """
import httpx
from typer.testing import CliRunner
from scarbook.campaign import GM, Campaign
from scarbook.cli.rules import rules
from scarbook.web.server.network import listening
from scarbook.web.server.run import Server

with Campaign.create("new.scarbook") as campaign, (server := Server(campaign, listening(0, lan=False))).in_background():
    key = {"Authorization": f"Bearer {campaign.keys.key_for(GM)}"}
    gm = httpx.Client(base_url=server.url, headers=key, trust_env=False)
    print(gm.get("/rules?part=wards").raise_for_status().text)
    gm.post("/rules/add", data={"under": "wards", "name": "undead"}).raise_for_status()
    typed = {"wards.undead.immune.poison": "yes", "attacks.sword.accuracy": "2"}
    gm.post("/rules", data=typed).raise_for_status()
    print(gm.post("/rules", data={"wards.undead.immune": "poisen"}).json()["error"])
    print(gm.get("/rules?part=wards").text, gm.get("/rules?part=attacks").text)
    open("house.toml", "wb").write(gm.get("/rules/house.toml").content)
for path in ("wards", "attacks.sword"):
    print(CliRunner().invoke(rules, ["show", path, "--file", "house.toml", "--explain"]).output)
"""


def test_a_key_added_to_the_schema_is_on_the_page_in_the_check_and_in_rules_show(tmp_path):
    schema = shutil.copytree(Path(scarbook.__file__).parent, tmp_path / "scarbook") / "rulesets" / "schema.py"
    source = schema.read_text(encoding="utf-8")
    source = source.replace("class Tables(Struct, frozen=True, eq=False, kw_only=True):\n", WARDS)
    source = source.replace("class Attack(Struct, frozen=True, omit_defaults=True):\n", ACCURACY)
    schema.write_text(source, encoding="utf-8")
    copy = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
    run = subprocess.run([sys.executable, "-c", LOOK], cwd=tmp_path, env=copy, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    for expected in (
        "New ward",
        'name="wards.undead.immune.bleeding"',
        "The most that a blow costs.",
        'name="attacks.sword.accuracy"',
        "There is no damage type or condition 'poisen': did you mean poison",
        "wards.undead.immune = poison",
        "attacks.sword.accuracy = 2",
        "Accuracy: Added to the attack roll.",
    ):
        assert expected in run.stdout
