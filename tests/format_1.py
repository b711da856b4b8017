"""The numbers that the first release shipped. The hand-worked figures in these tests were worked from them.

A test with such figures takes its rules from here, so that it does not lean on what is shipped today. Where it cannot
hand rules over, as with a command or a new campaign, the `format_1` fixture ships these numbers for that test.
"""

import json
from pathlib import Path

from scarbook.rulesets import assemble, house_rules, shipped

_EXPORT = Path(__file__).parent / "campaign" / "released" / "format-1.json"
STORED = json.loads(_EXPORT.read_text(encoding="utf-8"))["records"]["rules"]["base"]


def _with_later_entries(stored, today):
    """Each stored entry as it was, beside the bodies, traits and presets that have been added since."""
    base = {section: entries | stored.get(section, {}) for section, entries in today.items()}
    for name, condition in today["conditions"].items():
        if "description" in condition:
            base["conditions"][name] = base["conditions"][name] | {"description": condition["description"]}
    return base | {"settings": base["settings"] | {"riders_meet_armor": False}, "wear": stored["wear"]}


BASE = _with_later_entries(STORED, shipped())
FORMAT_1 = assemble(BASE, {})


def format_1_with(house):
    """Format 1's numbers with these house changes."""
    return house_rules(house, BASE)
