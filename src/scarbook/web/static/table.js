// Pages are rendered on the server. This script sends their forms, merges each new page into the old one
// without disturbing what is being typed, and listens for changes made elsewhere.
//
//   form                 sent from here unless it has data-plain; the answer is a page, {say, go} or {error}
//   form[data-auto]      also sent whenever a field changes, and read only when its turn comes
//   input[data-eager]    sends such a form as it is typed in
//   form[data-changes]   sends hidden fields and those that were touched, so that two editors both succeed
//   [data-confirm]       on a form or its button: asks first
//   [data-for]           a drawn shape that submits that form with its data-name and data-value
//   [data-key]           a key presses it
//   [data-reveal]        on a form or its button: scrolls to that id afterwards, if it is out of sight
//   [data-follow]        is scrolled to when it first appears, or first has that value
//   [data-opens]         opens the dialog with that id, and [data-closes] closes it
//   [data-copy]          copies the field with that id

const SECOND_TAP_MS = 350;
const SILENCE_MS = 40_000;
const root = document.documentElement;
const page = () => document.getElementById("page");
const touched = new WeakSet();
const sending = new WeakSet();
const unanswered = new WeakMap();

// One thing happens at a time, so a key pressed early acts on the page that the one before it brings.
let queue = Promise.resolve();
let waiting = 0;
function inTurn(job) {
  waiting += 1;
  root.dataset.busy = "";
  queue = queue
    .then(job)
    .catch((error) => complain(error.message))
    .finally(() => {
      if (--waiting === 0) delete root.dataset.busy;
    });
}

let toastTimer;
function toast(id, text, seconds) {
  for (const one of document.querySelectorAll(".toast")) one.textContent = one.id === id ? text : "";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (document.getElementById(id).textContent = ""), seconds * 1000);
}

function complain(text) {
  const inDialog = document.querySelector("dialog[open] [role=alert]");
  if (inDialog) inDialog.textContent = text;
  else toast("problem", text, 9);
}

// One address can turn into another kind of page, as the welcome does into the fight.
function styledLike(fresh) {
  const have = [...document.styleSheets].map((sheet) => sheet.href);
  const links = [...fresh.querySelectorAll("link[rel=stylesheet]")].filter((link) => !have.includes(link.href));
  const loaded = (link) => new Promise((done) => (document.head.appendChild(link).onload = link.onerror = done));
  return Promise.all(links.map(loaded));
}

const followed = () => new Map([...document.querySelectorAll("[data-follow]")].map((one) => [one.id + one.dataset.follow, one]));

async function show(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  if (fresh.title) document.title = fresh.title;
  await styledLike(fresh);
  const before = followed();
  Idiomorph.morph(page(), fresh.getElementById("page"), {
    callbacks: {
      beforeNodeMorphed: (old, next) => !(old.hasAttribute?.("data-still") && old.isEqualNode(next)),
      beforeAttributeUpdated(name, node) {
        if (name === "open") return false;
        const field = node.closest("select") ?? node;
        return !(touched.has(field) && ["value", "checked", "selected"].includes(name));
      },
    },
  });
  if (document.activeElement.matches("input, textarea")) return;
  for (const [mark, element] of followed()) if (!before.has(mark)) element.scrollIntoView({ block: "nearest" });
}

async function ask(url, options) {
  let response;
  try {
    response = await fetch(url, options);
  } catch {
    throw new Error("The table cannot be reached. Try again: nothing will be done twice.");
  }
  if (response.ok) return response;
  if ([401, 403].includes(response.status) && !options) location.reload();
  const problem = await response.json().catch(() => ({}));
  throw Object.assign(new Error(problem.error ?? `The table answered: ${response.statusText}.`), {
    status: response.status,
  });
}

