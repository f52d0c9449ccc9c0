// The address, which holds the game. It has the moves, since a position would forget repetitions.

export function readLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const field = (name) => fields.get(name) ?? undefined;
  return {
    spec: field("game"),
    line: field("line") ?? "",
    at: /^\d{1,9}$/.test(field("at")) ? Number(field("at")) : undefined,
    players: { first: field("first"), second: field("second") },
    hints: fields.has("hints"),
    analysis: fields.has("analysis"),
  };
}

export function writeLink(game, switches) {
  const fields = new URLSearchParams({ game: game.spec, ...game.players, line: game.line() });
  if (!game.isAtEnd) fields.set("at", game.at);
  for (const [name, isOn] of Object.entries(switches)) if (isOn) fields.set(name, "on");
  history.replaceState(null, "", `#${String(fields).replaceAll("%3A", ":").replaceAll("%2F", "/")}`);
}
