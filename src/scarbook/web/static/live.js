// Hearing of changes made elsewhere.

import { inTurn, load, page, root, show } from "./page.js";

const SILENCE_MS = 40_000;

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
