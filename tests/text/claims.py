"""The words by which a sentence tells of a condition."""

import re

# Each pattern needs one of its conditions. This is a net for slips and no reader: a line whose image
# is too sly for it still lists the condition in its own `claims`.
_WORDS = {
    ("fracture",): r"fractur\w+|broken|breaks?|breaking|cracks?|cracked|cracking|shatter\w*|splinters?|smash\w+"
    r"|crunch\w*|fragments|(bone|rib)s? (snaps?|splits?)",
    ("bleeding",): r"bleed\w*|blood|bloody|artery|dripping|leaking|welling|streaming",
    ("collapsed", "knockdown"): r"falls?|fallen|topple\w*|sprawl\w*|prone|tumbles|keels|upends|heap|slumps"
    r"|(to|on|hits?|into) the ground|(goes|go|comes?|thrown|flung|sinks|slides) down|(body|victim|it) drops"
    r"|(owner|bearer|victim|body|rest) (down|over|flat)|knees|lying|lies",
    ("collapsed",): r"collaps\w+|no rising|stays toppled",
    (
        "disarmed",
    ): r"grip|lets go|its hold|hold(s|ing)? (anything|nothing|it)|(springs|jerks|blasted) open|fingers \w* ?wide",
    ("impaired sight",): r"blind\w*|sight|sightless|unseeing|dazzled|both eyes",
    ("concussion",): r"daze\w*|stupefied|stunned|wits|muddled|concuss\w+",
    ("staggered",): r"stagger\w*|lurch\w*|reel\w*|totter\w*|teeters|weaving|unsteady|off balance",
    ("disoriented",): r"bearings|dizz\w+|of direction|which way",
    ("paralyzed",): r"paraly\w+|rigid|motionless|unmoving|unable to stir|(will not|nothing can) move|perfectly still",
    ("grounded",): r"flight|flier|aloft|fly on|cannot lift|lift nothing",
    ("organ damage",): r"organs?|ruptur\w+|kidney|pierced lung",
    ("shock",): r"shock|clammy",
    ("death risk",): r"life|lifeless|alive|death\w*|dying|fatal|mortal|surviv\w+|live on|for good",
    ("smoke inhalation",): r"cough\w*|hacking|choking|breath of smoke",
    ("burning",): r"ablaze|alight|on fire|catches fire",
    ("slowed",): r"slow|sluggish",
    ("hallucinating",): r"hallucinat\w+|visions",
    ("panic",): r"panic\w*|terror|terrified",
    ("madness",): r"mad|madness|insan\w+",
}


def told(text):
    """Each claim word in `text`, with the conditions of which it needs one."""
    return [
        (found.group(), conditions)
        for conditions, words in _WORDS.items()
        if (found := re.search(rf"\b({words})\b", text, re.IGNORECASE))
    ]
