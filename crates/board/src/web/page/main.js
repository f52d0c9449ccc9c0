// The page: whose turn it is, and what each control does to the game.

import { Analysis } from "./analysis.js";
import { Latest, ask, follow, games } from "./api.js";
import { Board, narrow, token } from "./board.js";
import { titleOf, wireDialogs } from "./dialogs.js";
import { $, html, say, wait } from "./dom.js";
import { Editor } from "./editor.js";
import { Game, PERSON, SIDES } from "./game.js";
import { readLink, writeLink } from "./link.js";
import { Review } from "./review.js";

// A reply that comes sooner is hard to follow.
const LEAST_THOUGHT_MS = 350;

let game;
const board = new Board();
const analysis = new Analysis(board, play);
const review = new Review(goTo);
const editor = new Editor(board, (line) =>
  line
    ? begin({ spec: game.spec, players: game.players, line, paused: true }).catch(complain)
    : show(),
);
// Whatever is about to change the game: a move, a step or the engine's thinking.
const turn = new Latest((message) => {
  game.paused = true;
  show();
  say(message);
});

const complain = (error) => say(error.message);
const switches = () => ({ hints: $("hints").checked, analysis: $("analysis").checked });

async function begin(wanted) {
  const next = await Game.open(wanted);
  // A position that someone has set up is theirs to look at first.
  next.paused = Boolean(wanted.paused) && next.isEngineToMove;
  editor.close();
  say();
  $("stories").hidden ||= !wanted.names;
  game = next;
  show();
}

// `change` gives the next game. One more move is acted out.
async function advance(change, signal) {
  const [before, next] = [game, await change(signal)];
  signal.throwIfAborted();
  const isStep = next.at === before.at + 1 && document.body.dataset.state !== "moving";
  game = next;
  analysis.stop();
  if (isStep) {
    document.body.dataset.state = "moving";
    await board.act(next.view.effects);
    signal.throwIfAborted();
  }
  show();
}

function change(how) {
  say();
  turn.start((signal) => advance(how, signal));
}

function play(move) {
  if (document.body.dataset.state !== "moving") change((signal) => game.after(move, signal));
}

function goTo(at) {
  board.letGo();
  change((signal) => game.showing(at, signal));
}

async function think(signal) {
  const asked = {
    ...game.here,
    player: game.players[game.view.mover],
    seed: game.seed,
    movetime: Number($("movetime").value),
  };
  let move;
  await Promise.all([
    follow("play", asked, signal, (news) => (move = news.move)),
    wait(Math.min(LEAST_THOUGHT_MS, asked.movetime)),
  ]);
  await advance(() => game.after(move, signal), signal);
}

// The server says what is wrong with a click that makes no move.
async function question(attempt) {
  if (!attempt) return say("Choose one of the places with a ring.");
  const { move, illegal } = await ask("move", { ...game.here, move: attempt });
  if (move) play(move);
  else say(`Not ${attempt}: ${illegal}.`);
}

function status() {
  const { ending, mover, sides } = game.view;
  if (ending) return ending;
  if (game.isAtEnd && game.forfeit) return `Forfeit: ${game.forfeit}`;
  if (game.isEngineToMove) return `${game.nameOf(mover)} is thinking…`;
  const played = game.view.plies[game.at - 1];
  const past = played?.move === "swap" ? "The players have changed sides. " : played ? `${played.by} played ${played.move}. ` : "";
  if (review.better)
    return `${sides[mover]} went on with ${game.view.plies[game.at].move}, but ${review.better} was better.`;
  if (game.isAtEnd && game.players[mover] !== PERSON)
    return `${past}${game.nameOf(mover)} waits: press Go on, or move for it.`;
  return (
    past +
    (game.nameOf(mover) === "You" && game.isAtEnd ? "Your move." : `${sides[mover]} to move.`)
  );
}

function showSeat(seat, side) {
  const { scene, sides, mover, players, ending } = game.view;
  const option = ({ id, name }) =>
    html("option", { value: id, selected: id === game.players[side] }, name);
  const groups = [...new Set(players.map(({ group }) => group))];
  const menu = groups.map((label) =>
    html("optgroup", { label }, players.filter(({ group }) => group === label).map(option)),
  );
  const [badge, name, select] = seat.children;
  // An open menu would close if it were filled again.
  const contents = JSON.stringify([game.spec, side, game.players[side], game.names[side]]);
  if (select.dataset.contents !== contents)
    select.replaceChildren(option({ id: PERSON, name: game.names[side] || "A person" }), ...menu);
  Object.assign(select.dataset, { contents, side });
  badge.replaceChildren(token(scene, game.colourOf(side)));
  name.textContent = sides[side];
  seat.classList.toggle("to-move", mover === side && !ending);
}

