// The page's requests. The page knows no rules, so it asks for everything through a carrier.

import { search, send } from "./carrier.js";

export { prepare } from "./carrier.js";

const request = (route, body) =>
  body instanceof Blob ? { route, body } : { route, body: JSON.stringify(body), game: body.game };

export const ask = async (route, body, signal) =>
  JSON.parse(await send(request(route, body), signal));

// All games by name, and the rules that can be added at least to those of this one's family.
export const games = async (game) => JSON.parse(await send({ route: "games", game }));

export const download = async (route, body) => new Blob([await send(request(route, body))]);

// Shows `hear` each object of a search as it comes. Aborting the signal stops the engine.
export async function follow(route, body, signal, hear) {
  await search(request(route, body), signal, (line) => {
    const news = JSON.parse(line);
    signal.throwIfAborted();
    if (news.error) throw new Error(news.error);
    hear(news);
  });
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
