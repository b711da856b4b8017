"""Fights played one blow at a time, through the rules that run at the table.

The attack roll is written out again here on purpose, so that it checks the simulator.
"""

from collections import Counter
from random import Random

from msgspec.structs import replace

from scarbook.characters import blow_of
from scarbook.dice import TableDice
from scarbook.heroes_bane import end_round, strike, suffer


def random_enemy(random, enemies, fighters):
    return random.choice(enemies)


def first_attack(random, attacker):
    return attacker.attacks[0]


def one_fight(rules, characters, random, choose=random_enemy, attack_of=first_attack):
    """The winning side or `None`, the rounds played, and each fighter at the end.

    `choose` picks a target, and may be a dict of such functions by side.
    """
    fighters = [one.fighter for one in characters]
    standing = [at for at, fighter in enumerate(fighters) if not fighter.out]
    order = [at for at, one in enumerate(characters) for _ in range(one.turns)]
    random.shuffle(order)
    rounds = 0

    def sides():
        return {characters[at].side for at in standing}

    while len(sides()) > 1 and rounds < rules.fight.rounds:
        rounds += 1
        for at in order:
            attacker, own = characters[at], fighters[at]
            held = [rules.conditions[name] for name in {condition.name for condition in own.conditions}]
            enemies = [other for other in standing if characters[other].side != attacker.side]
            if at not in standing or not enemies or not attacker.attacks or any(rule.stops_attack for rule in held):
                continue
            other = (choose[attacker.side] if isinstance(choose, dict) else choose)(random, enemies, fighters)
            target, attack, d20 = fighters[other], attack_of(random, attacker), random.randint(1, 20)
            penalty = sum(own.penalties.get(kind, 0) for kind in rules.fight.attack_penalties)
            penalty += rules.fight.hindrance * any(rule.hinders for rule in held) + sum(rule.attack for rule in held)
            defense = rules.fight.defense if characters[other].defense is None else characters[other].defense
            defense += max((piece.defense for piece in target.armor if piece.intact), default=0)
            defense -= sum(target.penalties.get(kind, 0) for kind in rules.fight.defense_penalties)
            defense -= sum(rules.conditions[name].defense for name in {one.name for one in target.conditions})
            if attack.at and rules.fight.aim:
                defense += rules.parts[attack.at.split()[-1]].aim
            if d20 == 20 or d20 + attacker.attack_bonus + attack.accuracy - penalty >= defense:
                blow = replace(blow_of(attack), natural_20="severity" if d20 == 20 else None)
                fighters[other] = suffer(rules, target, strike(rules, target, blow, TableDice(random)))
                if fighters[other].out:
                    standing.remove(other)
        if len(sides()) > 1:
            fighters = [end_round(rules, one)[0] if one.conditions or one.traits else one for one in fighters]
            standing = [at for at in standing if not fighters[at].out]
    return sides().pop() if len(sides()) == 1 else None, rounds, fighters


def wins(rules, characters, trials, seed):
    random = Random(seed)
    found = Counter(one_fight(rules, characters, random)[0] for _ in range(trials))
    return {side: count / trials for side, count in found.items()}
