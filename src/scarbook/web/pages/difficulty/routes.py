"""The content of each panel, which the page's script fetches apart from the page, so that no tap waits for it."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from scarbook.errors import ScarbookError
from scarbook.fields import in_words
from scarbook.names import pick
from scarbook.odds import Answer
from scarbook.questions import QUESTIONS, Question
from scarbook.reading import load
from scarbook.web.forms import Asked, Form
from scarbook.web.rendering import render
from scarbook.web.server.keys import AsGM, table_of

router = APIRouter(prefix="/difficulty")

_PANELS = ("difficulty", "how-many", "series", "replay")
_PATIENCE_SECONDS = 1
_STILL_WORKING, _OUT_OF_DATE = 202, 204
_SEED = 1
"""The same fight always shows the same figures, unless another seed is asked for."""


@router.get("/{panel}")
def answer(request: Request, campaign: AsGM, panel: str, form: Asked) -> Response:
    """`_about` starts with the revision of the page that asks. One that is behind gets no answer."""
    panel, state, backroom = pick(panel, _PANELS, "panel"), campaign.state(), table_of(request).backroom
    if form.get("_about").partition(" ")[0] != str(state.revision):
        return Response(status_code=_OUT_OF_DATE)
    found: Answer | None = None
    problem = ""
    try:
        job = (backroom.labels if panel == "difficulty" else backroom.forecasts).job(_question(panel, form), state)
        if not job.finished(_PATIENCE_SECONDS) or job.cancelled:
            return Response(status_code=_STILL_WORKING)
        found = job.future.result()
    except ScarbookError as error:
        problem = error.worded(in_words)
    return HTMLResponse(render("difficulty/answer.html", panel=panel, found=found, problem=problem))


def _question(panel: str, form: Form) -> Question:
    data: dict[str, Any] = {"seed": _SEED} | form.data()
    if panel == "series":
        data["encounters"] = [data.pop("encounter", ""), *form.all("_then")]
    elif panel == "how-many" and not form.get("_added"):
        data.pop("encounter", None)
    return load(data, QUESTIONS[panel])
