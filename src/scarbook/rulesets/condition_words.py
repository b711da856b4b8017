"""What a condition means, and what Scarbook does about it. The second follows from its numbers, so it stays true."""

from functools import lru_cache

from scarbook.names import counted, listed
from scarbook.rulesets.check import BROKEN, COLLAPSED, DEATH_RISK
from scarbook.rulesets.house import shipped
from scarbook.rulesets.schema import ConditionRule, Ruleset

REMINDER = "A reminder only: Scarbook changes no number for it."

_LASTS = {
    "wound": "until its wound heals",
    "treated": "until its wound is treated",
    "draining": "until its amount runs out, by 1 a round",
    "cleared": "until cleared",
}
_BUILT_IN = {
    COLLAPSED: "Takes no turns, and cannot attack.",
    BROKEN: "Counts as out of the fight, and cannot attack.",
    DEATH_RISK: "The GM settles whether they live. Until then, rest ends neither collapsed nor broken.",
}


def condition_description(rules: Ruleset, name: str) -> str:
    """The group's words for a condition. Rules that were stored with none have ours."""
    return rules.conditions[name].description or str(shipped()["conditions"].get(name, {}).get("description", ""))


@lru_cache(maxsize=1024)
def condition_does(rules: Ruleset, name: str) -> str:
    """How long a condition lasts, and all that Scarbook does about it.

    >>> from scarbook.rulesets import default_rules
    >>> condition_does(default_rules(), "smoke inhalation")
    'Until its wound heals. A reminder only: Scarbook changes no number for it.'
    """
    rule = rules.conditions[name]
    hindrance = rules.fight.hindrance if rule.hinders else 0
    acts = [
        _BUILT_IN.get(name),
        rule.stops_attack and name not in (COLLAPSED, BROKEN) and "Cannot attack.",
        hindrance and f"Hindered: −{hindrance} to attack, once for all that hinders.",
        rule.attack and f"−{rule.attack} to attack.",
        rule.defense and f"−{rule.defense} Defense.",
        rule.played_out and f"Left to run, it leaves {rule.played_out}.",
    ]
    costs = rule.pressing or rule.daily_vigor or rule.daily_max_morale
    sentences = [str(sentence) for sentence in acts if sentence] or ([] if costs else [REMINDER])
    return " ".join([condition_words(rule), *sentences])


def condition_words(rule: ConditionRule) -> str:
    pools = {"Vigor": rule.vigor, "Morale": rule.morale}
    daily = {"Vigor": rule.daily_vigor, "maximum Morale": rule.daily_max_morale}
    cost, each_day = (listed([f"−{n} {pool}" for pool, n in some.items() if n], "and") for some in (pools, daily))
    if rule.lasts == "delayed":
        words = [f"{cost} for each point of it (at most {rule.most}), after {counted(rule.rounds, 'round')}"]
    else:
        each = f" for each wound (at most {rule.most})" if rule.on_wound else ""
        words = [cost and f"{cost} a round{each}", _LASTS.get(rule.lasts) or f"for {counted(rule.rounds, 'round')}"]
    if each_day:
        words.insert(0, f"{each_day} a day")
    if rule.days:
        words.append(f"at least {counted(rule.days, 'day')}")
    text = ", ".join(filter(None, words))
    aside = " Its amount multiplies the Vigor." if rule.daily_vigor else ""
    return f"{text[0].upper()}{text[1:]}.{aside}"
