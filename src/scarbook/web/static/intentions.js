// Doing a thing once. An intention keeps one id until its fate is known, and the page then says what that was.

import { complain, say } from "./messages.js";
import { catchUp } from "./page.js";
import { fateOf, home, Lost, PATIENCE_MS, post } from "./transport.js";
import { inTurn } from "./turns.js";
import { accept } from "./typing.js";

const ASK_AGAIN_MS = 1000;
const SLOWEST_BYTES_A_MS = 50;
const UNKNOWN = "The table has not answered, so it is not known whether that was done. This page will say when it is.";
const NOT_DONE = "That was not done, because the connection failed. Try again.";

/**
 * The intention that is in flight, or whose answer was lost. It has the `id` of its request and what `isRetry` needs
 * of its tap. Once it is known to have been done, it has what the table `said`, and when the page `told` of it.
 */
let last = null;

function remember(intention) {
  last = intention;
  const { id, key, words, said, path } = intention ?? {};
  try {
    sessionStorage.setItem(`intention ${home}`, JSON.stringify(intention && { id, key, words, said, path }));
  } catch {
    // Storage can be blocked; only a reload then forgets.
  }
}

function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(`intention ${home}`));
  } catch {
    return null;
  }
}

/**
 * Send a tap's form, unless the tap only retries one that was done. It returns the answer if one came.
 * A tap has its `button`, that button's `box` on the screen and a `key` that names it on any drawing of the page,
 * its `time`, the controls that were `typed` in and the `words` that they hold.
 */
export async function sendOnce(tap, address, data) {
  await settle();
  if (isRetry(tap)) return refuseRetry(tap);
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  remember({ ...tap, id, path: location.pathname });
  data.set("_request", id);
  try {
    const answer = await patiently(address, data, id);
    remember(null);
    return answer;
  } catch (error) {
    if (error instanceof Lost) return void (await settle());
    remember(null);
    throw error;
  }
}

/** Wait for an answer for as long as the table is working on one. */
async function patiently(address, data, id) {
  const bytes = [...data.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  const giveUp = new AbortController();
  const check = async () => {
    const { fate } = await fateOf(id).catch(() => ({}));
    if (fate === "under way") timer = setTimeout(check, PATIENCE_MS);
    else giveUp.abort();
  };
  let timer = setTimeout(check, PATIENCE_MS + bytes / SLOWEST_BYTES_A_MS);
  try {
    return await post(address, data, giveUp.signal);
  } finally {
    clearTimeout(timer);
  }
}

export function isRetry({ button, box, key, words }) {
  // The redrawing may have put another button under the finger, such as the one that does the opposite.
  const isSameButton = last && (key === last.key || button === last.button || overlap(box, last.box));
  return isSameButton && (!words || words === last.words);
}

const overlap = (a, b) => b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function refuseRetry(tap) {
  accept(tap.typed);
  tap.button.closest("dialog")?.close();
  say(`That was done: ${sentence(last.said)} It was not done again. To repeat it, tap once more.`, Infinity);
  // Taps that were made before the page could say anything are all retries.
  if (!(tap.time < last.told)) remember(null);
  catchUp();
}

const sentence = (words) => (/[.!?]$/.test(words) ? words : `${words}.`);

let askingAgain;

/** Learn and tell the fate of an intention whose answer was lost. Nothing else is sent until it is known. */
async function settle() {
  clearTimeout(askingAgain);
  if (!last || last.said) return;
  const { fate, say: said } = await fateOf(last.id).catch((error) => {
    if (error instanceof Lost || error.status >= 500) return {};
    remember(null);
    throw error;
  });
  if (fate === "done") return tellDone(last, said);
  if (fate === "not done") {
    remember(null);
    return complain(new Error(NOT_DONE));
  }
  askingAgain = setTimeout(() => inTurn(settle), ASK_AGAIN_MS);
  throw new Error(UNKNOWN);
}

/** Say that an intention was done, when the page could not show it at once. Its tap may yet be retried. */
export function tellDone(intention, said) {
  remember({ path: location.pathname, ...intention, said: said || "Saved", told: performance.now() });
  accept(intention.typed ?? []);
  say(`That was done: ${sentence(last.said)}`, Infinity);
  catchUp();
}

/** Something else has been chosen, so the next tap is no retry. */
export async function moveOn() {
  await settle();
  remember(null);
}

/** Keep a success for the page that is about to be opened. */
export const sayOnArrival = (said) => remember({ said });

const earlier = recall();
if (earlier && !earlier.said) {
  last = earlier;
  inTurn(settle);
} else if (earlier?.path === location.pathname) tellDone(earlier, earlier.said);
else if (earlier) {
  remember(null);
  if (!earlier.path) say(earlier.said);
}
