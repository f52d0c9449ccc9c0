// The address, which holds the line that is shown. It has the moves, since a position would forget
// repetitions. The browser's history holds the rest of the tree, and what a file says of the game.

// The tree that the address was last given.
let written;

export function readLink() {
  written = undefined;
  const fields = new URLSearchParams(location.hash.slice(1));
  const field = (name) => fields.get(name) ?? undefined;
  return {
    ...history.state,
    // In an address that is typed by hand, the plus before a rule reads as a space.
    spec: field("game")?.replaceAll(" ", "+"),
    line: field("line") ?? "",
    at: /^\d{1,9}$/.test(field("at")) ? Number(field("at")) : undefined,
    seats: { first: field("first"), second: field("second") },
    paused: fields.has("paused"),
    movetime: field("movetime"),
    hints: fields.has("hints"),
    analysis: fields.has("analysis"),
  };
}

// A game that is left stays in the browser's history.
export function writeLink(game, switches, movetime) {
  const fields = new URLSearchParams({ game: game.spec, ...game.seats, line: game.line() });
  if (!game.isAtEnd) fields.set("at", game.at);
  if (movetime) fields.set("movetime", movetime);
  for (const [name, isOn] of Object.entries({ ...switches, paused: game.paused }))
    if (isOn) fields.set(name, "on");
  const lines = game.tree.lines.map(({ start, moves }) => ({ start, moves }));
  const isLeft = written && written !== game.tree;
  written = game.tree;
  history[isLeft ? "pushState" : "replaceState"](
    { lines, story: game.story },
    "",
    `#${String(fields).replaceAll("%3A", ":").replaceAll("%2F", "/")}`,
  );
}
