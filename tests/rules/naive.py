"""Heroes Bane written a second time, plainly and with its own numbers. It shares no code or data with Scarbook."""

MATERIALS = {"cloth": (1, 3), "leather": (2, 4), "mail": (3, 6), "plate": (4, 8), "hide": (2, None)}
BANDS = ["absorbed"] + ["light"] * 3 + ["minor"] * 3 + ["serious"] * 3 + ["critical"] * 2 + ["catastrophic"]
VIGOR = {"absorbed": 0, "light": 1, "minor": 2, "serious": 3, "critical": 4, "catastrophic": 6}
MORALE = {"serious": 1, "critical": 2, "catastrophic": 3}
PENALTY = {"serious": 1, "critical": 2, "catastrophic": 4}
HEALS = {"light": 1, "minor": 3, "serious": 14, "critical": 42, "catastrophic": None}
KINDS = {"arm": "weapon", "hand": "weapon", "leg": "mobility", "foot": "mobility", "tail": "mobility", "wing": "flight"}
TYPES = [
    "blunt", "slashing", "piercing", "crushing", "fire", "cold",
    "poison", "acid", "lightning", "sonic", "psychic", "attrition",
]  # fmt: skip
TIMED = {"staggered", "knockdown", "disoriented", "disarmed", "paralyzed", "panic", "burning"}
HINDER = {"staggered", "disoriented", "concussion", "shock", "impaired sight"}
LASTING = {"collapsed", "broken", "death risk", "madness"}


def effective(piece, damage, d6):
    p, material = piece["protection"], piece["material"]
    metal = material in ("mail", "plate")
    if damage == "slashing":
        return p + 2 if metal else p
    if damage == "piercing":
        return max(0, p + {"mail": 0, "plate": 1}.get(material, -1))
    if damage == "crushing":
        return p // 2 if metal else 0
    if damage == "fire":
        return p if material in ("leather", "hide") else 0
    if damage == "lightning":
        return 0 if metal and d6["conducts"] >= 4 else p
    if damage == "poison":
        return p if piece["sealed"] else 0
    return p


def number(amount, face):
    """An amount in a table. Every die in a table shows `face`."""
    return face if isinstance(amount, str) else amount


def cell(tables, kinds, column, damage, part, final):
    """The kind of the most particular table with this column and severity, and its cell. Of equals the last wins."""
    roles = ["limb"] if part in KINDS else ["vital"] if part in ("face", "head", "neck", "torso") else []
    for kind in kinds:
        for places in ([part], roles) if kind in ("both", "part") else ([],):
            for table in reversed(tables):
                if table["types"] != ([damage] if kind in ("both", "type") else []) or table["at"] != places:
                    continue
                if kind in ("both", "part") and (not places or (kind == "part" and damage == "poison")):
                    continue
                for (low, high), row in table["rows"].items():
                    if low <= final <= high and column in row:
                        return kind, row[column]
    return None, None


