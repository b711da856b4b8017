"""The words by which a sentence takes it that its target has blood, flesh or fear."""

import re

_WORDS = {
    # Blood stands for a living body, so it takes in breath and pain as well.
    "blood": r"blood\w*|bleed\w*|veins?|arter\w+|pulse|heart\w*|bruis\w+|swell\w*|swollen|welts?|weals?|red|crimson"
    r"|scarlet|breath\w*|lungs?|windpipe|cough\w*|wheeze|pain\w*|agony|hurts?|ach(e|es|ing)|sting\w*|throb\w*|sores?"
    r"|smart(s|ing)|tender|raw|numb\w*|nausea|sick\w*|blister\w*|fever\w*|sweat|life|lifeless|live|alive|dying"
    r"|surviv\w+|mortal|fatal|dripping|leaking|welling|streaming|clammy",
    "flesh": r"flesh|\w*skin|skins|skinned|meat|fat|muscles?|sinews?|tendons?|nerves|gristle|\w*bones?|marrow|ribs?"
    r"|skull|spine|scalp|organs?|vitals|brain|stomach|belly|throat|mouth|tongue|teeth|eyes?|jaws?|joints?|limbs?"
    r"|fingers?|knees?|hips?|scars?|stitch\w*",
    "fear": r"fear\w*|afraid|fright\w*|dread|terror|terrified|panic\w*|courage|alarm\w*|horror|nightmare|hope"
    r"|madness|flinch\w*|winc\w+|spirits|dignity",
}


def assumed(text):
    """Which of blood, flesh and fear the words of `text` take for granted."""
    return {what for what, words in _WORDS.items() if re.search(rf"\b({words})\b", text, re.IGNORECASE)}
