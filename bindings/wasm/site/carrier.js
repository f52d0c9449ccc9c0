// Carries the page's requests to the engine, which runs as WebAssembly in workers.
//
// A worker reads no message while it searches, and a plain file host does not allow the shared
// memory that could carry a stop. So each search has a worker to itself, and is stopped by ending it.

import { familyOf } from "./family.js";

// Files are compressed beforehand, since not every host does it on the way.
async function unpack(name) {
  const response = await fetch(`${name}.gzip`).catch(() => undefined);
  if (!response?.ok) throw new Error(`The file ${name} could not be loaded. Are you online?`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

// Loads each thing once, or again after a failure.
function cached(load) {
  const known = new Map();
  return (name) => {
    const forget = (error) => {
      known.delete(name);
      throw error;
    };
    if (!known.has(name)) known.set(name, load(name).catch(forget));
    return known.get(name);
  };
}

const network = cached((name) => unpack(`${name}.network`));

const compiled = cached(async (family) =>
  WebAssembly.compile(await unpack(`${family}.wasm`)).catch((error) => {
    throw new Error(`This browser cannot run the engine: ${error.message}`);
  }),
);

// The family of the latest request. One that names no game can be answered by any.
let family = "konane";
// For each kind of request, a worker that has nothing to do. It keeps its hash tables.
const idle = new Map();

async function hire(kind, game) {
  const wanted = (family = game ? familyOf(game) : family);
  const module = await compiled(wanted);
  const old = idle.get(kind);
  idle.delete(kind);
  if (old?.family === wanted) return old;
  old?.terminate();
  const worker = Object.assign(new Worker("worker.js", { type: "module" }), { family: wanted });
  worker.postMessage({ module });
  return worker;
}

async function run(kind, { route, body, game }, signal, hear) {
  const bytes = await new Response(body).arrayBuffer();
  const worker = await hire(kind, game);
  let isSound = true;
  try {
    signal?.throwIfAborted();
    await new Promise((resolve, reject) => {
      const abandon = (error) => {
        isSound = false;
        reject(error);
      };
      async function receive({ text, missing, refusal, crash }) {
        if (text !== undefined) hear(text);
        else if (missing) worker.postMessage({ network: await network(missing) });
        else if (refusal) reject(new Error(refusal));
        else if (crash) abandon(new Error(`The engine has failed: ${crash}`));
        else resolve();
      }
      signal?.addEventListener("abort", () => abandon(signal.reason), { once: true });
      worker.onerror = () => abandon(new Error("The engine could not be loaded. Are you online?"));
      worker.onmessage = ({ data }) => receive(data).catch(abandon);
      worker.postMessage({ route, bytes });
    });
  } finally {
    if (isSound && !idle.has(kind)) idle.set(kind, worker);
    else worker.terminate();
  }
}

// These requests are quick, so they take turns on one worker.
let queue = Promise.resolve();

// The answer to a request, as text.
export async function send(request, signal) {
  let answer;
  const turn = queue.then(() => run("rules", request, undefined, (text) => (answer = text)));
  queue = turn.catch(() => {});
  await turn;
  signal?.throwIfAborted();
  return answer;
}

// Gives `hear` each line of a search, until that ends or the signal is aborted.
export const search = (request, signal, hear) => run(request.route, request, signal, hear);

// Gets ready to search with a game's network. A search that needs it reports any failure.
export function prepare(name) {
  if (name) network(name).catch(() => {});
}
