// Seeds in a carved board: the sowing games. On a narrow screen the board stands upright.

import { animate, pause, put, range, scatter, svg, transform } from "./dom.js";

const [PITCH, RADIUS, ROW] = [126, 56, 72];
const STORE = { width: 104, length: 256 };
const GOLDEN_ANGLE = 2.39996;

function seed(number) {
  const tilt = `rotate(${Math.round(180 * scatter(number, 5))})`;
  return svg(
    "g",
    { class: `seed tone${Math.floor(4 * scatter(number, 7))}` },
    svg("ellipse", { rx: 13, ry: 10.5, transform: `translate(1 2.5) ${tilt}`, class: "shadow" }),
    svg("ellipse", { rx: 13, ry: 10.5, transform: tilt, class: "body" }),
    svg("circle", { r: 10, cx: -1, cy: -1, class: "gloss" }),
  );
}

export const pitName = (place, pits) => (place < pits ? "ABCDEFGH" : "abcdefgh")[place % pits];

export const token = (side) =>
  svg(
    "svg",
    { viewBox: "-20 -20 40 40" },
    svg("circle", { r: 19, class: "wood" }),
    svg("text", { y: 1, class: "carved", "font-size": 22 }, side === "first" ? "S" : "N"),
  );

export function draw({ seeds }, { sides, nearSide, upright }) {
  const pits = seeds.length / 2 - 1;
  const stores = { first: 2 * pits, second: 2 * pits + 1 };
  const toStore = (pits * PITCH) / 2 + 70;
  const length = 2 * toStore + 144;
  // Room beside the pits for the scores.
  const margin = upright ? 112 : 46;
  // How far from the middle of a pit its count, its letter, the edge and its score lie.
  const [toCount, toLetter, toEdge, toScore] = upright ? [90, 140, 168, 228] : [80, 116, 138, 164];
  const breadth = 2 * (ROW + toEdge);
  const turned = (along, across) =>
    upright ? { width: across, height: along } : { width: along, height: across };
  const box = turned(length, breadth + 2 * margin);
  const middle = { x: box.width / 2, y: box.height / 2 };
  // `along` runs the way that South sows and `across` toward South, both from the middle.
  function point(along, across) {
    const sign = nearSide === "first" ? 1 : -1;
    const [x, y] = upright ? [-across, along] : [along, across];
    return { x: middle.x + sign * x, y: middle.y + sign * y };
  }
  const isStore = (place) => place >= stores.first;
  // `out` leads from the middle of a pit toward its owner, and from a store toward its label.
  function centre(place, out = 0) {
    const sign = place < pits || place === stores.first ? 1 : -1;
    if (isStore(place)) return point(sign * toStore, sign * out);
    return point(sign * ((place % pits) - (pits - 1) / 2) * PITCH, sign * (ROW + out));
  }
  // Seeds lie in a sunflower's spiral, which closes up as the pit fills.
  function bed(place, index, count) {
    const [reach, angle] = [Math.sqrt(index + 0.4), index * GOLDEN_ANGLE + 6 * scatter(place)];
    const spacing = Math.min(15, (isStore(place) ? 36 : 42) / Math.sqrt(count));
    const stretch = turned(1, isStore(place) ? Math.min(2.8, 1 + count / 8) : 1);
    const { x, y } = centre(place);
    const away = count > 1 ? spacing * reach : 0;
    return {
      x: x + stretch.width * away * Math.cos(angle),
      y: y + stretch.height * away * Math.sin(angle),
    };
  }
  const sizeOf = (place, count) =>
    Math.min(1, Math.max(0.7, Math.sqrt((isStore(place) ? 36 : 13) / count)));
  const rest = (place, index, count) => transform(bed(place, index, count), sizeOf(place, count));
  const name = (place) =>
    isStore(place)
      ? `${sides[place === stores.first ? "first" : "second"]}'s store`
      : pitName(place, pits);
  const text = (at, look, size, words) =>
    svg("text", { ...at, class: look, "font-size": size }, words);
  function hollow(place, look, more = 0) {
    const size = isStore(place)
      ? turned(STORE.width + more, STORE.length + more)
      : turned(2 * RADIUS + more, 2 * RADIUS + more);
    const { x, y } = centre(place);
    return svg("rect", {
      ...size,
      x: x - size.width / 2,
      y: y - size.height / 2,
      rx: Math.min(size.width, size.height) / 2,
      class: look,
    });
  }

  const heaps = seeds.map((count, place) =>
    range(Math.min(count, 99)).map((index) => {
      const one = seed(100 * place + index);
      one.style.transform = rest(place, index, count);
      return one;
    }),
  );
  const layer = svg("g", {}, heaps.flat());
  const type = upright ? 1.25 : 1;
  const counts = seeds.map((count, place) =>
    text(
      centre(place, isStore(place) ? ROW + toCount + 10 : toCount),
      "count",
      (isStore(place) ? 44 : 30) * type,
      count,
    ),
  );

  function move(one, to, ms) {
    layer.append(one);
    return animate(one, [{ transform: one.style.transform }, { transform: to }], ms);
  }
  function take(place) {
    counts[place].textContent = 0;
    return heaps[place].splice(0);
  }
  async function give(place, more, ms) {
    const heap = heaps[place];
    heap.push(...more);
    await Promise.all(heap.map((one, index) => move(one, rest(place, index, heap.length), ms)));
    counts[place].textContent = heap.length;
  }
  function carry(hand, place, ms) {
    const { x, y } = centre(place, isStore(place) ? 0 : -ROW);
    const held = (index) => ({
      x: x + 9 * Math.sqrt(index) * Math.cos(index * GOLDEN_ANGLE),
      y: y + 9 * Math.sqrt(index) * Math.sin(index * GOLDEN_ANGLE),
    });
    return Promise.all(hand.map((one, index) => move(one, transform(held(index), 1.2), ms)));
  }
  async function act(effects) {
    const step = Math.max(110, Math.min(240, 2000 / effects.length));
    let hand = [];
    for (const { kind, place, by } of effects) {
      if (kind === "lift") {
        await carry((hand = take(place)), place, 260);
      } else if (kind === "drop") {
        await Promise.all([give(place, hand.splice(-1), step), carry(hand, place, step)]);
      } else {
        const flash = layer.appendChild(hollow(place, "flash"));
        await pause(260);
        await give(stores[by], take(place), 380);
        flash.remove();
      }
    }
  }

  const slab = turned(length, breadth);
  const wood = (look) =>
    svg("rect", {
      ...slab,
      x: middle.x - slab.width / 2,
      y: middle.y - slab.height / 2,
      rx: 64,
      class: look,
    });
  function chevron(gap, sign) {
    const corner = (along, across) =>
      Object.values(
        point(sign * ((gap + 1 - pits / 2) * PITCH + along), sign * (ROW + toLetter + across)),
      ).join(" ");
    return svg("path", {
      d: `M${corner(-4, -7)} ${corner(4, 0)} ${corner(-4, 7)}`,
      class: "chevron",
    });
  }
  return {
    box,
    act,
    name,
    layers: [
      wood("wood"),
      wood(upright ? "grain upright" : "grain"),
      range(seeds.length).map((place) => hollow(place, "hollow deep")),
      range(2 * pits).map((place) => text(centre(place, toLetter), "carved", 22 * type, name(place))),
      range(pits - 1).flatMap((gap) => [chevron(gap, 1), chevron(gap, -1)]),
      Object.entries(stores).map(([side, place]) =>
        text(centre(place, -ROW - toCount - (upright ? 24 : 0)), "carved", 22 * type, sides[side]),
      ),
      counts,
      layer,
    ].flat(),
    spot: (place) => ({
      ...centre(place, isStore(place) ? 0 : 30),
      ...(isStore(place) ? turned(PITCH, 300) : turned(PITCH, 200)),
    }),
    describe(place) {
      const noun = seeds[place] === 1 ? "seed" : "seeds";
      return `${isStore(place) ? "" : "pit "}${name(place)}, ${seeds[place]} ${noun}`;
    },
    clicks: (effects) =>
      effects
        .slice(0, 1)
        .filter(({ kind }) => kind === "lift")
        .map(({ place }) => place),
    invite: (place) => hollow(place, "ring", 6),
    badge: (place) => ({ ...centre(place, toScore), scale: type }),
    trace(effects, look) {
      const [from] = this.clicks(effects);
      if (look === "last") return svg("g", { class: look }, hollow(from, "ring", -40));
      if (look === "hint") {
        const [tip, base] = [centre(from, -RADIUS + 14), centre(from, -RADIUS - 26)];
        const [dx, dy] = [0.7 * (tip.y - base.y), 0.7 * (tip.x - base.x)];
        const d = `M${tip.x} ${tip.y} ${base.x + dx} ${base.y + dy} ${base.x - dx} ${base.y - dy}Z`;
        return svg(
          "g",
          { class: look },
          hollow(from, "ring", 6),
          svg("path", { d, class: "arrow" }),
        );
      }
      const last = effects.findLast(({ kind }) => kind === "drop").place;
      const taken = effects
        .filter(({ kind }) => kind === "capture")
        .map(({ place }) =>
          put(svg("path", { d: "M-22-22 22 22M22-22-22 22", class: "cross" }), centre(place)),
        );
      return svg("g", { class: look }, hollow(last, "landing", 6), taken);
    },
  };
}
