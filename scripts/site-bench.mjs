#!/usr/bin/env node
// `sowstone bench --game SPEC` for the engine of the static site, which scripts/site.sh builds.
// To compare the two: scripts/compare_bench.py scripts/site-bench.mjs sowstone
// SITE names the site's folder, if it is not target/site.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";

const site = process.env.SITE ?? fileURLToPath(new URL("../target/site", import.meta.url));
const read = (name) => readFileSync(join(site, name));
const unpack = (name) => gunzipSync(read(`${name}.gzip`));
const { values } = parseArgs({ options: { game: { type: "string", default: "konane" } }, allowPositionals: true });

const load = (name) => import(`data:text/javascript;base64,${read(name).toString("base64")}`);
const [engine, { familyOf }] = [await load("engine.js"), await load("family.js")];
engine.initSync({ module: unpack(`${familyOf(values.game)}.wasm`) });
process.stdout.write(engine.bench(values.game, (name) => unpack(`${name}.network`)));
