// The keyboard. A key presses whatever holds it when its turn comes, so the GM can type ahead of the page.

import { submit } from "./forms.js";
import { inTurn, waiting } from "./turns.js";

document.addEventListener("keydown", (event) => {
  const { target } = event;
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
    else
      return submit(element.form ?? document.getElementById(element.dataset.for), element, {
        now: true,
        time: event.timeStamp,
      });
  });
});
