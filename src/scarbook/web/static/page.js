// Fetching a page, and merging it into the one on show without disturbing what is being typed.

export const root = document.documentElement;
export const page = () => document.getElementById("page");
export const touched = new WeakSet();

// One thing happens at a time, so a key pressed early acts on the page that the one before it brings.
let queue = Promise.resolve();
export let waiting = 0;
export function inTurn(job) {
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
export function toast(id, text, seconds) {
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

const followed = () => [...document.querySelectorAll("[data-follow]")];

export async function show(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  if (fresh.title) document.title = fresh.title;
  await styledLike(fresh);
  const before = followed().map((one) => one.id);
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
  for (const one of followed()) if (!before.includes(one.id)) one.scrollIntoView({ block: "nearest" });
}

export async function ask(url, options) {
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

export async function load(address = location.href) {
  const url = new URL(address, location.href);
  if (url.pathname !== location.pathname) return location.assign(url);
  const response = await ask(url);
  if (new URL(response.url).pathname !== location.pathname) return location.assign(response.url);
  await show(await response.text());
  history.replaceState(null, "", url);
}
