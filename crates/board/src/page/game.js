// What is on the table: a tree of moves, the position that is shown, the seats, and the opened file.
// Each of these changes without the others.

import { ask } from "./api.js";
import { Line, Tree } from "./tree.js";

export const PERSON = "person";
export const SIDES = ["first", "second"];

const lineOf = (view) => new Line(view.start, view.plies.map(({ move }) => move));

export class Game {
  // `story` says where a game from a file is, what it calls the players, and how the game ended.
  // `lines` are those of an earlier visit, the main line first.
  static async open({ spec, line = "", at, seats = {}, story, lines = [] }, signal) {
    const view = await ask("position", { game: spec, line, at, partial: Boolean(story) }, signal);
    const known = lines.map(({ start, moves }) => new Line(start, moves));
    const shown = known.find((it) => it.text() === lineOf(view).text()) ?? lineOf(view);
    const tree = new Tree(known[0] ?? shown, Boolean(story), known.slice(1));
    tree.enter({ line: shown });
    const usual = view.players.find((offer) => offer.usual).id;
    return Object.assign(new Game(), {
      view,
      tree,
      shown,
      story,
      // Who has been chosen, whether or not they play this game.
      seats: { first: seats.first ?? PERSON, second: seats.second ?? usual },
      seed: crypto.getRandomValues(new Uint32Array(1))[0] >>> 1,
      paused: false,
    });
  }

  get spec() {
    return this.view.game;
  }

  get at() {
    return this.view.at;
  }

  get length() {
    return this.view.plies.length;
  }

  get review() {
    return this.shown.review;
  }

  get isOnMainLine() {
    return this.shown === this.tree.main;
  }

  get names() {
    return this.story?.names ?? {};
  }

  // How the file says that its game ended, where the rules do not say so.
  get verdict() {
    if (!this.story || !this.isOnMainLine || this.view.result) return undefined;
    const { forfeit, result } = this.story;
    return forfeit ? `Forfeit: ${forfeit}` : result && `The file gives the result ${result}.`;
  }

  #offer = (id) => this.view.players.find((offer) => offer.id === id);

  // Who plays. A player that is not on this game's menu gives way to the usual one.
  get players() {
    const usual = this.view.players.find((offer) => offer.usual).id;
    const seated = (id) => (id === PERSON || this.#offer(id) ? id : usual);
    return { first: seated(this.seats.first), second: seated(this.seats.second) };
  }

  // A word on each player that has given way.
  get substitutions() {
    const word = (side) =>
      `${this.seats[side].replace(/^engine:/, "")} does not play this game here, so ${this.nameOf(side)} does.`;
    return SIDES.filter((side) => this.players[side] !== this.seats[side]).map(word);
  }

  get isAtEnd() {
    return this.at === this.length;
  }

  get isOver() {
    return Boolean(this.view.result || this.verdict);
  }

  get hasEngine() {
    return SIDES.some((side) => this.players[side] !== PERSON);
  }

  get isEngineToMove() {
    return this.isAtEnd && !this.isOver && !this.paused && this.players[this.view.mover] !== PERSON;
  }

  // A player's colour, or a colour's player. Under the pie rule they may have changed sides.
  colourOf(side) {
    return this.view.swapped ? SIDES.find((other) => other !== side) : side;
  }

  // What a painter needs, all by colour. North sits at the bottom for a person who plays it alone.
  get look() {
    const [first, second] = SIDES.map((colour) => this.players[this.colourOf(colour)]);
    return {
      sides: Object.fromEntries(SIDES.map((it) => [it, this.view.sides[this.colourOf(it)]])),
      mover: this.colourOf(this.view.mover),
      nearSide: first !== PERSON && second === PERSON ? "second" : "first",
    };
  }

  nameOf(side) {
    const own = this.names[side] || (this.hasEngine ? "You" : "");
    return this.#offer(this.players[side])?.name ?? own;
  }

  line(plies) {
    return this.shown.text(plies);
  }

  // What a request needs to say of the position that is shown.
  get here() {
    return { game: this.spec, line: this.line(this.at) };
  }

  // Shows a line of the tree, or a new one, once it has been described.
  async visit(place, at, signal) {
    const view = await ask("position", { game: this.spec, line: place.line.text(), at }, signal);
    signal?.throwIfAborted();
    this.tree.enter(place);
    Object.assign(this, { view, shown: place.line });
  }

  goTo(at, signal) {
    return this.visit({ line: this.shown }, Math.max(0, at), signal);
  }

  play(move, signal) {
    return this.visit(this.tree.after(this.shown, this.at, move), this.at + 1, signal);
  }

  // The place of the last move up to here that a person made, or of any if engines play alone.
  get lastChoice() {
    const isWatched = SIDES.every((side) => this.players[side] !== PERSON);
    const isOwn = ({ side }) => isWatched || this.players[side] === PERSON;
    return this.view.plies.slice(0, this.at).findLastIndex(isOwn);
  }

  async undo(signal) {
    await this.visit(this.tree.undone(this.shown, this.at, this.lastChoice), undefined, signal);
    this.paused ||= this.isEngineToMove;
  }
}
