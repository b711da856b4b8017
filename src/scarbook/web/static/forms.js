// Sending forms, each of them once.

import { ask, inTurn, load, root, show, toast, touched } from "./page.js";

const SECOND_TAP_MS = 350;
const sending = new WeakSet();
const unanswered = new WeakMap();

function fieldsOf(form, pressed) {
  const data = new FormData(form);
  if ("changes" in form.dataset) {
    for (const field of form.elements) if (field.type !== "hidden" && !touched.has(field)) data.delete(field.name);
  }
  if (pressed.name) data.append(pressed.name, pressed.value);
  return data;
}

async function send(form, pressed, data) {
  const url = pressed.url ?? form.getAttribute("action") ?? location.pathname;
  const sent = [...form.elements].filter((field) => touched.delete(field));
  const words = String(new URLSearchParams(data));
  try {
    if (form.getAttribute("method") !== "post") return await load(`${url}?${words}`);
    // If the last try was never answered it may have been applied, so the same words go under the same id.
    const before = unanswered.get(form);
    const id = before?.words === words ? before.id : crypto.getRandomValues(new Uint32Array(4)).join("-");
    unanswered.set(form, { words, id });
    data.set("_request", id);
    const body = form.getAttribute("enctype") === "multipart/form-data" ? data : new URLSearchParams(data);
    const response = await ask(url, { method: "POST", body });
    unanswered.delete(form);
    toast("said", "", 0);
    form.closest("dialog")?.close();
    if (response.headers.get("content-type").startsWith("text/html")) {
      await show(await response.text());
      history.replaceState(null, "", response.headers.get("content-location") ?? location.href);
    } else {
      const { say, go } = await response.json();
      if (say) toast("said", say, 4);
      await load(go ?? undefined);
    }
    if (pressed.reveal) reveal(pressed.reveal);
  } catch (error) {
    if (error.status === 409) await load();
    else for (const field of sent) touched.add(field);
    throw error;
  }
}

function reveal(id) {
  const element = document.getElementById(id);
  const { top, bottom } = element?.getBoundingClientRect() ?? {};
  const outOfSight = top < 0 || top > innerHeight * 0.4 || bottom > innerHeight;
  if (root.scrollHeight > innerHeight && outOfSight) element.scrollIntoView();
}

let lastTap = null;
let lastWrite = null;
export function submit(form, button, now = false) {
  const question = button?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) return;
  const pressed = {
    name: button?.dataset.name ?? button?.name,
    value: button?.dataset.value ?? button?.value,
    url: button?.getAttribute("formaction"),
    reveal: button?.dataset.reveal ?? form.dataset.reveal,
  };
  if (lastTap?.shift && button?.dataset.shiftName) pressed.name = button.dataset.shiftName;
  const auto = "auto" in form.dataset;
  // Choices in such a form may pile up, but whatever writes is sent once at a time.
  const writer = auto ? pressed.url && button : form;
  if (writer) {
    lastWrite = lastTap;
    if (sending.has(writer)) return;
    sending.add(writer);
  }
  const data = auto ? null : fieldsOf(form, pressed);
  const job = () => send(form, pressed, data ?? fieldsOf(form, pressed)).finally(() => sending.delete(writer));
  return now ? job() : inTurn(job);
}

document.addEventListener("submit", (event) => {
  if ("plain" in event.target.dataset) return;
  event.preventDefault();
  submit(event.target, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  const group = target.type === "radio" ? [...target.form.elements].filter((one) => one.name === target.name) : [];
  for (const field of [target, ...group]) touched.add(field);
  if ("eager" in target.dataset && target.validity.valid) submit(target.form);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-auto] :valid:not([data-eager])")) submit(target.form);
});

// The second half of a double tap would land on whatever has just moved under the finger.
document.addEventListener(
  "click",
  (event) => {
    const tap = event.detail ? { x: event.x, y: event.y, time: event.timeStamp, shift: event.shiftKey } : null;
    const near = tap && lastWrite && Math.hypot(tap.x - lastWrite.x, tap.y - lastWrite.y) < 24;
    if (near && tap.time - lastWrite.time < SECOND_TAP_MS) {
      event.preventDefault();
      event.stopPropagation();
    }
    lastTap = tap;
  },
  true,
);
document.addEventListener("keydown", () => (lastTap = lastWrite = null), true);
