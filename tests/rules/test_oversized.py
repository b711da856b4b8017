"""Files that are small on disk and huge to read are refused with a sentence."""

import pytest

from scarbook import BadInput, house_rules
from scarbook.reading import parse_toml

FILES = {
    "dotted key": (".".join("a" * 2000) + " = 1", "nested too deeply"),
    "quoted header": ("[" + " . ".join(['"a\\""', "'b'"] * 1000) + "]", "nested too deeply"),
    "hexadecimal": ("settings.vigor = 0x" + "f" * 9000, "settings.vigor: .* must be a whole number"),
    "hexadecimal in a list": ("settings = [0x" + "f" * 9000 + "]", "settings: A table"),
    "accents": ("settings.body = 'a" + "\u0315\u0300" * 200_000 + "'", "settings.body: .* must be one line"),
    "long list": ("parts.head.adjoins = [" + "'neck'," * 30_001 + "]", "at most 30,000 items"),
}


@pytest.mark.parametrize("name", FILES)
def test_it_is_refused(name):
    text, complaint = FILES[name]
    with pytest.raises(BadInput, match=complaint):
        house_rules(parse_toml(text))


def test_prose_with_many_full_stops_is_no_dotted_key():
    prose = "It aches. " * 200 + "." * 200
    assert parse_toml(f'text = "{prose}"') == {"text": prose}
