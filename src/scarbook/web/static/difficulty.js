// Filling in the panels on a fight's difficulty. They are fetched out of turn, so no tap ever waits for one.
//
//   form[data-forecast]   holds the choices. Those within [data-own-choices] are only for the panel beside them
//   [data-panel]          shows the answer to that question, whenever it can be seen
//   [data-echoes]         repeats the first line of the panel with that id, for where the panel is out of sight

import { forecast } from "./transport.js";

const TRY_AGAIN_MS = 1000;
const STILL_WORKING = 202;

/** For each panel, what it shows or is waiting for. */
const asked = new WeakMap();

function queryOf(panel) {
  const own = panel.closest("[data-own-choices]");
  const isFor = (field) => field.name && [null, own].includes(field.closest("[data-own-choices]"));
  const choices = [...panel.closest("form").elements].filter(isFor).map((field) => [field.name, field.value]);
  return new URLSearchParams([...choices, ["_about", panel.dataset.about]]).toString();
}

const isInSight = (panel) => !panel.closest("details:not([open]), dialog:not([open])");
const isWanted = (panel, query) => panel.isConnected && isInSight(panel) && queryOf(panel) === query;

function look() {
  for (const panel of document.querySelectorAll("[data-panel]")) {
    const query = isInSight(panel) && queryOf(panel);
    if (query && asked.get(panel)?.query !== query) fill(panel, query);
  }
  document.querySelectorAll("[data-echoes]").forEach(echo);
}

function echo(place) {
  const line = document.getElementById(place.dataset.echoes)?.firstElementChild;
  if (line && !line.isEqualNode(place.firstElementChild)) place.replaceChildren(line.cloneNode(true));
}

async function fill(panel, query) {
  const before = asked.get(panel);
  before?.stop.abort();
  const ask = { query, stop: new AbortController(), height: before?.height };
  asked.set(panel, ask);
  panel.ariaBusy = "true";
  // The old answer goes at once, but its room is kept, so that nothing moves under a finger.
  panel.style.minHeight = `${ask.height ?? 0}px`;
  panel.replaceChildren(
    Object.assign(document.createElement("p"), { className: "fine", textContent: "Working it out…" }),
  );
  const html = await answerTo(panel, ask);
  if (asked.get(panel) !== ask) return;
  if (!html) {
    ask.query = null;
    return void setTimeout(look, TRY_AGAIN_MS);
  }
  panel.innerHTML = html;
  panel.ariaBusy = null;
  panel.style.minHeight = "";
  ask.height = panel.offsetHeight;
}

/** Nothing comes if the table is out of reach, or if the page has moved on. */
async function answerTo(panel, { query, stop }) {
  while (isWanted(panel, query) && !stop.signal.aborted) {
    const answer = await forecast(panel.dataset.panel, query, stop.signal).catch(() => null);
    if (answer?.status !== STILL_WORKING) return isWanted(panel, query) && answer?.html;
  }
}

const isForecast = (event) => event.target.closest("[data-forecast]");
document.addEventListener("change", (event) => isForecast(event) && look());
document.addEventListener("submit", (event) => isForecast(event) && event.preventDefault());
const attributeFilter = ["open", "data-about"];
new MutationObserver(look).observe(document.body, { subtree: true, childList: true, attributeFilter });
look();
