// The panel with the legal moves, and their scores while the engine analyses.

import { Latest, follow } from "./api.js";
import { $, html, once, say, wait } from "./dom.js";

const ANALYSIS_MS = 25_000;
const HINT_MS = 3000;

const percent = (chance) => `${Math.max(1, Math.min(99, Math.round(100 * chance)))}%`;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

// For a proof its result, and otherwise the mover's chances.
export function brief({ proven, chance }) {
  return proven ?? percent(chance);
}

function full({ proven, mate, cp }) {
  if (!proven) return `${cp < 0 ? "−" : "+"}${Math.abs(cp)}`;
  return mate ? `${proven} in ${Math.abs(mate)}` : proven;
}

export class Analysis {
  #search = new Latest(say);
  #rows = new Map();
  #isSorted = false;
  #hadFocus = false;

  constructor(board, play) {
    Object.assign(this, { board, play });
    // The list gets the focus back once it has moves to choose from again.
    $("choices").addEventListener(
      "keydown",
      (event) => (this.#hadFocus = ["Enter", " "].includes(event.key)),
    );
  }

  stop() {
    this.#search.stop();
  }

  // Lists the moves of the position, and starts on their scores if they are wanted.
  show(game, { hints, analysis }) {
    const { legal } = game.view;
    const wantsHint = hints && !game.isEngineToMove;
    this.stop();
    this.#rows = new Map(legal.map(({ move }) => [move, this.#row(move, game.isEngineToMove)]));
    $("choices").replaceChildren(...this.#rows.values());
    this.#isSorted = false;
    if (this.#hadFocus && !game.isEngineToMove) {
      if (document.activeElement === document.body) $("choices").firstChild?.focus();
      this.#hadFocus = false;
    }
    $("choices").className = analysis ? "scored" : "";
    $("choices-title").textContent =
      `${legal.length} move${legal.length > 1 ? "s" : ""} for ${game.view.sides[game.view.mover]}`;
    $("search").hidden = !analysis;
    $("hint").textContent = "";
    this.#count({});
    this.board.score(new Map());
    if (!legal.length || !(analysis || wantsHint) || document.hidden) return;
    this.#search.start(async (signal) => {
      // Someone who steps quickly through a game needs no search for each position.
      await wait(120);
      await follow(
        "analyse",
        { ...game.here, movetime: analysis ? ANALYSIS_MS : HINT_MS },
        signal,
        (found) => {
          const [best] = found.scores;
          if (analysis) this.#score(found);
          if (!wantsHint) return;
          this.board.point("hint", best.move);
          $("hint").textContent = `Hint: ${best.move}`;
        },
      );
    });
  }

  #row(move, disabled) {
    const point = (shown) => () => this.board.point("preview", shown);
    const events = {
      onclick: once(() => this.play(move)),
      onpointerenter: point(move),
      onpointerleave: point(),
      onfocus: point(move),
      onblur: point(),
    };
    const meter = html("span", { class: "meter" }, html("span"));
    const cells = [
      html("b", {}, move),
      meter,
      html("span", { class: "chance" }),
      html("span", { class: "score" }),
    ];
    return html("button", { type: "button", disabled, "data-move": move, ...events }, cells);
  }

  #score(found) {
    // Rows keep their places under a pointer or the focus, so that a click hits what it aimed at.
    // A finger cannot be seen coming, so there only a new best move changes the order.
    const focused = $("choices").querySelector(":focus");
    const isSteady =
      matchMedia("(hover: none)").matches &&
      $("choices").firstChild.dataset.move === found.scores[0].move;
    const mayMove = !this.#isSorted || !(focused || isSteady || $("choices").matches(":hover"));
    this.#isSorted = true;
    const labels = new Map();
    for (const [rank, score] of found.scores.entries()) {
      const row = this.#rows.get(score.move);
      const [, meter, chance, words] = row.children;
      meter.firstChild.style.width = `${100 * score.chance}%`;
      chance.textContent = score.proven ? "proven" : percent(score.chance);
      words.textContent = full(score);
      row.classList.toggle("proven", Boolean(score.proven));
      row.title = score.pv.join(" ");
      if (mayMove) $("choices").append(row);
      labels.set(score.move, { text: brief(score), look: rank === 0 ? "best" : "" });
    }
    if (mayMove) focused?.focus({ preventScroll: true });
    this.board.score(labels);
    this.#count(found);
  }

  #count({ scores, depth, nodes, evals, cutoffs, branching }) {
    const counts = { depth, nodes, evals, cutoffs };
    for (const [id, count] of Object.entries(counts))
      $(id).textContent = count ? compact.format(count) : "–";
    $("branching").textContent = branching?.toFixed(2) ?? "–";
    $("principal").textContent = scores?.[0].pv.join(" ") ?? "…";
  }
}
