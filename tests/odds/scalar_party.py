"""A party's fights and recovery, one blow and one day at a time, with nothing taken from `scarbook.odds`.

Blows, rounds and days are the real rules'. The attack roll and the order of play are written out again here.
"""

from msgspec.structs import replace

from scarbook.dice import TableDice
from scarbook.heroes_bane import Blow, end_day, end_round, play_out, strike, suffer

NEVER = float("inf")


def fight(rules, party, foes, random, *, foes_go_for_the_weakest=False, party_aims_at=None):
    """Whether the party wins, and each hero's fighter at the end."""
    cast, heroes = party + foes, range(len(party))
    now = [one.fighter for one in cast]
    order = [at for at, one in enumerate(cast) for _ in range(one.turns)]
    random.shuffle(order)

    def standing(of_the_party):
        return [at for at, one in enumerate(now) if (at in heroes) == of_the_party and not one.out]

    for _ in range(rules.fight.rounds):
        for at in order:
            is_hero = at in heroes
            enemies = standing(not is_hero)
            if not enemies or now[at].out or any(rules.conditions[one.name].stops_attack for one in now[at].conditions):
                continue
            weakest = foes_go_for_the_weakest and not is_hero
            on = min(enemies, key=lambda other: now[other].vigor) if weakest else random.choice(enemies)
            attack, d20 = cast[at].attacks[0], random.randint(1, 20)
            aim = party_aims_at if is_hero else None
            to_reach = _defense(rules, cast[on], now[on]) + (rules.parts[aim].aim if aim else 0)
            if d20 == 20 or d20 + cast[at].attack_bonus + attack.accuracy - _penalty(rules, now[at]) >= to_reach:
                twenty = "severity" if d20 == 20 else None
                blow = Blow(attack.type, aim, attack.modifier, attack.rider, twenty, pierces=attack.pierces)
                now[on] = suffer(rules, now[on], strike(rules, now[on], blow, TableDice(random)))
        if standing(True) and standing(False):
            now = [end_round(rules, one)[0] if one.conditions else one for one in now]
        if not (standing(True) and standing(False)):
            break
    return bool(standing(True)) and not standing(False), now[: len(party)]


def _held(rules, fighter):
    return [rules.conditions[name] for name in {one.name for one in fighter.conditions}]


def _penalty(rules, fighter):
    held = _held(rules, fighter)
    hindrance = rules.fight.hindrance if any(rule.hinders for rule in held) else 0
    return fighter.penalties.get("weapon", 0) + hindrance + sum(rule.attack for rule in held)


def _defense(rules, character, fighter):
    shield = max((piece.defense for piece in fighter.armor if piece.intact), default=0)
    own = rules.fight.defense if character.defense is None else character.defense
    return own + shield - fighter.penalties.get("mobility", 0) - sum(rule.defense for rule in _held(rules, fighter))


def treated(rules, fighter):
    kept = (one for one in fighter.conditions if not rules.conditions[one.name].pressing)
    return replace(fighter, conditions=tuple(kept))


def days_until_fit(rules, fighter):
    """Rest them until nothing is left to heal."""
    if any(wound.days_left is None for wound in fighter.wounds):
        return NEVER
    fighter, days = treated(rules, fighter), 0
    while (
        fighter.wounds
        or any(one.days for one in fighter.conditions)
        or (fighter.vigor, fighter.morale) != (fighter.max_vigor, fighter.max_morale)
    ):
        fighter, days = end_day(rules, fighter), days + 1
    return days


def durability(fighter):
    return sum(piece.durability or 0 for piece in fighter.armor)


class Run:
    """One party's way through some encounters. `rests` has the days, and whether they are treated, for each gap."""

    def __init__(self, rules, party, encounters, random, rests=(), **policies):
        self.gave_out_at = None
        self.down = [False] * len(party)
        self.broken = [False] * len(party)
        self.able, self.armor_lost_in = [], []
        now = [one.fighter for one in party]
        for number, foes in enumerate(encounters):
            if number:
                days, is_treated = rests[number - 1]
                now = [treated(rules, one) if is_treated else play_out(rules, one)[0] for one in now]
                now = [replace(one, conditions=tuple(c for c in one.conditions if not c.rounds)) for one in now]
                self._note_falls(now)
                for _ in range(days):
                    now = [end_day(rules, one) for one in now]
            self.able.append(sum(not one.out for one in now))
            arriving = [replace(one, fighter=fighter) for one, fighter in zip(party, now, strict=True)]
            won, now = fight(rules, arriving, foes, random, **policies)
            self.armor_lost_in.append(sum(durability(one.fighter) for one in arriving) - sum(map(durability, now)))
            self._note_falls(now)
            if not won:
                self.gave_out_at = number
                break
        self.ends = now
        pairs = [(one.fighter, end) for one, end in zip(party, now, strict=True)]
        self.death_risk = [end.has("death risk") for end in now]
        self.lasting_wound = [any(w.lasting and w.number > old.wounds_taken for w in end.wounds) for old, end in pairs]
        self.armor_lost = [durability(old) - durability(end) for old, end in pairs]
        self.days = [days_until_fit(rules, end) for end in now]

    def _note_falls(self, fighters):
        self.down = [was or one.down for was, one in zip(self.down, fighters, strict=True)]
        self.broken = [was or one.has("broken") for was, one in zip(self.broken, fighters, strict=True)]
