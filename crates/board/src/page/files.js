// Opening a file of games, choosing among them, and saving a game.

import { ask, download } from "./api.js";
import { $, html, say } from "./dom.js";
import { PERSON, SIDES } from "./game.js";

// The games of each file that this tab has opened. A reload finds them in the tab's storage.
const opened = new Map();
const gamesOf = (file) => opened.get(file) ?? JSON.parse(sessionStorage.getItem(file)) ?? [];

function keep(games) {
  const file = `file-${Date.now()}`;
  opened.set(file, games);
  try {
    sessionStorage.setItem(file, JSON.stringify(games));
  } catch {
    return [file, "This tab has no room to store the list of games, so a reload will lose it."];
  }
  return [file];
}

// Lists the games of the file that this one is from.
export function showFile({ story }) {
  const menu = $("stories");
  if (menu.dataset.file !== story?.file) {
    const label = ({ id, players, result }) =>
      `${id}. ${players.first || "?"} against ${players.second || "?"}${result ? `: ${result}` : ""}`;
    const games = story ? gamesOf(story.file) : [];
    menu.replaceChildren(...games.map((it) => html("option", {}, label(it))));
    menu.dataset.file = story?.file;
  }
  menu.hidden = menu.length < 2;
  if (story) menu.selectedIndex = story.index;
}

// The finished line to save. Only the file's own game goes under the file's names.
async function toSave(game) {
  const line = game.view.result ? game.shown : game.tree.main;
  const own = line === game.tree.main ? game.names : {};
  const names = SIDES.map((side) => (game.story ? (own[side] ?? "") : game.nameOf(side)));
  const asked = { game: game.spec, line: line.text(), names };
  return (await ask("position", asked)).result && asked;
}

export function wireFiles(mostBytes, table) {
  function choose(file, index) {
    const { game, line, players, forfeit, result } = gamesOf(file)[index];
    const story = { file, index, names: players, forfeit, result };
    return table.begin({ spec: game, line, at: 0, seats: { first: PERSON, second: PERSON }, story });
  }
  async function read({ name, size }, bytes) {
    try {
      const games = (await ask("open", bytes)).sort((one, other) => one.id - other.id);
      const [file, warning] = keep(games);
      await choose(file, 0);
      const cut = `These are the first ${games.length} games of the file. sowstone analyse --id reaches the others.`;
      if (warning || size > mostBytes) say(warning ?? cut);
    } catch (error) {
      say(`${name}: ${error.message}`);
    }
  }
  $("stories").addEventListener("change", ({ target }) =>
    choose(target.dataset.file, target.selectedIndex).catch((error) => {
      showFile(table.game());
      say(error.message);
    }),
  );
  $("open").addEventListener("click", () => $("file").click());
  $("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await read(target.files[0], target.files[0].slice(0, mostBytes));
    target.value = "";
  });
  $("save").addEventListener("click", async () => {
    try {
      const asked = await toSave(table.game());
      if (!asked)
        return say("A record holds games that were played to the end. The link keeps this one.");
      const href = URL.createObjectURL(await download("record", asked));
      html("a", { href, download: `${asked.game.replace(":", "-")}.jsonl` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      say(error.message);
    }
  });
}
