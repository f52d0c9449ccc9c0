// The server, which alone knows the rules.

import { wait } from "./dom.js";

// A browser has six connections to a server for all its tabs, and a search holds one to its end.
// These are the most for each kind of search, which leaves one for everything else.
const SLOTS = { play: 2, analyse: 2, review: 1 };

const unreachable = (signal) => (error) => {
  throw signal?.aborted
    ? error
    : new Error("The server does not answer. Is sowstone serve still running?");
};

async function post(route, body, signal) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const request = { method: "POST", body: sent, signal };
  const response = await fetch(`api/${route}`, request).catch(unreachable(signal));
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

export const games = async () => (await fetch("api/games")).json();

export const ask = async (route, body, signal) => (await post(route, body, signal)).json();

export const download = async (route, body) => (await post(route, body)).blob();

// Shows `hear` each object of a search as it comes. Aborting the signal stops the engine.
export async function follow(route, body, signal, hear) {
  const run = async (lock) => lock && (await stream(route, body, signal, hear), true);
  for (let slot = 0; ; slot = (slot + 1) % SLOTS[route]) {
    signal.throwIfAborted();
    if (await navigator.locks.request(`${route}-${slot}`, { ifAvailable: true }, run)) return;
    await wait(20);
  }
}

async function stream(route, body, signal, hear) {
  const response = await post(route, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk; !(chunk = await reader.read().catch(unreachable(signal))).done;) {
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop();
    for (const news of lines.map((line) => JSON.parse(line))) {
      signal.throwIfAborted();
      if (news.error) throw new Error(news.error);
      hear(news);
    }
  }
  signal.throwIfAborted();
}

// Work of which only the latest counts: starting it again aborts what came before.
export class Latest {
  #controller;

  constructor(complain) {
    this.complain = complain;
  }

  stop() {
    this.#controller?.abort();
  }

  async start(work) {
    this.stop();
    const { signal } = (this.#controller = new AbortController());
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.complain(error.message);
    }
  }
}
