"""The odds page. A worker answers each question, while the page shows how far it has come."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from scarbook.campaign import State
from scarbook.characters import attack_words, is_foe
from scarbook.errors import BadInput, ScarbookError
from scarbook.heroes_bane import anatomy
from scarbook.heroes_bane.effects import named_effects
from scarbook.names import pick
from scarbook.odds import as_csv, as_image
from scarbook.reading import load
from scarbook.rulesets import values
from scarbook.web.downloads import download
from scarbook.web.forms import Asked, Form, Sent
from scarbook.web.pages.rules.rule_words import in_words
from scarbook.web.questions import QUESTIONS, Answered, Question, answer, in_the_fight
from scarbook.web.rendering import done, page
from scarbook.web.server.jobs import Job
from scarbook.web.server.keys import AsGM, table_of

router = APIRouter(prefix="/odds")

_PATIENCE_SECONDS = 0.7
"""Most answers come within this, and are shown with no progress bar in between."""
_CARRIED = ("target", "weapon", "at", "modifier")
_SWEPT = ("settings", "bands", "materials", "types", "conditions", "fight", "rhuna")


@router.get("")
def odds(request: Request, campaign: AsGM, form: Asked) -> Response:
    state = campaign.state()
    offered = [name for name in QUESTIONS if ("rhuna" if name == "bag" else "heroes bane") in state.scene.games]
    job = table_of(request).backroom.answers.get(form.get("_job"))
    found, problem = None, ""
    if job and not job.cancelled and job.finished():
        try:
            found = job.future.result()
        except ScarbookError as error:
            problem = str(error)
    return page(
        request,
        campaign,
        "odds/odds.html",
        form=form,
        offered=offered,
        asking=form.get("_ask") if form.get("_ask") in offered else offered[0],
        carried=urlencode([pair for pair in form.pairs if pair[0] in _CARRIED and pair[1]]),
        query=request.url.query,
        job=job,
        found=found,
        problem=problem,
        worded=partial(_worded, [form.get("compare.setting"), *(path for path, _, _ in named_effects(state.rules))]),
        **_choices(state),
    )


@router.post("/ask")
def ask(request: Request, campaign: AsGM, form: Sent) -> Response:
    backroom, question = table_of(request).backroom, _question(form)
    if (before := backroom.answers.get(form.get("_job"))) and not before.finished():
        before.cancel()
    job = backroom.odds.start(answer, question, campaign.state(), watched=True)
    job.finished(_PATIENCE_SECONDS)
    asked = [(name, value) for name, value in form.pairs if value and name not in ("_job", "_request")]
    return done(go=f"/odds?{urlencode([*asked, ('_job', backroom.answers.put(job))])}")


@router.post("/stop")
def stop(request: Request, _: AsGM, form: Sent) -> Response:
    table_of(request).backroom.answers[form.get("_job")].cancel()
    return done()


@router.get("/answer.csv")
def csv(request: Request, _: AsGM, job: str) -> Response:
    return download("odds.csv", "\ufeff" + as_csv(_answered(table_of(request).backroom.answers[job]).report))


@router.get("/chart.png")
def chart(request: Request, _: AsGM, job: str) -> Response:
    backroom = table_of(request).backroom
    return download("odds.png", backroom.files.run(as_image, _answered(backroom.answers[job]).report, "png"))


def _answered(job: Job[Answered]) -> Answered:
    if not job.finished():
        raise BadInput("That question has no answer yet.")
    return job.future.result()


def _worded(paths: list[str], text: str) -> str:
    """A report names rules by their paths, which is how the command line sets them."""
    for path in sorted(filter(None, paths), key=len, reverse=True):
        if path in text:
            text = text.replace(path, " › ".join(in_words(path)))
    return text


def _question(form: Form) -> Question:
    kind = pick(form.get("_ask"), QUESTIONS, "question")
    data = form.data()
    if data.pop("weapon", None):
        source, _, name = form.get("weapon").partition(":")
        data |= {source: name} if source in ("type", "attack") else {"by": source, "attack": name}
    if form.get("_shipped"):
        if "compare" in data:
            raise BadInput("Compare either one number’s values, or your rules with the shipped ones.")
        data["compare"] = {}
    if kind == "fight" and "characters" not in data:
        raise BadInput("Choose who fights.")
    return load(data, QUESTIONS[kind])


def _choices(state: State) -> dict[str, Any]:
    rules, everyone = state.rules, list(state.characters.values())
    party = [one for one in everyone if not is_foe(rules, one)]
    numbers: dict[str, dict[str, str]] = {}
    for path, value in values(rules).items():
        if type(value) is int and path.split(".")[0] in _SWEPT:
            numbers.setdefault(in_words(path)[0], {})[path] = f"{' › '.join(in_words(path)[1:])} (now {value})"
    weapons = {
        "Saved attacks": {
            f"{one.id}:{attack.name}": f"{one.name}’s {attack.name}" for one in everyone for attack in one.attacks
        },
        "Damage types": {f"type:{name}": name.capitalize() for name in rules.types},
        "Presets": {f"attack:{name}": f"{name.capitalize()} ({attack_words(a)})" for name, a in rules.attacks.items()},
    }
    bodies = dict.fromkeys(one.fighter.body for one in everyone)
    return {
        "people": {one.id: one.name for one in everyone},
        "usual_target": next((one.id for one in everyone if is_foe(rules, one)), None),
        "usual_hero": party[0].id if party else None,
        "fighting": [one.id for one in in_the_fight(state)],
        "weapons": weapons,
        "places": list(dict.fromkeys(place for body in bodies for place in anatomy(rules, body).parts)),
        "numbers": numbers,
    }
