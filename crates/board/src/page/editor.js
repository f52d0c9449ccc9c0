// Setting up a position. The page only moves pieces about; the rules say whether it is one.

import { Latest, ask } from "./api.js";
import { $, html, range, say } from "./dom.js";
import { SIDES } from "./game.js";
import { pitName } from "./pits.js";

export class Editor {
  #check = new Latest(say);
  #game;
  #scene;
  #start;
  #line;

  // `close` gets the position as a line, or nothing if the user gave up.
  constructor(board, close) {
    this.board = board;
    const end = (line) => {
      this.close();
      close(line);
    };
    $("editor-done").addEventListener("click", () => end(this.#line));
    $("editor-cancel").addEventListener("click", () => end());
    $("editor-reset").addEventListener("click", () => this.#set(structuredClone(this.#start)));
    $("editor-clear").addEventListener("click", () => {
      this.#scene.stones?.fill(null);
      this.#scene.seeds?.fill(0);
      this.#set(this.#scene);
    });
    $("editor-mover").addEventListener("change", () => this.draw());
  }

  get isOpen() {
    return Boolean(this.#game);
  }

  async open(game) {
    const [{ scene }, { sides, mover }] = [game.view, game.look];
    this.#start = (await ask("position", { game: game.spec })).scene;
    this.#game = game;
    document.body.classList.add("editing");
    $("editor-mover").replaceChildren(
      ...SIDES.map((side) =>
        html("option", { value: side, selected: side === mover }, sides[side]),
      ),
    );
    for (const advice of $("editor").querySelectorAll("[data-kind]"))
      advice.hidden = advice.dataset.kind !== (scene.seeds ? "pits" : scene.kind);
    this.#set({ ...structuredClone(scene), winners: [] });
    $("editor").focus({ preventScroll: true });
  }

  close() {
    this.#check.stop();
    this.#game = undefined;
    document.body.classList.remove("editing");
  }

  #set(scene) {
    this.#scene = scene;
    const { sides } = this.#game.look;
    const field = (counts, at, name, max) => {
      const oninput = ({ target }) => {
        if (target.validity.valid) counts[at] = Number(target.value);
        this.draw();
      };
      return html(
        "label",
        { class: name.length > 1 && "wide" },
        name,
        html("input", { type: "number", min: 0, max, value: counts[at], oninput }),
      );
    };
    const length = scene.seeds ? scene.seeds.length / 2 - 1 : 0;
    const total = this.#start.seeds?.reduce((sum, count) => sum + count);
    const pits = range(2 * length).map((at) => field(scene.seeds, at, pitName(at, length), total));
    const stores = SIDES.map(
      (side, at) =>
        scene.seeds && field(scene.seeds, 2 * length + at, `${sides[side]}'s store`, total),
    );
    const skips = SIDES.map(
      (side, at) => scene.skips && field(scene.skips, at, `${sides[side]}'s skips`, 2),
    );
    $("editor-seeds").style.setProperty("--pits", length);
    $("editor-seeds").replaceChildren(
      ...(scene.seeds ? [...pits, ...stores, ...skips].filter(Boolean) : []),
    );
    this.draw();
  }

  #touch(place) {
    const { kind, stones } = this.#scene;
    if (!stones) {
      const field = $("editor-seeds").querySelectorAll("input")[place];
      field.focus();
      return field.select();
    }
    const choices =
      kind === "squares" && this.#start.stones[place]
        ? [null, this.#start.stones[place]]
        : [null, ...SIDES];
    stones[place] = choices[(choices.indexOf(stones[place]) + 1) % choices.length];
    // In Connect N the discs say whose turn it is.
    if (kind === "columns") $("editor-mover").value = SIDES[stones.filter(Boolean).length % 2];
    this.draw(place);
  }

  draw(focus) {
    const [scene, mover, { here, look }] = [this.#scene, $("editor-mover").value, this.#game];
    this.board.draw({ scene }, { ...look, mover, editing: true });
    this.board.offerAll((place) => this.#touch(place), focus);
    $("editor-done").disabled = true;
    const wrong = $("editor-seeds").querySelector("input:invalid");
    this.#check.start(async (signal) => {
      const { line, illegal } = wrong
        ? { illegal: `${wrong.parentElement.textContent} takes a whole number from 0 to ${wrong.max}` }
        : await ask("setup", { ...here, scene, mover }, signal);
      this.#line = line;
      $("editor-done").disabled = !line;
      $("editor-verdict").textContent =
        line ??
        `Not yet a position: ${illegal.replace(/\b[xo]\b/g, (letter) => look.sides[SIDES["xo".indexOf(letter)]])}.`;
      $("editor-verdict").className = line ? "code" : "problem";
    });
  }
}