async function load(address = location.href) {
  const url = new URL(address, location.href);
  if (url.pathname !== location.pathname) return location.assign(url);
  const response = await ask(url);
  if (new URL(response.url).pathname !== location.pathname) return location.assign(response.url);
  await show(await response.text());
  history.replaceState(null, "", url);
}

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
function submit(form, button, now = false) {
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

document.addEventListener("click", (event) => {
  const fold = event.target.closest("summary")?.parentElement;
  if (fold && !fold.open) requestAnimationFrame(() => fold.scrollIntoView({ block: "nearest" }));
  const element = event.target.closest("a[href], button, [data-for]");
  if (!element) return;
  const { opens, closes, copy, theme } = element.dataset;
  // After a tap, Enter should mean Apply and not "that button again".
  if (event.detail && element.matches("[data-for], button[name]")) element.blur();
  if (element.dataset.for) submit(document.getElementById(element.dataset.for), element);
  else if (opens) document.getElementById(opens).showModal();
  else if (closes !== undefined) element.closest("dialog").close();
  else if (copy) copyField(document.getElementById(copy));
  else if (theme !== undefined) switchTheme();
  else if (element.matches("a:not([download], [target])") && !(event.ctrlKey || event.metaKey || element.hash)) {
    if (element.origin !== location.origin || element.pathname !== location.pathname) return;
    event.preventDefault();
    inTurn(() => load(element.href));
  }
});

function copyField(field) {
  field.select();
  // The newer clipboard API is not offered to a page served over plain HTTP on a home network.
  if (document.execCommand("copy")) toast("said", "Copied", 2);
}

function switchTheme() {
  const dark = (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  lastTap = lastWrite = null;
  if (target.matches("input, textarea, select")) {
    if (event.key === "Enter" && target.matches("input") && "auto" in (target.form?.dataset ?? {})) {
      event.preventDefault();
      if (target.reportValidity()) target.blur();
    }
    return;
  }
  if (["Enter", " "].includes(event.key) && target.matches("a, button, summary, [data-for]")) {
    if (!target.dataset.for) return;
    event.preventDefault();
    return submit(document.getElementById(target.dataset.for), target);
  }
  if (event.repeat || event.altKey || document.querySelector("dialog[open]")) return;
  const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key;
  const keyed = () => document.querySelector(`[data-key="${CSS.escape(key)}"]:not(:disabled)`);
  if (keyed()) event.preventDefault();
  else if (!waiting) return;
  inTurn(() => {
    const [element, active] = [keyed(), document.activeElement];
    // An earlier key has put the cursor in a field since this one was pressed.
    if (active.matches("input")) {
      if (key === "Enter") active.blur();
      else if (key.length === 1) document.execCommand("insertText", false, key);
      return;
    }
    if (!element) return;
    active.blur();
    if (element.matches("input")) element.select();
    else if (element.dataset.opens) element.click();
    else return submit(element.form ?? document.getElementById(element.dataset.for), element, true);
  });
});

// A browser allows few connections to one server, so only a page that can be seen holds one.
let source;
let silence;
function listen() {
  source?.close();
  clearTimeout(silence);
  const address = page().dataset.events;
  if (!address || document.hidden) return;
  const heard = () => {
    delete root.dataset.offline;
    clearTimeout(silence);
    silence = setTimeout(listen, SILENCE_MS);
  };
  source = new EventSource(address);
  silence = setTimeout(listen, SILENCE_MS);
  source.addEventListener("ping", heard);
  source.onmessage = ({ data }) => {
    heard();
    root.dataset.live = "";
    // A player is sent their page. The GM's depends on its address, so the GM is sent a stamp.
    inTurn(() => (data.startsWith("<") ? show(data) : data !== page().dataset.stamp && load()));
  };
  source.onerror = () => {
    root.dataset.offline = "";
    if (source.readyState !== EventSource.CLOSED) return;
    inTurn(() => load());
    clearTimeout(silence);
    silence = setTimeout(listen, 3000);
  };
}
document.addEventListener("visibilitychange", listen);
addEventListener("online", listen);
addEventListener("pageshow", (event) => event.persisted && listen());
addEventListener("pagehide", () => source?.close());
listen();
