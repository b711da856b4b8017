"""Exact odds and simulation, derived from the rules that run at the table.

There is one function for each question, and each returns an `Answer`. Its `data()` is the JSON, and its `report()`
is what `as_csv`, `as_image`, the terminal and the web table show. Long work calls `progress` with the share that
is done, and stops if that raises. NumPy and Matplotlib load only when they are first needed.
"""

from scarbook.odds.engine.policies import Policies
from scarbook.odds.preparing.difficulty import DifficultyOdds, difficulty_odds
from scarbook.odds.preparing.how_many import HowManyOdds, how_many_odds
from scarbook.odds.preparing.replay import Replay, replay_fights
from scarbook.odds.preparing.rests import Rest
from scarbook.odds.preparing.series import SeriesOdds, Stage, series_odds
from scarbook.odds.progress import Cancelled, Progress, TooLarge
from scarbook.odds.promises import PROMISES, Finding, Promise
from scarbook.odds.questions.aim import AimOdds, Ranking, aim_odds
from scarbook.odds.questions.bag import BagOdds, bag_odds
from scarbook.odds.questions.balance import BalanceOdds, balance_odds
from scarbook.odds.questions.blow import BlowOdds, blow_odds
from scarbook.odds.questions.compare import AskUnderRules, Comparison, compare, parse_values, sweep
from scarbook.odds.questions.endure import EndureOdds, Until, endure_odds
from scarbook.odds.questions.fight import FightOdds, fight_odds
from scarbook.odds.questions.matchups import MatchupOdds, matchup_odds, wearing
from scarbook.odds.questions.performances import PerformanceOdds, performance_odds, with_injury
from scarbook.odds.questions.scenario import Scenario, load_scenario, read_scenario
from scarbook.odds.questions.threat import Threat, standard_heroes, threat_of
from scarbook.odds.report import Answer, Cell, Chart, Report, ReportTable, Series, as_csv, percent
from scarbook.odds.report.charts import ImageFormat, as_image
from scarbook.odds.report.intervals import chosen_seed

# The short names under which scripts know these two.
Question = AskUnderRules
Table = ReportTable

__all__ = [
    "PROMISES",
    "AimOdds",
    "Answer",
    "AskUnderRules",
    "BagOdds",
    "BalanceOdds",
    "BlowOdds",
    "Cancelled",
    "Cell",
    "Chart",
    "Comparison",
    "DifficultyOdds",
    "EndureOdds",
    "FightOdds",
    "Finding",
    "HowManyOdds",
    "ImageFormat",
    "MatchupOdds",
    "PerformanceOdds",
    "Policies",
    "Progress",
    "Promise",
    "Question",
    "Ranking",
    "Replay",
    "Report",
    "ReportTable",
    "Rest",
    "Scenario",
    "Series",
    "SeriesOdds",
    "Stage",
    "Table",
    "Threat",
    "TooLarge",
    "Until",
    "aim_odds",
    "as_csv",
    "as_image",
    "bag_odds",
    "balance_odds",
    "blow_odds",
    "chosen_seed",
    "compare",
    "difficulty_odds",
    "endure_odds",
    "fight_odds",
    "how_many_odds",
    "load_scenario",
    "matchup_odds",
    "parse_values",
    "percent",
    "performance_odds",
    "read_scenario",
    "replay_fights",
    "series_odds",
    "standard_heroes",
    "sweep",
    "threat_of",
    "wearing",
    "with_injury",
]
