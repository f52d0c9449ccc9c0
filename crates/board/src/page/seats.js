// The two seats: who plays each side, and the menu that changes it.

import { token } from "./board.js";
import { $, html } from "./dom.js";
import { PERSON, SIDES } from "./game.js";

function showSeat(game, side) {
  const { scene, sides, mover, players, ending } = game.view;
  const option = ({ id, name }) =>
    html("option", { value: id, selected: id === game.players[side] }, name);
  const groups = [...new Set(players.map(({ group }) => group))];
  const menu = groups.map((label) =>
    html("optgroup", { label }, players.filter(({ group }) => group === label).map(option)),
  );
  const seat = $(`seat-${side}`);
  const [badge, name, select] = seat.children;
  // An open menu would close if it were filled again.
  const contents = JSON.stringify([game.spec, side, game.players[side], game.names[side]]);
  if (select.dataset.contents !== contents)
    select.replaceChildren(option({ id: PERSON, name: game.names[side] || "A person" }), ...menu);
  select.dataset.contents = contents;
  badge.replaceChildren(token(scene, game.colourOf(side)));
  name.textContent = sides[side];
  seat.classList.toggle("to-move", mover === side && !ending);
}

export const showSeats = (game) => SIDES.forEach((side) => showSeat(game, side));

// The arrow keys change a closed menu at each step, so their choice waits for Enter or for leaving it.
export function wireSeats(seat) {
  for (const side of SIDES) {
    const select = $(`seat-${side}`).querySelector("select");
    let [isStepping, isPending] = [false, false];
    const commit = () => {
      if (isPending) seat(side, select.value);
      isPending = false;
    };
    select.addEventListener("keydown", ({ key, altKey }) => {
      isStepping = !altKey && !["Enter", " ", "Tab"].includes(key);
      setTimeout(() => (isStepping = false));
      if (key === "Enter") commit();
    });
    select.addEventListener("change", () => {
      isPending = true;
      if (!isStepping) commit();
    });
    select.addEventListener("blur", commit);
  }
}
