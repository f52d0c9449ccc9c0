// The address, which holds the game. It has the moves, since a position would forget repetitions.

// The game that the address was last given.
let written;

export function readLink() {
  written = undefined;
  const fields = new URLSearchParams(location.hash.slice(1));
  const field = (name) => fields.get(name) ?? undefined;
  return {
    // In an address that is typed by hand, the plus before a rule reads as a space.
    spec: field("game")?.replaceAll(" ", "+"),
    line: field("line") ?? "",
    at: /^\d{1,9}$/.test(field("at")) ? Number(field("at")) : undefined,
    players: { first: field("first"), second: field("second") },
    hints: fields.has("hints"),
    analysis: fields.has("analysis"),
  };
}

// A game that is left, and not played on, stays in the browser's history.
export function writeLink(game, switches) {
  const fields = new URLSearchParams({ game: game.spec, ...game.players, line: game.line() });
  if (!game.isAtEnd) fields.set("at", game.at);
  for (const [name, isOn] of Object.entries(switches)) if (isOn) fields.set(name, "on");
  const now = `${game.spec} ${game.line()} `;
  const isLeft = written && !now.startsWith(written);
  written = now;
  history[isLeft ? "pushState" : "replaceState"](
    null,
    "",
    `#${String(fields).replaceAll("%3A", ":").replaceAll("%2F", "/")}`,
  );
}
