"""The odds page. A worker answers each question, while the page shows how far it has come."""

from inspect import getdoc
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from msgspec.structs import replace

from scarbook.campaign import State
from scarbook.campaign.actions import AdoptRules
from scarbook.errors import BadInput, ScarbookError, Stale
from scarbook.fields import in_words
from scarbook.odds import as_csv, as_image
from scarbook.odds.questions.assumptions import setting_words
from scarbook.odds.tuning.numbers import nested
from scarbook.questions import QUESTIONS, Answered, Sources, answer
from scarbook.questions.answering import changed_rules
from scarbook.questions.tune import TuneQuestion
from scarbook.web.downloads import download
from scarbook.web.forms import Asked, Form, Sent
from scarbook.web.pages.odds import tune_form
from scarbook.web.pages.odds.form import controls, numbers, own_values, question_of, weapons
from scarbook.web.pages.odds.tune_form import TUNE
from scarbook.web.rendering import done, page
from scarbook.web.server.jobs import Job
from scarbook.web.server.keys import AsGM, table_of

router = APIRouter(prefix="/odds")

_PATIENCE_SECONDS = 0.7
"""Most answers come within this, and are shown with no progress bar in between."""
_CARRIED = ("target", "weapon", "at", "modifier")
"""What is kept on going from one question to another."""


@router.get("")
def odds(request: Request, campaign: AsGM, form: Asked) -> Response:
    state = campaign.state()
    offered = [name for name, question in QUESTIONS.items() if question.game in state.scene.games]
    offered.append(TUNE)
    asking = form.get("_ask") if form.get("_ask") in offered else offered[0]
    question = TuneQuestion if asking == TUNE else QUESTIONS[asking]
    job = table_of(request).backroom.answers.get(form.get("_job"))
    found, problem = None, ""
    if job and not job.cancelled and job.finished():
        try:
            found = job.future.result()
        except ScarbookError as error:
            problem = error.worded(in_words)
    return page(
        request,
        campaign,
        "odds/odds.html",
        form=form,
        offered=offered,
        asking=asking,
        question=question,
        summary=getdoc(question),
        controls=controls(question, form, state, is_new=not form.get("_job")),
        lacks_people=not state.characters and question.needs_people,
        weapons=weapons(state),
        numbers=numbers(state.rules, state.scene.games),
        carried=urlencode([pair for pair in form.pairs if pair[0] in _CARRIED and pair[1]]),
        query=request.url.query,
        job=job,
        found=found,
        problem=problem,
        **(_for_tuning(form, state) if asking == TUNE else {"own_values": own_values(question, state)}),
    )


def _for_tuning(form: Form, state: State) -> dict[str, Any]:
    return {
        "number_rows": tune_form.number_rows(form),
        "goal_rows": tune_form.goal_rows(form, state),
        "goal_kinds": tune_form.goal_kinds(state),
        "promises": tune_form.PROMISE_CHOICES,
    }


@router.post("/ask")
def ask(request: Request, campaign: AsGM, form: Sent) -> Response:
    if tune_form.is_reshaping(form):
        return done(go=_address(tune_form.reshaped(form), form.get("_job")))
    backroom = table_of(request).backroom
    question = tune_form.tuning_of(form) if form.get("_ask") == TUNE else question_of(form)
    if (before := backroom.answers.get(form.get("_job"))) and not before.finished():
        before.cancel()
    sources = replace(Sources.of(campaign.state()), name_rule=setting_words)
    job = backroom.odds.start(answer, question, sources, watched=True)
    job.finished(_PATIENCE_SECONDS)
    return done(go=_address(form, backroom.answers.put(job)))


def _address(form: Form, job: str) -> str:
    """Of the page with this form filled in, and that job's answer."""
    asked = [(name, value) for name, value in form.pairs if name not in ("_job", "_request")]
    return f"/odds?{urlencode([pair for pair in (*asked, ('_job', job)) if pair[1]])}"


@router.post("/adopt")
def adopt(request: Request, campaign: AsGM, form: Sent) -> Response:
    def adopted() -> str:
        found = _tuned(table_of(request).backroom.answers[form.get("_job")])
        if changed_rules(campaign.state().rules) != found.data["rules"]["changed"]:
            raise Stale("The rules have changed since these numbers were found, so nothing was adopted: ask again.")
        changes = nested({tuple(path.split(".")): value for path, value in found.data["changes"].items()})
        return campaign.do(AdoptRules(changes, on_top=True)).title

    return done(form.once(campaign, adopted), "/rules?part=house")


@router.get("/house.toml")
def house_file(request: Request, _: AsGM, job: str) -> Response:
    return download("house.toml", _tuned(table_of(request).backroom.answers[job]).data["house_file"])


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


def _tuned(job: Job[Answered]) -> Answered:
    found = _answered(job)
    if not found.data.get("changes"):
        raise BadInput("That answer has no numbers to change.")
    return found


def _answered(job: Job[Answered]) -> Answered:
    if not job.finished():
        raise BadInput("That question has no answer yet.")
    return job.future.result()
