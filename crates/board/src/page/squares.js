// Pebbles on a slab of wood: Konane, and any game whose pieces stand on squares.

import { animate, put, range, scatter, svg, transform } from "./dom.js";

const CELL = 100;

function pebble(side, place = 0) {
  const shape = { rx: 37 + 3 * scatter(place, 1), ry: 33 + 3 * scatter(place, 2) };
  const tilt = `rotate(${Math.round(180 * scatter(place, 3))})`;
  const outline = (attributes) => svg("ellipse", { ...shape, transform: tilt, ...attributes });
  return svg(
    "g",
    { class: `pebble ${side}` },
    svg("g", { transform: "translate(2 5)" }, outline({ class: "shadow" })),
    outline({ class: "body" }),
    svg("circle", { r: 33, cx: -2, cy: -3, class: "gloss" }),
  );
}

export const token = (side) => svg("svg", { viewBox: "-44 -44 88 88" }, pebble(side));

export function draw({ size, stones }, { sides }) {
  const { width, height } = size;
  // The rim grows with the board, so that its letters stay legible.
  const type = 16 + 1.5 * Math.max(width, height);
  const rim = 1.9 * type;
  const box = { width: width * CELL + 2 * rim, height: height * CELL + 2 * rim };
  const centre = (place) => ({
    x: rim + CELL * ((place % width) + 0.5),
    y: rim + CELL * (Math.floor(place / width) + 0.5),
  });
  const letter = (column) => String.fromCharCode(97 + column);
  const name = (place) => letter(place % width) + (height - Math.floor(place / width));
  const label = (text, x, y) => svg("text", { x, y, class: "carved", "font-size": type }, text);
  const pieces = stones.map((side, place) => side && put(pebble(side, place), centre(place)));
  const layer = svg("g", {}, pieces);

  async function act(effects) {
    let held, from;
    for (const { kind, place } of effects) {
      const point = centre(place);
      if (kind === "lift") {
        [held, from] = [layer.appendChild(pieces[place]), point];
      } else if (kind === "drop" && held) {
        const midway = { x: (from.x + point.x) / 2, y: (from.y + point.y) / 2 - 22 };
        const path = [transform(from), transform(midway, 1.3), transform(point)];
        pieces[place] = held;
        await animate(
          held,
          path.map((step) => ({ transform: step })),
          320,
        );
      } else if (kind === "capture") {
        const gone = { transform: transform({ ...point, y: point.y - 30 }, 1.35), opacity: 0 };
        await animate(pieces[place], [{ transform: transform(point), opacity: 1 }, gone], 240);
      }
    }
  }

  const ring = (place, look, r = 45) => put(svg("circle", { r, class: look }), centre(place));
  return {
    box,
    act,
    name,
    layers: [
      svg("rect", { ...box, rx: 0.6 * rim, class: "wood" }),
      svg("rect", { ...box, rx: 0.6 * rim, class: "grain" }),
      svg("rect", {
        x: rim - 4,
        y: rim - 4,
        width: width * CELL + 8,
        height: height * CELL + 8,
        rx: 14,
        class: "inlay",
      }),
      range(width * height).map((place) => ring(place, "hollow", 24)),
      range(width).map((column) =>
        label(letter(column), centre(column).x, box.height - rim / 2 + 2),
      ),
      range(height).map((row) => label(height - row, rim / 2 - 2, centre(row * width).y)),
      layer,
    ].flat(),
    spot: (place) => ({ ...centre(place), width: CELL, height: CELL }),
    describe: (place) => `${name(place)}, ${sides[stones[place]] ?? "empty"}`,
    // The places to click for a move: a stone, and then where it ends.
    clicks: (effects) =>
      [effects[0], effects.findLast(({ kind }) => kind === "drop")]
        .filter(Boolean)
        .map(({ place }) => place),
    invite: (place) =>
      stones[place]
        ? ring(place, "ring")
        : svg("g", {}, ring(place, "landing", 36), ring(place, "dot", 12)),
    select: (place) => ring(place, "ring chosen"),
    // Marks for a move that has been made, is hinted at or is pointed at.
    trace(effects, look) {
      const [from, to] = this.clicks(effects).map(centre);
      const crosses = effects
        .filter(({ kind }) => kind === "capture")
        .map(({ place }) =>
          put(svg("path", { d: "M-15-15 15 15M15-15-15 15", class: "cross" }), centre(place)),
        );
      if (look === "last") {
        const landed = to && put(svg("circle", { r: 9, class: "dot" }), to);
        return svg(
          "g",
          { class: look },
          crosses,
          to && put(svg("circle", { r: 24, class: "ring" }), from),
          landed,
        );
      }
      if (!to)
        return svg(
          "g",
          { class: look },
          put(svg("circle", { r: 45, class: "ring" }), from),
          crosses,
        );
      const length = Math.hypot(to.x - from.x, to.y - from.y);
      const heading = `translate(${from.x} ${from.y}) rotate(${(Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI})`;
      const d = `M14-8H${length - 36}V-25L${length + 4} 0 ${length - 36} 25V8H14Z`;
      return svg("g", { class: look }, svg("path", { d, transform: heading, class: "arrow" }));
    },
  };
}
