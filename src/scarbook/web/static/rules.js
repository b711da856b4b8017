// Values are saved together, on request, so this counts those that wait.

function isUnsaved(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.matches("select")) return field.value !== (field.querySelector("[selected]") ?? field.options[0]).value;
  return field.value !== field.defaultValue;
}

const unsaved = () => [...document.querySelectorAll(".saves :is(input, select)")].filter(isUnsaved).length;

function count() {
  const label = document.querySelector("[data-unsaved]");
  const text = unsaved() ? `${unsaved()} not saved yet` : "";
  if (label && label.textContent !== text) label.textContent = text;
}

document.addEventListener("input", count);
new MutationObserver(count).observe(document.documentElement, { attributeFilter: ["data-busy"] });
