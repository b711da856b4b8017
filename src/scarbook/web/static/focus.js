// Keeping the keyboard's place while a page is drawn again.

import { wordsOf } from "./controls.js";

const PRESSED = "a[href], button, summary";

const purposeOf = (one) => `${one.localName} ${one.getAttribute("aria-label") ?? wordsOf(one)}`;

function surroundingsOf(element) {
  const holder = element.parentElement?.closest("[id]");
  return holder ? [holder.getAttribute("id"), ...surroundingsOf(holder)] : [];
}

function takesFocus(element) {
  element?.focus({ preventScroll: true });
  return document.activeElement === element;
}

/**
 * A merge may drop the button that has the focus, or reuse it for another: Treat could become Dies under Enter.
 * So the focus goes to the button that does what that one did, or else to the nearest part of the page that is left.
 */
export function keepingFocus(merge) {
  const focused = document.activeElement;
  if (!focused.matches(PRESSED)) return merge();
  const [id, purpose, surroundings] = [focused.id, purposeOf(focused), surroundingsOf(focused)];
  merge();
  const holders = surroundings.map((one) => document.getElementById(one));
  const alike = [...(holders[0]?.querySelectorAll(PRESSED) ?? [])].filter((one) => purposeOf(one) === purpose);
  const heirs = [id ? document.getElementById(id) : alike.find((one) => one === focused), ...alike];
  if (heirs.some(takesFocus)) return;
  for (const holder of holders.filter(Boolean)) {
    holder.tabIndex = -1;
    if (takesFocus(holder)) return;
  }
}
