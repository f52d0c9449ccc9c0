// The review of a line: a graph of the chances, with the mistakes marked.

import { brief } from "./analysis.js";
import { Latest, follow } from "./api.js";
import { $, html, refill, say, svg } from "./dom.js";
import { SIDES } from "./game.js";
import { MARKS, listMoves, scrollToMove } from "./moves.js";

// The time for a whole game, and the most that a request may ask for each move.
const [MS_A_GAME, MS_A_MOVE] = [9000, 2000];
const [WIDTH, HEIGHT, PAD] = [360, 140, 12];
// Room above and below the curve for the sides' names.
const BAND = 25;

// A review goes backward, so what it has found has gaps until it is done.
const found = (game) => game.review.filter(Boolean);
// For each review that is finished, the sentence on what decided its game.
const decisions = new WeakMap();
const scoreOf = (reviewed, move) => reviewed.scores.find((score) => score.move === move);

export class Review {
  #search = new Latest((message) => {
    say(message);
    this.#subject = undefined;
    this.#draw();
  });
  #game;
  // The findings that a search has been started for. Every view of one game shares them.
  #subject;

  constructor(goTo, visit) {
    Object.assign(this, { goTo, visit });
    $("review-start").addEventListener("click", () => this.#start());
    $("graph").addEventListener("click", (event) => {
      const { left, width } = $("graph").getBoundingClientRect();
      goTo(
        Math.round(
          (this.#game.length * (((event.clientX - left) / width) * WIDTH - PAD)) /
            (WIDTH - 2 * PAD),
        ),
      );
    });
  }

  show(game) {
    this.#game = game;
    if (this.#subject !== game.review) {
      this.#search.stop();
      this.#subject = undefined;
      if (game.isOver && game.length && !decisions.has(game.review)) this.#start();
    }
    this.#draw();
    scrollToMove();
  }

  // The better move, if the one that was played from here was a mistake.
  get better() {
    return this.#game.review[this.#game.at]?.better;
  }

  #start() {
    const { review, spec } = this.#game;
    const movetime = Math.min(MS_A_MOVE, Math.ceil(MS_A_GAME / this.#game.length));
    const asked = { game: spec, line: this.#game.line(), movetime, updates: true };
    this.#subject = review;
    this.#draw();
    this.#search.start((signal) =>
      follow("review", asked, signal, (reviewed) => {
        if ("decision" in reviewed) decisions.set(review, reviewed.decision);
        else review[reviewed.ply - 1] = reviewed;
        this.#draw();
        // The marks have made the list longer.
        if (decisions.has(review)) scrollToMove();
      }),
    );
  }

  #draw() {
    const game = this.#game;
    const isDone = !game.length || decisions.has(game.review);
    $("review-start").hidden = isDone || Boolean(this.#subject);
    $("review").hidden = !found(game).length && !this.#subject;
    listMoves(game, this.goTo, this.visit);
    this.#drawGraph(game);
    const tally = (side) => {
      const count = (grade) =>
        game.review.filter((it) => it.side === side && it.grade === grade).length;
      const counted = (grade) => `${count(grade) || "no"} ${grade}${count(grade) === 1 ? "" : "s"}`;
      return `${game.view.sides[side]}: ${counted("mistake")}, ${counted("blunder")}.`;
    };
    const progress = isDone ? decisions.get(game.review) : "The review is still firming up.";
    $("review-summary").textContent =
      found(game).length === game.length
        ? [progress, ...SIDES.map(tally)].join("\n")
        : `${found(game).length} of ${game.length} moves are reviewed.`;
    const faults = game.review.filter(({ grade }) => grade);
    refill(
      $("mistakes"),
      faults.map((it) => {
        const words = `${it.ply}. ${game.view.plies[it.ply - 1].by} played ${it.played} (${brief(scoreOf(it, it.played))}); better was `;
        const attributes = {
          type: "button",
          class: it.grade,
          "aria-current": it.ply === game.at + 1 && "step",
          onclick: () => {
            this.goTo(it.ply - 1);
            $("board").scrollIntoView({ block: "nearest" });
          },
        };
        return html(
          "button",
          attributes,
          html("i", {}, MARKS[it.grade]),
          html("span", {}, words, html("b", {}, it.better), ` (${brief(scoreOf(it, it.better))})`),
        );
      }),
    );
  }

  // The first side's chances: at the start, and after each move.
  #drawGraph({ review, length, at, view }) {
    const forFirst = ({ side }, { chance }) => (side === "first" ? chance : 1 - chance);
    const chances = review.map((it) => forFirst(it, it.scores[0]));
    const last = review.at(-1);
    if (last) chances.push(forFirst(last, scoreOf(last, last.played)));
    const first = Math.max(0, review.findIndex(Boolean));
    const x = (ply) => PAD + ((WIDTH - 2 * PAD) * ply) / Math.max(1, length);
    const y = (chance) => BAND + (HEIGHT - 2 * BAND) * (1 - chance);
    const curve = chances
      .map((chance, ply) => `${x(ply)},${y(chance)}`)
      .filter(Boolean)
      .join(" ");
    const marks = review
      .filter(({ grade, ply }) => grade && ply in chances)
      .map(({ ply, grade }) =>
        svg(
          "g",
          { class: `mark ${grade}`, transform: `translate(${x(ply)} ${y(chances[ply])})` },
          svg("circle", { r: 8 }),
          svg("text", { y: 0.5 }, MARKS[grade]),
        ),
      );
    $("graph").replaceChildren(
      svg("polygon", {
        class: "area",
        points: `${x(first)},${y(0.5)} ${curve} ${x(review.length)},${y(0.5)}`,
      }),
      svg("path", { class: "even", d: `M${PAD} ${y(0.5)}H${WIDTH - PAD}` }),
      svg("text", { class: "pole", x: PAD, y: 13 }, `${view.sides.first} is ahead`),
      svg("text", { class: "pole", x: PAD, y: HEIGHT - 6 }, `${view.sides.second} is ahead`),
      svg("path", { class: "cursor", d: `M${x(at)} 0V${HEIGHT}` }),
      svg("polyline", { class: "curve", points: curve }),
      ...marks,
    );
  }
}
