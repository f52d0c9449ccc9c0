// A worker with one instance of the engine. It gets the compiled module first, and then requests.

import { Site, initSync } from "./engine.js";

let site;
// The reply that waits for its network.
let reply;

function receive({ module, route, bytes, network }) {
  if (module) {
    initSync({ module });
    site = Site.start();
    return;
  }
  if (network) reply.supply(new Uint8Array(network));
  else reply = site.answer(route, new Uint8Array(bytes));
  if (reply.missing) return postMessage({ missing: reply.missing });
  reply.deliver((text) => postMessage({ text }));
  postMessage({});
}

onmessage = ({ data }) => {
  try {
    receive(data);
  } catch (error) {
    // Rust's refusals are plain errors. After any other, the instance cannot be trusted.
    if (error.name !== "Error") console.error(error);
    postMessage({ [error.name === "Error" ? "refusal" : "crash"]: error.message });
  }
};
