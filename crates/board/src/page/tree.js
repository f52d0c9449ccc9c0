// The moves that the page knows: a main line and side lines, each from its start to its last move.

export class Line {
  // For each move that has been reviewed, what the review found. A changed line gets a new array.
  review = [];

  constructor(start, moves) {
    Object.assign(this, { start, moves });
  }

  // As a position line, up to a ply.
  text(plies = this.moves.length) {
    return plies ? `${this.start} moves ${this.moves.slice(0, plies).join(" ")}` : this.start;
  }

  // The moves that it has in common with another line, or -1 if their starts differ.
  shared(other) {
    if (this.start !== other.start) return -1;
    const parting = this.moves.findIndex((move, ply) => move !== other.moves[ply]);
    return parting < 0 ? this.moves.length : parting;
  }

  isWithin(other) {
    return this.shared(other) === this.moves.length;
  }

  // Its first `plies`, and then `more`.
  branch(plies, ...more) {
    const line = new Line(this.start, [...this.moves.slice(0, plies), ...more]);
    return Object.assign(line, { review: this.review.slice(0, plies) });
  }
}

export class Tree {
  // A main line that comes from a file `isClosed`: no move is added to it or taken from it.
  constructor(main, isClosed, sides = []) {
    Object.assign(this, { main, isClosed, sides });
  }

  get lines() {
    return [this.main, ...this.sides];
  }

  // The line on which `move` follows the first `plies` of `line`. It is new unless the tree has it.
  after(line, plies, move) {
    const next = line.branch(plies, move);
    if (this.#changesMain(line, plies)) return { line: next, isMain: true };
    return { line: [line, ...this.lines].find((known) => next.isWithin(known)) ?? next };
  }

  // The line that is left when `line`, which is shown at `plies`, is taken back to `kept`.
  undone(line, plies, kept) {
    return { line: line.branch(kept), isMain: this.#changesMain(line, plies) };
  }

  #changesMain(line, plies) {
    return line === this.main && plies === line.moves.length && !this.isClosed;
  }

  // Takes a line in. No move is lost: a main line that is replaced becomes a side line.
  enter({ line, isMain }) {
    const others = this.lines.filter((it) => it !== line && (isMain || it !== this.main));
    if (isMain) this.main = line;
    const all = [line, this.main, ...others];
    const isNeeded = (it, at) =>
      !all.some((other, place) => it.isWithin(other) && (place < at + 2 || !other.isWithin(it)));
    this.sides = [...others.filter(isNeeded), ...(line === this.main ? [] : [line])];
  }
}
