// One thing happens at a time, so a key pressed early acts on the page that the one before it brings.

import { complain } from "./messages.js";

const root = document.documentElement;
let queue = Promise.resolve();

/** How many jobs are running or waiting. */
export let waiting = 0;

export function inTurn(job) {
  waiting += 1;
  root.dataset.busy = "";
  queue = queue
    .then(job)
    .catch((error) => complain(error))
    .finally(() => {
      waiting -= 1;
      if (!waiting) delete root.dataset.busy;
    });
}
