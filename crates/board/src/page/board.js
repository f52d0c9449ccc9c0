// The board as something to play on: by mouse, touch and keys. A painter draws each kind of scene.

import * as columns from "./columns.js";
import { $, html, once, put, range, svg } from "./dom.js";
import * as pits from "./pits.js";
import * as squares from "./squares.js";

const PAINTERS = { columns, pits, rows: pits, squares };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const narrow = matchMedia("(max-width: 560px)");

export const token = (scene, side) => PAINTERS[scene?.kind]?.token(side) ?? "";

export class Board {
  #element = $("board");
  #layers = {};
  #picture;
  #scene;
  #legal = [];
  #hadFocus = false;
  #lastPressed;
  // The arrow keys that were pressed while there was nothing to choose.
  #keptKeys = [];
  #release;

  constructor() {
    // The focus is for those who play by keys. With a mouse, the arrows go on stepping through the game.
    this.#element.addEventListener("mousedown", (event) => {
      event.preventDefault();
      document.activeElement.blur();
      this.letGo();
    });
  }

  // The next position is not to take the focus.
  letGo() {
    [this.#hadFocus, this.#keptKeys] = [false, []];
  }

  takeFocus() {
    this.#hadFocus = true;
  }

  // In a game by keys, an arrow chooses the next move even while the opponent is still moving.
  keepForNextTurn(key) {
    const isKept = this.#hadFocus && key in ARROWS;
    if (isKept) this.#keptKeys.push(key);
    return isKept;
  }

  hasPlaceFor(effects) {
    return effects.length > 0 && this.#picture.clicks(effects).length > 0;
  }

  // `look` has the sides' names, the mover, the near side, and whether the editor is open.
  draw({ scene, diagram, effects = [] }, look) {
    this.#hadFocus ||= this.#element.contains(document.activeElement);
    [this.#scene, this.#legal] = [scene, []];
    const picture = (this.#picture = PAINTERS[scene?.kind]?.draw(scene, {
      ...look,
      upright: narrow.matches,
    }));
    this.#element.className = scene?.seeds ? "pits" : (scene?.kind ?? "");
    if (!picture) return this.#element.replaceChildren(html("pre", {}, diagram));
    this.#layers = Object.fromEntries(
      ["last", "invite", "hint", "preview", "badges", "spots"].map((name) => [name, svg("g")]),
    );
    const { width, height } = picture.box;
    this.#element.style.setProperty("--aspect", width / height);
    this.#element.style.setProperty("--natural", `${1.1 * width}px`);
    this.#element.replaceChildren(
      svg(
        "svg",
        { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "The board" },
        picture.layers,
        Object.values(this.#layers),
      ),
    );
    if (this.hasPlaceFor(effects)) this.#show("last", picture.trace(effects, "last"));
  }

  // Acts out a move on the picture as it stands.
  async act(effects) {
    this.#hadFocus ||= this.#element.contains(document.activeElement);
    this.#legal = [];
    Object.values(this.#layers).forEach((layer) => layer.replaceChildren());
    if (effects.length) await this.#picture?.act(effects);
  }

  // Lets the user make any of the `legal` moves. What else they try goes to `question`, as a
  // move if it reads as one.
  offer(legal, play, question, chosen) {
    const picture = this.#picture;
    if (!picture) return;
    this.#legal = legal;
    const moves = legal
      .filter(({ effects }) => this.hasPlaceFor(effects))
      .map((move) => ({ ...move, clicks: picture.clicks(move.effects) }));
    const onward = moves.filter(({ clicks }) => clicks[0] === chosen && clicks.length > 1);
    const reoffer = (place) => this.offer(legal, play, question, place);
    const actions = new Map();
    for (const { move, clicks } of [...moves, ...onward]) {
      const isLast = clicks.length === 1 || clicks[0] === chosen;
      if (isLast) actions.set(clicks.at(-1), { move, act: () => play(move) });
      if (clicks.length > 1)
        actions.set(clicks[0], {
          act: () => reoffer(clicks[0] === chosen ? undefined : clicks[0]),
        });
    }
    const invited = [...actions.keys()].filter(
      (place) => chosen === undefined || actions.get(place).move,
    );
    this.#show(
      "invite",
      invited.map(picture.invite),
      chosen !== undefined && picture.select(chosen),
    );
    const needsTwo = moves.some(({ clicks }) => clicks.length > 1);
    const attempt = (place) =>
      question(
        needsTwo
          ? chosen !== undefined && picture.name(chosen) + picture.name(place)
          : picture.name(place),
      );
    const others = this.#places().filter((place) => !actions.has(place));
    this.#show(
      "spots",
      others.map((place) => this.#spot(place, { onclick: () => attempt(place) })),
      [...actions].map(([place, { move, act }]) =>
        this.#button(place, act, move, place === chosen),
      ),
    );
    this.#release = chosen !== undefined && (() => (reoffer(), this.#step(chosen)));
    this.#refocus(chosen === undefined ? undefined : invited[0]);
    for (const key of this.#keptKeys.splice(0)) {
      const place = document.activeElement.dataset.place;
      if (place) this.#step(this.#neighbour(Number(place), key));
    }
  }

  // Makes every place a button.
  offerAll(act, focus) {
    this.#release = undefined;
    this.#show(
      "spots",
      this.#places().map((place) => this.#button(place, () => act(place))),
    );
    this.#refocus(focus);
  }

  // `look` is "hint" or "preview". Without a move, the mark goes.
  point(look, move) {
    const effects = this.#legal.find((legal) => legal.move === move)?.effects;
    this.#show(look, effects && this.hasPlaceFor(effects) && this.#picture.trace(effects, look));
  }

  // Writes each move's score beside its pit or column, where the board has room for that.
  score(labels) {
    const badges =
      this.#picture?.badge &&
      this.#legal.flatMap(({ move, effects }) => {
        const label = labels.get(move);
        if (!label || !this.hasPlaceFor(effects)) return [];
        const at = this.#picture.badge(this.#picture.clicks(effects)[0]);
        const plate = svg("rect", { x: -43, y: -17, width: 86, height: 34, rx: 17 });
        return put(
          svg("g", { class: `badge ${label.look}` }, plate, svg("text", { y: 1 }, label.text)),
          at,
          at.scale,
        );
      });
    this.#show("badges", badges);
  }

  #places = () => range((this.#scene.stones ?? this.#scene.seeds).length);

  #show(layer, ...marks) {
    this.#layers[layer]?.replaceChildren(...marks.flat().filter(Boolean));
  }

  #spot(place, attributes) {
    const { x, y, width, height } = this.#picture.spot(place);
    return svg("rect", {
      x: x - width / 2,
      y: y - height / 2,
      width,
      height,
      rx: 16,
      class: "spot",
      "data-place": place,
      ...attributes,
    });
  }

  #button(place, act, move, isChosen) {
    const preview = (shown) => () => this.point("preview", shown);
    return this.#spot(place, {
      role: "button",
      tabindex: -1,
      "aria-label": this.#picture.describe(place),
      "aria-pressed": isChosen && "true",
      "data-move": move,
      onclick: move ? once(act) : act,
      onpointerenter: (event) => event.pointerType === "mouse" && this.point("preview", move),
      onpointerleave: preview(),
      onfocus: (event) => event.target.matches(":focus-visible") && this.point("preview", move),
      onblur: preview(),
      onkeydown: (event) => this.#press(event, place, act),
    });
  }

  #buttons = () => [...this.#element.querySelectorAll("[role=button]")];

  // The board is one stop for the Tab key, and keeps the focus while it is redrawn.
  #refocus(place) {
    const buttons = this.#buttons();
    const nameOf = (button) => this.#picture.name(Number(button.dataset.place));
    const stop =
      buttons.find((button) => Number(button.dataset.place) === place) ??
      buttons.find((button) => nameOf(button) === this.#lastPressed) ??
      buttons[0];
    buttons.forEach((button) => button.setAttribute("tabindex", button === stop ? 0 : -1));
    if (this.#hadFocus && document.activeElement === document.body)
      stop?.focus({ preventScroll: true });
    this.#hadFocus = false;
  }

  #press(event, place, act) {
    const { key } = event;
    const action =
      key in ARROWS
        ? () => this.#step(this.#neighbour(place, key))
        : { Enter: act, " ": act, Escape: this.#release }[key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    this.#hadFocus = true;
    this.#lastPressed = this.#picture.name(place);
    action();
  }

  #step(place) {
    document.activeElement.blur();
    this.#hadFocus = true;
    this.#refocus(place);
  }

  #neighbour(place, key) {
    const [heading, here] = [ARROWS[key], this.#picture.spot(place)];
    const places = this.#buttons().map((button) => Number(button.dataset.place));
    // Among scattered stones, the nearest in each direction may never be some of them.
    if (this.#scene.kind === "squares" && heading[0]) {
      places.sort((one, other) => one - other);
      return places.at((places.indexOf(place) + heading[0]) % places.length);
    }
    const remoteness = (other) => {
      const { x, y } = this.#picture.spot(other);
      const [ahead, aside] = [
        (x - here.x) * heading[0] + (y - here.y) * heading[1],
        (x - here.x) * heading[1] + (y - here.y) * heading[0],
      ];
      return ahead > 0 ? ahead + 2 * Math.abs(aside) : Infinity;
    };
    return places.reduce(
      (best, other) => (remoteness(other) < remoteness(best) ? other : best),
      place,
    );
  }
}
