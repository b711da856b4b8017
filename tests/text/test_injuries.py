"""The words for Rhuna's Injuries."""

import tomllib
from importlib.resources import files

import pytest

from scarbook.rulesets import default_rules, house_rules
from scarbook.rulesets.narration import injury_text
from tests.text.prose import having

RULES = default_rules()
# What a Hero may be told that they do: feel, recall and perceive.
_AN_ACT = (
    r"\byou (cannot|can't|must|decide|choose|refuse|try|fail|drop|fall|stumble|flinch|freeze|run|flee|stop|turn"
    r"|strike|attack|lash|shout|scream|say|grab|reach|step|move|hesitate|lose|take|gain|suffer)\b"
    r"|\b(makes|forces|compels) you\b|\bunable\b"
)


def test_the_file_is_house_text_for_exactly_the_forty():
    data = tomllib.loads((files("scarbook.rulesets") / "text" / "injuries.toml").read_text(encoding="utf-8"))
    assert data["origin"] == "house"
    assert list(data["injuries"]) == list(RULES.injuries)
    assert len(data["injuries"]) == 40


@pytest.mark.parametrize("name", RULES.injuries)
def test_an_injury_has_its_words_and_they_leave_the_action_to_the_player(name):
    injury = injury_text(RULES, name)
    assert injury.description and injury.success
    assert len(set(injury.prompts)) == 6
    assert not having(_AN_ACT, [injury.success, *injury.prompts])
    assert not having(r"\b(wounds?|banes?|fatigue)\b|[{}]", [injury.success, *injury.prompts])


def test_a_groups_own_words_outrank_ours_one_field_at_a_time():
    ours = injury_text(RULES, "Damaged Knee")
    theirs = {"description": "A mule's doing.", "success": "You know mules.", "prompts": ("You smell the stable.",)}
    for field, value in theirs.items():
        rules = house_rules({"injuries": {"Damaged Knee": {field: value if isinstance(value, str) else [*value]}}})
        injury = injury_text(rules, "Damaged Knee")
        assert {key: getattr(injury, key) for key in theirs} == {
            key: value if key == field else getattr(ours, key) for key in theirs
        }


def test_a_groups_own_injury_borrows_no_words():
    injury = injury_text(house_rules({"injuries": {"Salt Lung": {"type": "control"}}}), "Salt Lung")
    assert (injury.description, injury.success, injury.prompts) == ("", "", ())
