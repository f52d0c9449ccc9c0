// The list of moves: those of the line that is shown, and below them the tree's other lines.

import { $, html, refill } from "./dom.js";

export const MARKS = { mistake: "?", blunder: "??" };
// The moves of another line that are shown after it parts from this one.
const MOST_SHOWN = 8;

export function listMoves(game, goTo, visit) {
  const parting = game.isOnMainLine ? Infinity : game.shown.shared(game.tree.main);
  const ply = ({ move, side }, index) => {
    const grade = game.review[index]?.grade;
    const attributes = {
      type: "button",
      class: `${side} ${grade ?? ""} ${index >= parting ? "aside" : ""}`,
      "aria-current": index + 1 === game.at && "step",
      onclick: () => goTo(index + 1),
    };
    const mark = grade && html("i", {}, MARKS[grade]);
    return html("button", attributes, html("small", {}, index + 1), move, mark);
  };
  refill($("plies"), game.view.plies.map(ply));
  const other = (line) => {
    const shared = line.shared(game.shown);
    const from = Math.max(0, shared);
    const moves = line.moves.slice(from, from + MOST_SHOWN);
    const words = moves.map((move, index) => `${from + index + 1}.\u00a0${move}`).join("\u2003");
    const more = line.moves.length > from + MOST_SHOWN ? " …" : "";
    const empty = shared < 0 ? "another position" : `ends at move ${from}`;
    return html(
      "button",
      { type: "button", "data-line": line.text(), "data-at": from + 1, onclick: () => visit(line.text(), from + 1) },
      html("b", {}, line === game.tree.main ? "The game" : "Side line"),
      ` ${words || empty}${more}`,
    );
  };
  refill($("lines"), game.tree.lines.filter((line) => line !== game.shown).map(other));
}

export function scrollToMove() {
  const current = $("plies").querySelector("[aria-current]");
  $("plies").scrollTop = current ? current.offsetTop - $("plies").clientHeight / 2 : 0;
}
