"""The five labels of difficulty. Their thresholds are in the rules."""

from typing import Literal, get_args

from scarbook.rulesets import Ruleset

Difficulty = Literal["easy", "fair", "hard", "deadly", "hopeless"]
LABELS: tuple[Difficulty, ...] = get_args(Difficulty)


def limits(rules: Ruleset) -> dict[Difficulty, float]:
    """For each label but the last, the chance of losing that a fight stays under."""
    return {label: getattr(rules.difficulty, label) / 100 for label in LABELS[:-1]}


def label_for(rules: Ruleset, loses: float, anyone_down: float) -> Difficulty:
    """The mildest label that fits.

    >>> from scarbook.rulesets import default_rules
    >>> [label_for(default_rules(), 0.005, down) for down in (0.1, 0.25)], label_for(default_rules(), 0.5, 1)
    (['easy', 'fair'], 'hopeless')
    """
    few_fall = anyone_down < rules.difficulty.easy_down / 100
    fitting = (label for label, limit in limits(rules).items() if loses < limit and (few_fall or label != "easy"))
    return next(fitting, LABELS[-1])


def about_labels(rules: Ruleset) -> str:
    limit = rules.difficulty
    return (
        f"The labels are a house rule. A fight is easy if the party loses under {limit.easy}% of the time and anyone "
        f"goes down under {limit.easy_down}%. It is fair if it loses under {limit.fair}%, hard under {limit.hard}%, "
        f"deadly under {limit.deadly}%, and otherwise hopeless."
    )
