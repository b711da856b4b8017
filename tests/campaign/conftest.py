import pytest

from benchmarks.harness import EXAMPLES
from scarbook import Add, Campaign
from scarbook.formats.rosters import read_roster


@pytest.fixture
def campaign():
    with Campaign.create(seed=1) as made:
        made.do(Add(read_roster(EXAMPLES / "ambush.toml")))
        yield made
