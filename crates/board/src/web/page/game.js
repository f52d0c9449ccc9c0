// The game on the board: its moves, who plays them, and the position that is shown.

import { ask } from "./api.js";

export const PERSON = "person";
export const SIDES = ["first", "second"];

export class Game {
  // A player that is not on the menu gives way to the usual one.
  static async open({ spec, line = "", at, players = {}, names = {}, forfeit }, signal) {
    const view = await ask("position", { game: spec, line, at }, signal);
    const usual = view.players.find((offer) => offer.usual).id;
    const known = (id) =>
      id === PERSON || view.players.some((offer) => offer.id === id) ? id : usual;
    const seated = { first: known(players.first ?? PERSON), second: known(players.second) };
    return Object.assign(new Game(), {
      view,
      players: seated,
      // What a file calls the players, and why one of them forfeited.
      names,
      forfeit,
      seed: crypto.getRandomValues(new Uint32Array(1))[0] >>> 1,
      paused: false,
      // For each move that has been reviewed, what the review found.
      review: [],
      // The game that this one branched from.
      trunk: undefined,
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

  get isAtEnd() {
    return this.at === this.length;
  }

  get isOver() {
    return Boolean(this.view.result || this.forfeit);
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
    const offer = this.view.players.find(({ id }) => id === this.players[side]);
    return offer?.name ?? (this.names[side] || (this.hasEngine ? "You" : ""));
  }

  line(plies = this.length, ...more) {
    const moves = [...this.view.plies.slice(0, plies).map((ply) => ply.move), ...more];
    return moves.length ? `${this.view.start} moves ${moves.join(" ")}` : this.view.start;
  }

  // What the server needs to know of the position that is shown.
  get here() {
    return { game: this.spec, line: this.line(this.at) };
  }

  async #with(line, at, changes, signal) {
    const view = await ask("position", { game: this.spec, line, at }, signal);
    return Object.assign(new Game(), this, { view }, changes);
  }

  showing(at, signal) {
    return this.#with(this.line(), Math.max(0, at), {}, signal);
  }

  #cutTo(plies, more, signal) {
    const isWorthKeeping = plies < this.length && (this.isOver || !this.isAtEnd);
    const trunk = this.trunk ?? (isWorthKeeping ? this : undefined);
    const changes = { trunk, forfeit: undefined, review: this.review.slice(0, plies) };
    return this.#with(this.line(plies, ...more), undefined, changes, signal);
  }

  after(move, signal) {
    const isNext = this.view.plies[this.at]?.move === move;
    return isNext ? this.showing(this.at + 1, signal) : this.#cutTo(this.at, [move], signal);
  }

  // The place of the last move up to here that a person made, or of any if engines play alone.
  get lastChoice() {
    const isWatched = SIDES.every((side) => this.players[side] !== PERSON);
    const isOwn = ({ side }) => isWatched || this.players[side] === PERSON;
    return this.view.plies.slice(0, this.at).findLastIndex(isOwn);
  }

  async undone(signal) {
    const game = await this.#cutTo(this.lastChoice, [], signal);
    game.paused ||= game.isEngineToMove;
    return game;
  }
}
