"""Answering a question: once, or under each of the variants that it is to be compared across."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from scarbook import odds
from scarbook.errors import BadInput, located
from scarbook.names import fold, listed
from scarbook.odds import Answer, Progress, Report
from scarbook.odds.progress import share
from scarbook.odds.questions.grid import Grid
from scarbook.questions.question import Compare, Question, Vary
from scarbook.questions.sources import SHIPPED, Sources
from scarbook.rulesets import assemble

_REMADE = (
    "Any character from the campaign is made again under these rules. They keep their wounds, conditions and losses, "
    "and any value of their own that the rules did not give them."
)


class Answered(Struct, frozen=True):
    """`data` is what `scarbook odds ... --json` prints. `revision` is the campaign's when it was asked."""

    revision: int
    method: Literal["exact", "simulated"]
    data: dict[str, Any]
    report: Report


def answer(question: Question, sources: Sources | Mapping[str, Sources], progress: Progress) -> Answered:
    """The answer from these sources, or from several side by side. This is the heavy part, for a worker to run."""
    # Every side of a comparison gets the same seed.
    question = replace(question, seed=odds.chosen_seed(question.seed))
    if isinstance(sources, Sources) and question.compare == Compare():
        sources = _with_and_without_house_rules(sources)
    if isinstance(sources, Sources):
        found = _varied(question, sources, progress) if question.compare else question.ask(sources, progress)
        sides = [sources]
    else:
        found = odds.compare(question.ask, sources, progress=progress)
        sides = list(sources.values())
    report, state = found.report(), sides[0].state
    report = replace(report, basis=f"{report.basis}. Under {listed([side.rules_name for side in sides], 'and')}")
    if state and (question.compare or sides[0].remaking):
        report = replace(report, assumptions=(*report.assumptions, _REMADE))
    return Answered(state.revision if state else 0, found.method, found.data(), report)


def _with_and_without_house_rules(sources: Sources) -> dict[str, Sources]:
    return {
        "as shipped": sources.under(assemble(sources.rules.base, {}), SHIPPED),
        "house rules": sources.under(sources.rules, sources.rules_name),
    }


def _varied(question: Question, sources: Sources, progress: Progress) -> Answer:
    assert question.compare
    first, second = question.compare, question.compare.also
    if second is None:
        return _across(first, question, sources, progress)
    if fold(first.setting) == fold(second.setting):
        raise BadInput("A grid takes two different settings.")
    variants, rows = _variants(first, sources), {}
    for number, (value, variant) in enumerate(variants.items()):
        part = share(progress, number / len(variants), (number + 1) / len(variants))
        with located(f"Under {sources.name_rule(first.setting)} = {value}"):
            rows[value] = _across(second, question, variant, part)
    return Grid(first.setting, rows, sources.name_rule(first.setting))


def _across(vary: Vary, question: Question, sources: Sources, progress: Progress) -> odds.Comparison:
    variants, name = _variants(vary, sources), sources.name_rule(vary.setting)
    return odds.compare(question.ask, variants, setting=vary.setting, setting_name=name, progress=progress)


def _variants(vary: Vary, sources: Sources) -> dict[str, Sources]:
    """The sources with each value of one setting."""
    if not vary.setting:
        raise BadInput("Say which setting those values are for.")
    swept = odds.sweep(sources.rules, vary.setting, odds.parse_values(vary.values))
    return {value: sources.under(rules, sources.rules_name) for value, rules in swept.items()}
