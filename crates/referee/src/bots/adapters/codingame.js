// Gives a script the functions that CodinGame adds to JavaScript, and runs it.
const fs = require("fs");
const { format } = require("util");

globalThis.readline = () => {
  const bytes = [];
  for (const byte = Buffer.alloc(1); ; bytes.push(byte[0])) {
    if (fs.readSync(0, byte) === 0) process.exit(0);
    if (byte[0] === 10) return Buffer.from(bytes).toString();
  }
};
// The script never returns to the event loop, so its output must not wait for that.
const writer = (stream) => (...values) => void fs.writeSync(stream, format(...values) + "\n");
globalThis.print = console.log = writer(1);
globalThis.printErr = console.error = console.warn = writer(2);
require(require("path").resolve(process.argv[1]));
