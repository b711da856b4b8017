"""Finding the smallest change to the rules' numbers that meets some goals.

`numbers` is what may move and `goals` what must hold. `measuring` takes each reading once, `search` chooses what to
measure, with the help of `model` where there is too much to try, and `conflicts` explains a failure.
"""

from scarbook.odds.tuning.answer import Tuning
from scarbook.odds.tuning.goals import Effort, Gauge, Reading, Target
from scarbook.odds.tuning.numbers import Movable, movable
from scarbook.odds.tuning.search import tune

__all__ = ["Effort", "Gauge", "Movable", "Reading", "Target", "Tuning", "movable", "tune"]
