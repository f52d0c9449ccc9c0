// The server, which alone knows the rules.

async function post(route, body, signal) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`api/${route}`, { method: "POST", body: sent, signal }).catch(
    (error) => {
      throw signal?.aborted
        ? error
        : new Error("The server does not answer. Is sowstone serve still running?");
    },
  );
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

export const games = async () => (await fetch("api/games")).json();

export const ask = async (route, body, signal) => (await post(route, body, signal)).json();

export const download = async (route, body) => (await post(route, body)).blob();

// Shows `hear` each object of a search as it comes. Aborting the signal stops the engine.
export async function follow(route, body, signal, hear) {
  const response = await post(route, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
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
