// The page: whose turn it is, and what each control does to the game.

import { Analysis } from "./analysis.js";
import { Latest, ask, follow, games, prepare } from "./api.js";
import { Board, narrow } from "./board.js";
import { titleOf, wireDialogs } from "./dialogs.js";
import { $, html, once, say, wait } from "./dom.js";
import { Editor } from "./editor.js";
import { showFile, wireFiles } from "./files.js";
import { Game, PERSON, SIDES } from "./game.js";
import { readLink, writeLink } from "./link.js";
import { Review } from "./review.js";
import { showSeats, wireSeats } from "./seats.js";
import { Line } from "./tree.js";

// A reply that comes sooner is hard to follow.
const LEAST_THOUGHT_MS = 350;

let game;
const board = new Board();
const analysis = new Analysis(board, play);
const review = new Review(goTo, (text, at) =>
  visit(game.tree.lines.find((line) => line.text() === text), at),
);
const editor = new Editor(board, (line) => (line ? setUp(line) : show()));
// Whatever is about to change the game: a move, a step or the engine's thinking.
const turn = new Latest((message) => {
  game.paused = true;
  show();
  say(message);
});

const complain = (error) => say(error.message);
const switches = () => ({ hints: $("hints").checked, analysis: $("analysis").checked });

function updateLink() {
  const isUsual = $("movetime").selectedOptions[0].defaultSelected;
  writeLink(game, switches(), isUsual ? undefined : $("movetime").value);
}

async function begin(wanted) {
  const next = await Game.open(wanted);
  // A position that someone has set up is theirs to look at first.
  next.paused = Boolean(wanted.paused) && next.hasEngine && (next.isEngineToMove || !next.isAtEnd);
  editor.close();
  turn.stop();
  game = next;
  say([game.view.error, ...game.substitutions].filter(Boolean).join(" "));
  show();
  prepare(game.view.network);
}

// A file's game stays open, with the position as a side line.
function setUp(start) {
  if (game.story) visit(new Line(start, []));
  else begin({ spec: game.spec, seats: game.seats, line: start, paused: true }).catch(complain);
}

// `change` moves the game to another position. One more move is acted out.
async function advance(change, signal) {
  const before = game.here.line;
  await change(signal);
  const isNext = game.at > 0 && game.line(game.at - 1) === before;
  analysis.stop();
  if (isNext && document.body.dataset.state !== "moving") {
    document.body.dataset.state = "moving";
    await board.act(game.view.effects);
    signal.throwIfAborted();
  }
  show();
}

function change(how) {
  say();
  turn.start((signal) => advance(how, signal));
}

function play(move) {
  if (document.body.dataset.state !== "moving") change((signal) => game.play(move, signal));
}

function goTo(at) {
  board.letGo();
  change((signal) => game.goTo(at, signal));
}

function visit(line, at) {
  board.letGo();
  change((signal) => game.visit({ line }, at, signal));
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
  await advance(() => game.play(move, signal), signal);
}

// The rules say what is wrong with a click that makes no move.
async function question(attempt) {
  if (!attempt) return say("Choose one of the places with a ring.");
  const { move, illegal } = await ask("move", { ...game.here, move: attempt });
  if (move) play(move);
  else say(`Not ${attempt}: ${illegal}.`);
}

function status() {
  const { ending, mover, sides } = game.view;
  if (ending) return ending;
  if (game.isAtEnd && game.verdict) return game.verdict;
  if (game.isEngineToMove) return `${game.nameOf(mover)} is thinking…`;
  const played = game.view.plies[game.at - 1];
  const again = played?.side === mover ? ", and moves again" : "";
  const words = played ? `${played.by} played ${played.move}${again}. ` : "";
  const past = played?.move === "swap" ? "The players have changed sides. " : words;
  if (review.better)
    return `${sides[mover]} went on with ${game.view.plies[game.at].move}, but ${review.better} was better.`;
  if (game.isAtEnd && game.players[mover] !== PERSON)
    return `${past}${game.nameOf(mover)} waits: press Go on, or move for it.`;
  return (
    past +
    (game.nameOf(mover) === "You" && game.isAtEnd ? "Your move." : `${sides[mover]} to move.`)
  );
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
  showSeats(game);
  showFile(game);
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
  const button = ({ move }) => {
    // The button goes away, so a player by keys goes on at the board.
    const onclick = once(({ detail }) => (detail || board.takeFocus(), play(move)));
    return html("button", { type: "button", "data-move": move, onclick }, move);
  };
  $("loose").replaceChildren(...loose.map(button));
  $("to-start").disabled = $("back").disabled = game.at === 0;
  $("to-end").disabled = $("forward").disabled = game.isAtEnd;
  $("undo").disabled = game.lastChoice < 0;
  $("pause").hidden =
    game.isOver ||
    !(game.paused ? game.hasEngine : SIDES.every((side) => game.players[side] !== PERSON));
  $("pause").textContent = game.paused ? "Go on" : "Pause";
  $("trunk").hidden = game.isOnMainLine;
  $("edit").disabled = !view.scene;
  updateLink();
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
  click("undo", () => change((signal) => game.undo(signal)));
  click("trunk", () => visit(game.tree.main));
  click("pause", () => {
    game.paused = !game.paused;
    goTo(game.length);
  });
  click("edit", () => {
    [turn, analysis].forEach((work) => work.stop());
    editor.open(game).catch(complain);
  });
  wireSeats((side, id) => {
    Object.assign(game, { seats: { ...game.seats, [side]: id }, paused: false });
    show();
  });
  $("movetime").addEventListener("change", updateLink);
  const analyse = () => {
    updateLink();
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
    if (isTaken) return;
    if (game.isAtEnd && !game.isOver && board.keepForNextTurn(event.key)) return event.preventDefault();
    if (!id) return;
    event.preventDefault();
    $(id).click();
  });
}

async function followLink(usualSpec) {
  const { hints, analysis, movetime, spec = usualSpec, ...link } = readLink();
  if ([...$("movetime").options].some(({ value }) => value === movetime))
    $("movetime").value = movetime;
  [$("hints").checked, $("analysis").checked] = [hints, analysis];
  try {
    await begin({ spec, ...link });
  } catch (error) {
    if (!game) await begin({ spec: usualSpec });
    updateLink();
    say(`This link leads to no game: ${error.message}`);
  }
}

const menu = await games(readLink().spec).catch((error) => {
  complain(error);
  throw error;
});
await followLink(menu.first);
addEventListener("popstate", () => followLink(menu.first));
wireControls();
const table = { game: () => game, begin };
wireDialogs(menu, table);
wireFiles(menu.file_bytes, table);