class Person:
    def __init__(self, vigor, morale, armor, tables=(), traits=(), riders_meet_armor=False):
        self.riders_meet_armor = riders_meet_armor
        self.tables, self.traits, self.seared = tables, list(traits), False
        self.vigor = self.top_vigor = vigor
        self.morale = self.top_morale = self.full_morale = morale
        self.armor = armor
        self.wounds, self.fractures = [], []
        self.timers, self.lasting = {}, set()
        self.chill = self.dose = self.dose_in = self.deprived = 0

    def all_of(self, key):
        """What each trait that has this key says."""
        return [trait[key] for trait in self.traits if trait.get(key)]

    def conditions(self):
        flags = {"chilled": self.chill, "poisoned": self.dose, "deprived": self.deprived, "fracture": self.fractures}
        on_wounds = {name for wound in self.wounds for name in wound["has"]}
        return set(self.timers) | self.lasting | on_wounds | {name for name, held in flags.items() if held}

    def penalties(self):
        kinds = {wound["kind"] for wound in self.wounds if wound["penalty"]}
        return {kind: max(w["penalty"] for w in self.wounds if w["kind"] == kind) for kind in kinds}

    def lose(self, vigor, morale):
        morale = 0 if self.all_of("fearless") else morale
        self.vigor, self.morale = max(0, self.vigor - vigor), max(0, self.morale - morale)
        if vigor and not self.vigor:
            self.lasting.add("collapsed")
        if morale and not self.morale:
            self.lasting.add("broken")

    def hit(self, damage, location, raw, d6, rider=None, rider_raw=0, rider_d6=None, pierces=0):
        self.spent = {}
        whole = [piece for piece in self.armor if piece["durability"] != 0]
        if self.part_of_a_blow(damage, location, raw, d6, whole, False, pierces) and rider:
            if rider == "poison" or not self.riders_meet_armor:
                whole = [piece for piece in whole if piece["sealed"] and rider == "poison"]
            self.part_of_a_blow(rider, location, rider_raw, rider_d6, whole, True, 0)

    def d20_needed(self, attacker, bonus, accuracy, defense, aim):
        bonus += accuracy - attacker.penalties().get("weapon", 0)
        bonus -= 2 if attacker.conditions() & HINDER else 0
        defense += max([piece["defense"] for piece in self.armor if piece["durability"] != 0], default=0)
        defense -= self.penalties().get("mobility", 0) + (2 if "knockdown" in self.timers else 0)
        return max(1, min(20, defense + aim - bonus))

    def part_of_a_blow(self, damage, location, raw, d6, armor, rider, pierces):
        if damage in ("psychic", "attrition"):
            location = None
        part = location and location.split()[-1]
        immune = {name for names in self.all_of("immune") for name in names}
        if damage in immune:
            return False
        raw += sum(added.get(damage, 0) + added.get("all", 0) for added in self.all_of("severity"))
        if self.all_of("no_vitals") and part not in KINDS:
            part = None
        shields = [piece for piece in armor if location in piece["covers"] and piece["adds"]]
        layers = [piece for piece in armor if location in piece["covers"] and not piece["adds"]]
        best = sorted(layers, key=lambda one: -effective(one, damage, d6))[:1]
        piece, takes_wear = [*best, *shields, None][0], [*shields, *best, None][0]
        protection = sum(effective(one, damage, d6) for one in best + shields)
        final = max(0, min(12, raw - max(0, protection - pierces)))
        band = BANDS[final]
        light, minor, serious, critical, worst = (final >= least for least in (1, 4, 7, 10, 12))
        vital, trunk = part in ("face", "head", "neck", "torso"), part in ("torso", "back", "groin")
        vigor, morale, gets = VIGOR[band], MORALE.get(band, 0), set()
        amounts, armors_say = {}, set()

        def when(test, *names):
            gets.update(names if test else ())

        when(worst, "collapsed")
        when(worst and part not in KINDS, "death risk")
        if damage in ("blunt", "crushing"):
            vigor += (1 if damage == "blunt" else 3) if light else 0
            when(serious, "fracture")
            if piece and raw >= 10 and not serious and d6["heavy impact"] >= 5:
                armors_say.add("fracture")
            when(critical and trunk, "bleeding" if damage == "blunt" else "organ damage")
            when(critical and damage == "crushing", "collapsed")
        elif damage == "slashing":
            when(serious or (minor and d6["bleeding"] >= 5), "bleeding")
        elif damage == "piercing":
            vigor += 2 if serious and vital else 0
            when(serious, "bleeding")
            when(serious and trunk, "organ damage")
            when(critical and vital, "death risk")
        elif damage == "fire":
            morale += 2 if light else 0
            when(serious and d6["panic"] >= 5, "panic")
            when(serious and part in ("face", "head", "neck"), "smoke inhalation")
            if piece and piece["material"] == "cloth":
                armors_say.add("burning")
        elif damage == "cold":
            amounts["chilled"], vigor = vigor, 0
            when(serious, "slowed")
        elif damage == "poison":
            amounts["poisoned"], vigor = vigor, 0
            when(serious, "hallucinating")
            when(critical, "paralyzed")
        elif damage == "acid":
            vigor += 1 if serious else 0
        elif damage == "lightning":
            when(light and d6["spasm"] >= 4, "staggered")
            when(critical, "paralyzed")
        elif damage == "sonic":
            vigor += 2 if light else 0
            when(minor, "disoriented")
            when(serious and trunk, "organ damage")
        elif damage == "psychic":
            vigor, morale = 0, VIGOR[band]
            gets.clear()
            when(critical, "panic")
            when(worst, "madness")
        else:
            vigor = morale = 0
            gets.clear()
            amounts["deprived"] = 3 if worst else 2 if serious else 1 if light else 0

        struck = None if rider else part
        if damage == "poison" or rider:
            part = None
        of_type = {"vigor": vigor, "morale": morale, "conditions": gets}
        vigor = 1 if serious and part in ("neck", "torso") else 0
        morale = 1 if serious and part in ("face", "groin") else 0
        gets = set()
        when(serious and part in ("face", "head"), "concussion")
        when(critical and part == "face", "impaired sight")
        when((minor and part in ("head", "groin")) or (critical and part == "tail"), "staggered")
        when(critical and part == "neck", "death risk")
        when(critical and part in ("torso", "back"), "shock")
        when((serious and part in ("back", "leg")) or (critical and part == "groin"), "knockdown")
        when(serious and part == "hand", "disarmed")
        when(critical and part == "wing", "grounded")
        of_part = {"vigor": vigor, "morale": morale, "conditions": gets}

        def look_up(column, *kinds):
            return cell(self.tables, kinds, column, damage, struck, final)

        face, listed = d6.get("table die"), []
        for column in of_type:
            for side, kinds in ((of_type, ("both", "type", "any")), (of_part, ("both", "part"))):
                kind, value = look_up(column, *kinds)
                if not kind:
                    continue
                side[column] = set() if column == "conditions" else 0
                if side is of_type and column == "conditions":
                    amounts = {}
                if side is of_type or kind == "part":
                    if column == "conditions":
                        listed += value
                    else:
                        side[column] = number(value, face)
        vigor, morale, gets = of_type["vigor"] + of_part["vigor"], of_type["morale"] + of_part["morale"], armors_say
        gets |= of_type["conditions"] | of_part["conditions"]
        rounds = dict.fromkeys(gets & TIMED, 2)
        for gain in listed:
            name, passes = gain["name"], not gain["on"] or d6["table d6"] >= gain["on"]
            if passes and gain["amount"] is not None:
                amounts[name] = amounts.get(name, 0) + number(gain["amount"], face)
            elif passes and gain["rounds"] != 0:
                gets.add(name)
                rounds[name] = max(rounds.get(name, 0), number(gain["rounds"] or 2, face))
        if damage in ("blunt", "crushing") and piece and raw >= 1:
            vigor = max(vigor, 1)
        for caps in self.all_of("cap"):
            vigor = min([vigor, *(caps[key] - self.spent.get(key, 0) for key in (damage, "all") if key in caps)])
        self.spent = {damage: vigor, "all": vigor}
        gets -= immune
        amounts = {name: amount for name, amount in amounts.items() if name not in immune}
        self.chill = min(12, self.chill + amounts.get("chilled", 0))
        self.dose_in = 2 if amounts.get("poisoned") and not self.dose else self.dose_in
        self.dose = min(12, self.dose + amounts.get("poisoned", 0))
        self.deprived = max(self.deprived, amounts.get("deprived", 0))

        if takes_wear and takes_wear["durability"] and damage != "poison":
            wear = 3 if critical else 1 if serious else 0
            wear += 2 if damage == "acid" or (damage == "fire" and piece["material"] == "cloth") else 0
            takes_wear["durability"] = max(0, takes_wear["durability"] - wear)

        wound = None
        if light:
            wound = {"location": location, "severity": final, "band": band, "days": HEALS[band]}
            wound |= {"kind": KINDS.get(part), "penalty": PENALTY.get(band, 0) if part in KINDS else 0}
            kind, penalty = look_up("penalty", "both", "part", "type", "any")
            if struck in KINDS and (kind == "both" or (kind and part)):
                wound |= {"kind": KINDS[struck], "penalty": number(penalty, face)}
            kind, heals = look_up("heals", "both", "part", "type", "any")
            if kind:
                wound["days"] = heals and number(heals[0], face) * {"day": 1, "week": 7}[heals[1]]
            self.seared |= any(damage in types for types in self.all_of("stopped_by"))
            wound["has"] = gets - TIMED - LASTING - {"fracture"}
            self.wounds.append(wound)
        if "fracture" in gets:
            self.fractures.append({"days": 14, "wound": wound})
        self.timers |= {name: max(rounds[name], self.timers.get(name, 0)) for name in gets & TIMED}
        self.lasting |= gets & LASTING
        self.lose(vigor, morale)
        return light

    def end_round(self):
        loss = min(3, sum("bleeding" in wound["has"] for wound in self.wounds))
        loss += ("burning" in self.timers) + (self.chill > 0)
        self.chill = max(0, self.chill - 1)
        if self.dose:
            self.dose_in -= 1
            if not self.dose_in:
                loss, self.dose = loss + self.dose, 0
        self.timers = {name: left - 1 for name, left in self.timers.items() if left > 1}
        self.lose(loss, 0)
        if not self.seared and "collapsed" not in self.lasting:
            self.vigor = min(self.top_vigor, self.vigor + max(self.all_of("regenerates"), default=0))
        self.seared = False

    def treat(self):
        for wound in self.wounds:
            wound["has"].discard("bleeding")
        self.timers.pop("burning", None)
        self.chill = self.dose = 0

    def end_day(self, rest):
        self.timers, self.seared = {}, False
        for aging in self.wounds + self.fractures:
            if aging["days"]:
                aging["days"] -= 1
        self.wounds = [wound for wound in self.wounds if wound["days"] != 0]
        self.fractures = [f for f in self.fractures if f["days"] or any(f["wound"] is w for w in self.wounds)]
        if self.deprived:
            self.lose(self.deprived, 0)
            self.top_morale = max(1, self.top_morale - (not self.all_of("fearless")))
            self.morale = min(self.morale, self.top_morale)
        elif rest:
            self.top_morale = min(self.full_morale, self.top_morale + 1)
            self.vigor = min(self.top_vigor, self.vigor + 2)
            self.morale = min(self.top_morale, self.morale + 1)
        if rest and "death risk" not in self.lasting:
            self.lasting -= {name for name, pool in (("collapsed", self.vigor), ("broken", self.morale)) if pool}
