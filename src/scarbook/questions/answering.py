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
from scarbook.odds.questions.compare import check_variants
from scarbook.odds.questions.grid import Grid
from scarbook.questions.question import Compare, Question, Vary
from scarbook.questions.sources import SHIPPED, Sources
from scarbook.questions.varying import OwnValue, is_about_a_character
from scarbook.rulesets import Ruleset, assemble, differences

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
    if state and (sides[0].remaking or question.changes_rules or _varies_a_rule(question.compare)):
        report = replace(report, assumptions=(*report.assumptions, _REMADE))
    return Answered(state.revision if state else 0, found.method, _with_rules(found.data(), sources), report)


def _varies_a_rule(compare: Compare | None) -> bool:
    return any(vary and not is_about_a_character(vary.setting) for vary in (compare, compare and compare.also))


def _with_rules(data: dict[str, Any], sources: Sources | Mapping[str, Sources]) -> dict[str, Any]:
    """An answer's data, saying under which rules it was asked. Where several were compared, each side says its own."""
    if not isinstance(sources, Sources):
        return data | {"answers": {name: _with_rules(data["answers"][name], side) for name, side in sources.items()}}
    return data | {"rules": {"name": sources.rules_name, "changed": changed_rules(sources.rules)}}


def changed_rules(rules: Ruleset) -> dict[str, Any]:
    """Each value that the house rules change, by its path. What they remove is `None`."""
    return {path: new for path, _, new in differences(assemble(rules.base, {}), rules)} if rules.house else {}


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

    def ask(variant: Sources, progress: Progress) -> Answer:
        found = question.ask(variant, progress)
        for value in variant.own_values:
            value.check_used()
        return found

    return odds.compare(ask, variants, setting=vary.setting, setting_name=name, progress=progress)


def _variants(vary: Vary, sources: Sources) -> dict[str, Sources]:
    """The sources with each value of one setting."""
    if not vary.setting:
        raise BadInput("Say which setting those values are for.")
    values = odds.parse_values(vary.values)
    if is_about_a_character(vary.setting):
        check_variants(len(values))
        with located(sources.name_rule(vary.setting)):
            own = {value: OwnValue(vary.setting, value) for value in values}
        return {value: replace(sources, own_values=(*sources.own_values, one)) for value, one in own.items()}
    swept = odds.sweep(sources.rules, vary.setting, values)
    return {value: sources.under(rules, sources.rules_name) for value, rules in swept.items()}
