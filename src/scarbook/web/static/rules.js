// Values are saved together, on request, so this counts those that wait.

import { read, saved } from "./controls.js";

function count() {
  const label = document.querySelector("[data-unsaved]");
  const fields = [...document.querySelectorAll(".saves :is(input, select, textarea)")];
  const unsaved = fields.filter((field) => read(field) !== saved(field)).length;
  const text = unsaved ? `${unsaved} not saved yet` : "";
  if (label && label.textContent !== text) label.textContent = text;
}

document.addEventListener("input", count);
new MutationObserver(count).observe(document.documentElement, { attributeFilter: ["data-busy"] });
