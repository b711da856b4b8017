"""Reading a goal's figure from a question, under each variant of the rules that a tuning tries."""

from collections.abc import Sequence
from math import sqrt

from msgspec.structs import replace

from scarbook import odds
from scarbook.odds import Answer, Cell, Progress
from scarbook.odds.progress import unwatched
from scarbook.odds.questions import aim, endure
from scarbook.odds.questions.balance import figure_cell
from scarbook.odds.report import chance_cell
from scarbook.odds.tuning import Effort, Reading
from scarbook.questions.attacks import BlowQuestion, EndureQuestion
from scarbook.questions.balance import BalanceQuestion
from scarbook.questions.question import Question
from scarbook.questions.sources import Sources
from scarbook.rulesets import Ruleset

ROUGH_TRIALS = 2000
_ROUGH_SHARE_OF_BALANCE = 2
"""Most of the time that the promises take goes on tables, so fewer fights than this would save little."""
_MARKS = {"median": 0.5, "worst tenth": 0.1}
"""The figures of `endure` that are the round by which so many have fallen."""


class QuestionGauge:
    """Any question's figures, by the names that a comparison gives them."""

    def __init__(self, question: Question, sources: Sources) -> None:
        self._question, self._sources = question, sources

    def offered(self) -> dict[str, Cell]:
        """The figures that a goal can name."""
        return self._ask(self._sources.rules, Effort(0, rough=True), unwatched).figures()

    def __call__(
        self, rules: Ruleset, figures: Sequence[str], effort: Effort, progress: Progress
    ) -> dict[str, Reading]:
        found = self._ask(rules, effort, progress)
        cells = self._absent(rules) | found.figures()
        trials = None if found.method == "exact" else getattr(found, "trials", aim.TRIALS)
        return {figure: _reading(cells.get(figure, Cell("no figure")), trials) for figure in figures}

    def _absent(self, rules: Ruleset) -> dict[str, Cell]:
        """Figures that an answer leaves out when they are 0."""
        return {}

    def _ask(self, rules: Ruleset, effort: Effort, progress: Progress) -> Answer:
        question = replace(self._question, seed=effort.seed)
        if effort.rough and hasattr(question, "trials"):
            question = replace(question, trials=min(ROUGH_TRIALS, question.trials or ROUGH_TRIALS))
        return question.ask(self._under(rules), progress)

    def _under(self, rules: Ruleset) -> Sources:
        return self._sources.under(rules, self._sources.rules_name)


def is_chance(cell: Cell) -> bool:
    return cell.text.endswith("%")


def _reading(cell: Cell, trials: int | None) -> Reading:
    """An average is taken to vary from trial to trial by no more than its own size."""
    if trials is None or cell.value is None:
        return Reading(cell.value, cell.text, exact=trials is None)
    spread = sqrt(cell.value * (1 - cell.value) + 1 / trials) if is_chance(cell) else abs(cell.value)
    return Reading(cell.value, cell.text, exact=False, error=spread / sqrt(trials))


class _BlowGauge(QuestionGauge):
    def offered(self) -> dict[str, Cell]:
        return self._absent(self._sources.rules) | super().offered()

    def _absent(self, rules: Ruleset) -> dict[str, Cell]:
        return dict.fromkeys(rules.conditions, chance_cell(0))


class _EndureGauge(QuestionGauge):
    """It offers every round, and works out the life of armor only for a goal that is about that."""

    _question: EndureQuestion

    def offered(self) -> dict[str, Cell]:
        found = self._question.ask(self._under(self._sources.rules), unwatched)
        return found.figures() | self._by_round(found)

    def __call__(
        self, rules: Ruleset, figures: Sequence[str], effort: Effort, progress: Progress
    ) -> dict[str, Reading]:
        question = replace(self._question, seed=effort.seed)
        if effort.rough and question.simulate:
            question = replace(question, simulate=min(ROUGH_TRIALS, question.simulate))
        of_falling = {*_MARKS, *map(self._round_name, range(1, question.rounds + 1))}
        found = question.ask(self._under(rules), progress, details=not of_falling.issuperset(figures))
        by_round, cells = self._by_round(found), found.figures()

        def reading(figure: str) -> Reading:
            if figure in by_round:
                return _reading(by_round[figure], found.trials)
            if figure in _MARKS:
                return _round_reading(cells[figure], question.rounds, not found.trials, _is_on_edge(found, figure))
            return _round_reading(cells[figure], endure.MAX_ROUNDS, found.pieces_exact, not found.pieces_exact)

        return {figure: reading(figure) for figure in figures}

    def _round_name(self, number: int) -> str:
        return f"{self._question.until} by round {number}"

    def _by_round(self, found: odds.EndureOdds) -> dict[str, Cell]:
        return {self._round_name(at): chance_cell(chance) for at, chance in enumerate(found.down_by_round, 1)}


def _round_reading(cell: Cell, last: int, exact: bool, on_edge: bool) -> Reading:
    """What comes after the `last` round counts as in the next, which is past any bound that a goal can have."""
    return Reading(cell.value or last + 1, cell.text, exact, error=0.5 if on_edge else 0)


def _is_on_edge(found: odds.EndureOdds, figure: str) -> bool:
    """Whether another seed could put this figure in another round."""
    return any(low <= _MARKS[figure] <= high for low, high in found.intervals)


class _PromiseGauge(QuestionGauge):
    _question: BalanceQuestion

    def __call__(
        self, rules: Ruleset, figures: Sequence[str], effort: Effort, progress: Progress
    ) -> dict[str, Reading]:
        trials = self._question.trials
        trials = max(1, trials // _ROUGH_SHARE_OF_BALANCE) if effort.rough else trials
        question = replace(self._question, promises=tuple(figures), trials=trials, seed=effort.seed)
        found = question.ask(self._under(rules), progress)
        assert isinstance(found, odds.BalanceOdds)
        return {
            one.name: Reading(
                one.figure,
                one.obstacle or figure_cell(one).text,
                exact=found.method == "exact" and one.figure is not None,
                error=one.error,
                cases=tuple(one.cases.values()),
            )
            for one in found.promises
        }


def gauge_of(question: Question, sources: Sources) -> QuestionGauge:
    kinds = {BlowQuestion: _BlowGauge, EndureQuestion: _EndureGauge, BalanceQuestion: _PromiseGauge}
    return kinds.get(type(question), QuestionGauge)(question, sources)
