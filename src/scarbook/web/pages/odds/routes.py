"""The odds page. A worker answers each question, while the page shows how far it has come."""

from inspect import getdoc
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from msgspec.structs import replace

from scarbook.errors import BadInput, ScarbookError
from scarbook.fields import in_words
from scarbook.odds import as_csv, as_image
from scarbook.odds.questions.assumptions import setting_words
from scarbook.questions import QUESTIONS, Answered, Sources, answer
from scarbook.web.downloads import download
from scarbook.web.forms import Asked, Sent
from scarbook.web.pages.odds.form import controls, numbers, question_of, weapons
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
    asking = form.get("_ask") if form.get("_ask") in offered else offered[0]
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
        question=QUESTIONS[asking],
        summary=getdoc(QUESTIONS[asking]),
        controls=controls(QUESTIONS[asking], form, state),
        lacks_people=not state.characters and QUESTIONS[asking].needs_people,
        weapons=weapons(state),
        numbers=numbers(state.rules),
        carried=urlencode([pair for pair in form.pairs if pair[0] in _CARRIED and pair[1]]),
        query=request.url.query,
        job=job,
        found=found,
        problem=problem,
    )


@router.post("/ask")
def ask(request: Request, campaign: AsGM, form: Sent) -> Response:
    backroom, question = table_of(request).backroom, question_of(form)
    if (before := backroom.answers.get(form.get("_job"))) and not before.finished():
        before.cancel()
    sources = replace(Sources.of(campaign.state()), name_rule=setting_words)
    job = backroom.odds.start(answer, question, sources, watched=True)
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
