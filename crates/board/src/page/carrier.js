// Carries the page's requests to `sowstone serve`. The static site has a worker in its place.

import { wait } from "./dom.js";

// A browser has six connections to a server for all its tabs, and a search holds one to its end.
// These are the most for each kind of search, which leaves one for everything else.
const SLOTS = { play: 2, analyse: 2, review: 1 };

const unreachable = (signal) => (error) => {
  throw signal?.aborted
    ? error
    : new Error("The server does not answer. Is sowstone serve still running?");
};

async function fetchAnswer({ route, body }, signal) {
  const options = { method: body ? "POST" : "GET", body, signal };
  const response = await fetch(`api/${route}`, options).catch(unreachable(signal));
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

// The answer to a request, as text.
export const send = async (request, signal) => (await fetchAnswer(request, signal)).text();

// Gives `hear` each line of a search, until that ends or the signal is aborted.
export async function search(request, signal, hear) {
  const { route } = request;
  const run = async (lock) => lock && (await stream(request, signal, hear), true);
  for (let slot = 0; ; slot = (slot + 1) % SLOTS[route]) {
    signal.throwIfAborted();
    if (await navigator.locks.request(`${route}-${slot}`, { ifAvailable: true }, run)) return;
    await wait(20);
  }
}

async function stream(request, signal, hear) {
  const response = await fetchAnswer(request, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk; !(chunk = await reader.read().catch(unreachable(signal))).done;) {
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop();
    lines.forEach(hear);
  }
}

// Gets ready to search with a game's network. The server has them all built in.
export function prepare() {}