function advise() {
  analysis.show(game, switches());
  board.point("hint", review.better);
}

function show() {
  const { view } = game;
  turn.stop();
  document.body.dataset.state = game.isEngineToMove ? "thinking" : view.ending ? "over" : "waiting";
  document.title = `${titleOf(game.spec)} · Sowstone`;
  $("title").textContent = titleOf(game.spec);
  SIDES.forEach((side) => showSeat($(`seat-${side}`), side));
  board.draw(view, game.look);
  if (!game.isEngineToMove && !view.ending)
    board.offer(view.legal, play, (attempt) => question(attempt).catch(complain));
  review.show(game);
  advise();
  $("status").textContent = status();
  const skips = view.scene?.skips?.map((left, at) => `${view.sides[SIDES[at]]} ${left}`);
  $("skips").textContent = skips ? `Skips left: ${skips.join(", ")}` : "";
  const loose =
    game.isEngineToMove || !view.scene
      ? []
      : view.legal.filter(({ effects }) => !board.hasPlaceFor(effects));
  $("loose").replaceChildren(
    ...loose.map(({ move }) =>
      html("button", { type: "button", "data-move": move, onclick: () => play(move) }, move),
    ),
  );
  $("to-start").disabled = $("back").disabled = game.at === 0;
  $("to-end").disabled = $("forward").disabled = game.isAtEnd;
  $("undo").disabled = game.lastChoice < 0;
  $("pause").hidden =
    game.isOver ||
    !(game.paused ? game.hasEngine : SIDES.every((side) => game.players[side] !== PERSON));
  $("pause").textContent = game.paused ? "Go on" : "Pause";
  $("trunk").hidden = !game.trunk;
  $("edit").disabled = !view.scene;
  writeLink(game, switches());
  if (game.isEngineToMove) turn.start(think);
}

function wireControls() {
  const click = (id, act) => $(id).addEventListener("click", act);
  const steps = {
    "to-start": () => 0,
    back: () => game.at - 1,
    forward: () => game.at + 1,
    "to-end": () => game.length,
  };
  for (const [id, at] of Object.entries(steps)) click(id, () => goTo(at()));
  click("undo", () => change((signal) => game.undone(signal)));
  click("trunk", () => {
    game = game.trunk;
    show();
  });
  click("pause", () => {
    game.paused = !game.paused;
    goTo(game.length);
  });
  click("edit", () => {
    [turn, analysis].forEach((work) => work.stop());
    editor.open(game).catch(complain);
  });
  for (const select of document.querySelectorAll(".seat select")) {
    select.addEventListener("change", () => {
      Object.assign(game, {
        players: { ...game.players, [select.dataset.side]: select.value },
        paused: false,
      });
      show();
    });
  }
  const analyse = () => {
    writeLink(game, switches());
    if (document.body.dataset.state !== "moving" && !editor.isOpen) advise();
  };
  for (const id of Object.keys(switches())) $(id).addEventListener("change", analyse);
  document.addEventListener("visibilitychange", analyse);
  narrow.addEventListener("change", () => (editor.isOpen ? editor.draw() : show()));
  // A menu that kept the focus would take the keys below for itself.
  let isPointing = false;
  document.addEventListener("pointerdown", () => (isPointing = true));
  document.addEventListener(
    "change",
    ({ target }) => isPointing && target.matches("select") && target.blur(),
  );
  document.addEventListener("keydown", (event) => {
    isPointing = false;
    if (event.key === "Escape" && editor.isOpen) return $("editor-cancel").click();
    const id = {
      ArrowLeft: "back",
      ArrowRight: "forward",
      Home: "to-start",
      End: "to-end",
      u: "undo",
      h: "hints",
      a: "analysis",
    }[event.key];
    const isTaken =
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      editor.isOpen ||
      event.target.closest("dialog, select");
    if (!id || isTaken) return;
    event.preventDefault();
    $(id).click();
  });
}

async function followLink(usualSpec) {
  const { hints, analysis, spec = usualSpec, ...link } = readLink();
  [$("hints").checked, $("analysis").checked] = [hints, analysis];
  try {
    await begin({ spec, ...link });
  } catch (error) {
    if (!game) await begin({ spec: usualSpec });
    say(`This link leads to no game: ${error.message}`);
  }
}

const menu = await games();
await followLink(menu.first);
addEventListener("hashchange", () => followLink(menu.first));
wireControls();
wireDialogs(menu, { game: () => game, begin });
