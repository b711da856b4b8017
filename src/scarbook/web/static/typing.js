// What has been typed and not yet saved. It outlasts live updates, and is never lost without a word.

import { controlsOf, enter, hiddenOf, isBox, labelOf, read, saved, setSaved, write } from "./controls.js";
import { button, complainAt, hush, reportUnkept } from "./messages.js";

/** Each control that was changed by hand, with what it `was` at the time. */
export const touched = new Map();

const isChoice = (field) => field.form?.getAttribute("method") !== "post" || "auto" in field.form.dataset;
const isText = (field) => field.matches("textarea, input") && !isBox(field) && field.type !== "file";
const isUnsaved = (field) => !isChoice(field) && read(field) !== saved(field);

/** Each control under a key that says what it is for, and that finds it again on a page that has been redrawn. */
function keysOf(page) {
  const keys = new Map();
  const counts = new Map();
  for (const field of controlsOf(page)) {
    const id = field.form.getAttribute("id");
    const about = hiddenOf(field.form).filter(({ name }) => (id ? name === "name" : !name.startsWith("_")));
    const key = JSON.stringify([id, about.map(({ value }) => value), field.name, isBox(field) && field.value]);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    keys.set(field, key + counts.get(key));
  }
  return keys;
}

/** Merge in the `fresh` page. The merge leaves touched controls alone, but may reuse or remove them. */
export function keepingTyped(fresh, merge) {
  if (!touched.size) return merge();
  const theirs = new Map([...keysOf(fresh)].map(([field, key]) => [key, saved(field)]));
  const before = keysOf(document);
  const typed = [...touched].map(([field, was]) => {
    const label = isText(field) && isUnsaved(field) && labelOf(field);
    return { field, was, label, key: before.get(field), mine: read(field) };
  });
  merge();
  const after = keysOf(document);
  touched.clear();
  for (const { field, key } of typed.filter((one) => after.has(one.field))) {
    setSaved(field, theirs.get(after.get(field)));
    if (after.get(field) !== key) write(field, saved(field));
  }
  const fields = new Map([...after].map(([field, key]) => [key, field]));
  for (const { key, was, mine, label } of typed) {
    if (fields.has(key)) {
      write(fields.get(key), mine);
      touched.set(fields.get(key), was);
    } else if (label && mine) reportUnkept(label, mine);
  }
}

/** What has been changed in a form, as it stands now. */
export function typedIn(form) {
  return new Map(controlsOf(form).flatMap((field) => (touched.has(field) ? [[field, read(field)]] : [])));
}

/** The table has these values. Whatever has been typed since they were sent is still to be saved. */
export function accept(typed) {
  for (const [field, sent] of typed) {
    if (read(field) === sent) touched.delete(field);
    else if (touched.has(field)) touched.set(field, sent);
    if (field.type === "file" && !touched.has(field)) write(field, "");
  }
}

/** Show the first of a form's changes that would overwrite someone else's, if there is one. It is shown once. */
export function showConflict(form) {
  const clashes = (field) => saved(field) !== touched.get(field) && saved(field) !== read(field);
  const field = [...typedIn(form).keys()].find((one) => clashes(one) && (one.type !== "radio" || saved(one)));
  if (!field) return false;
  const theirs = saved(field);
  const group = field.type === "radio" ? controlsOf(form).filter(({ name }) => name === field.name) : [field];
  for (const one of group) touched.set(one, saved(one));
  const takeTheirs = button("Use theirs", () => {
    enter(field, theirs);
    hush();
  });
  const shown = isBox(field) ? field.value : theirs;
  const text = `${labelOf(field)}: this was changed elsewhere, to “${shown}”. Save again to replace that with yours.`;
  complainAt(field, text, [takeTheirs], { lasts: true });
  return true;
}

export function abandon(holder = document) {
  for (const field of [...touched.keys()].filter((one) => holder.contains(one))) {
    write(field, saved(field));
    touched.delete(field);
  }
}

function hasUnsaved() {
  const isWork = (field) => isText(field) || "changes" in field.form.dataset;
  return [...touched.keys()].some((field) => isUnsaved(field) && isWork(field));
}

/** Ask before unsaved typing is left behind. */
export function mayLeave() {
  if (hasUnsaved() && !confirm("Leave without saving what you have typed?")) return false;
  abandon();
  return true;
}

document.addEventListener("input", ({ target }) => {
  if (!target.form || !target.name) return;
  const group = target.type === "radio" ? controlsOf(target.form).filter(({ name }) => name === target.name) : [target];
  for (const field of group) if (!touched.has(field)) touched.set(field, saved(field));
});

document.addEventListener("close", ({ target }) => abandon(target), true);

addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
