// Discs in an upright frame: Connect N. One side's have a ring and the other's a star.

import { animate, put, range, svg, transform } from "./dom.js";

const CELL = 100;
const HOLE = 41;
const RIM = 16;
const STAR = range(10).map((at) => {
  const [angle, reach] = [(at * Math.PI) / 5, at % 2 ? 10 : 24];
  return `${reach * Math.sin(angle)},${-reach * Math.cos(angle)}`;
});

function disc(side) {
  const emblem =
    side === "first"
      ? svg("circle", { r: 20, class: "emblem" })
      : svg("polygon", { points: STAR.join(" "), class: "emblem" });
  return svg(
    "g",
    { class: `disc ${side}` },
    svg("circle", { r: HOLE + 3, class: "body" }),
    svg("circle", { r: 34, class: "groove" }),
    emblem,
  );
}

export const token = (side) => svg("svg", { viewBox: "-46 -46 92 92" }, disc(side));

export function draw({ size, stones, winners }, { sides, mover, editing }) {
  const { width, height } = size;
  const type = 18 + 1.4 * Math.max(width, height);
  // Above the frame there is room for the disc that is about to fall.
  const top = 92;
  const frame = { width: width * CELL + 2 * RIM, height: height * CELL + 2 * RIM };
  const box = { width: frame.width + 20, height: top + frame.height + 1.7 * type };
  const centre = (place) => ({
    x: 10 + RIM + CELL * ((place % width) + 0.5),
    y: top + RIM + CELL * (Math.floor(place / width) + 0.5),
  });
  const above = (place) => ({ x: centre(place).x, y: top / 2 - 2 });
  const holes = range(width * height)
    .map(centre)
    .map(
      ({ x, y }) =>
        `M${x - HOLE} ${y}a${HOLE} ${HOLE} 0 1 0 ${2 * HOLE} 0a${HOLE} ${HOLE} 0 1 0 ${-2 * HOLE} 0`,
    )
    .join("");
  const outline = `M10 ${top + 22}q0-22 22-22h${frame.width - 44}q22 0 22 22v${frame.height - 22}H10Z`;
  const layer = svg(
    "g",
    {},
    stones.map((side, place) => side && put(disc(side), centre(place))),
  );
  const name = (place) => String((place % width) + 1);

  async function act([{ place }]) {
    const [point, fall] = [centre(place), "cubic-bezier(.45, 0, .9, .6)"];
    const frames = [
      { transform: transform(above(place)), easing: fall },
      { transform: transform(point), offset: 0.72, easing: "ease-out" },
      { transform: transform({ ...point, y: point.y - 20 }), offset: 0.86, easing: fall },
      { transform: transform(point) },
    ];
    await animate(layer.appendChild(disc(mover)), frames, 200 + 14 * Math.sqrt(point.y), "linear");
  }

  const ring = (place, look, r) => put(svg("circle", { r, class: look }), centre(place));
  const pointer = (place, look, scale) =>
    put(
      svg("path", { d: "M-17-10H17L0 13Z", class: look }),
      { ...above(place), y: top - 24 },
      scale,
    );
  return {
    box,
    act,
    name,
    layers: [
      svg("path", { d: outline, class: "backing" }),
      layer,
      svg("path", { d: outline + holes, class: "frame" }),
      svg("path", { d: holes, class: "bevel" }),
      svg("rect", {
        y: top + frame.height - 4,
        width: box.width,
        height: 1.7 * type + 4,
        rx: 12,
        class: "foot",
      }),
      range(width).map((place) =>
        svg(
          "text",
          { x: centre(place).x, y: box.height - 0.88 * type, class: "printed", "font-size": type },
          name(place),
        ),
      ),
      winners.map((place) => ring(place, "winner", HOLE + 2)),
    ].flat(),
    // In play, any click in a column drops a disc there.
    spot: (place) =>
      editing
        ? { ...centre(place), width: CELL, height: CELL }
        : { x: centre(place).x, y: box.height / 2, width: CELL, height: box.height },
    describe: (place) =>
      editing
        ? `column ${name(place)}, row ${height - Math.floor(place / width)}, ${sides[stones[place]] ?? "empty"}`
        : `column ${name(place)}`,
    clicks: ([{ place }]) => [place],
    invite: (place) => pointer(place, "pointer"),
    badge: (place) => ({ ...above(place), y: 20 }),
    trace([{ place }], look) {
      if (look === "last") return svg("g", { class: look }, ring(place, "ring", 36));
      const sign = look === "hint" ? pointer(place, "arrow", 1.5) : put(disc(mover), above(place));
      return svg("g", { class: look }, sign, ring(place, "landing", 33));
    },
  };
}
