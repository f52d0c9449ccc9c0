// The dialogs: a new game, the rules, pasting, and the link.

import { games } from "./api.js";
import { $, html, say } from "./dom.js";

const TITLES = {
  konane: "Konane",
  connect4: "Connect Four",
  oware: "Oware",
  awari: "Awari",
  bohnenspiel: "Bohnenspiel",
  "bohnenspiel-mcgill": "Bohnenspiel, McGill rules",
  kalah: "Kalah",
};
// For each game that has sizes, the numbers in its spec with their usual values.
const SIZES = {
  konane: {
    fields: { Columns: 8, Rows: 8 },
    spec: ([width, height]) => `konane:${width}x${height}`,
  },
  connect4: {
    fields: { "In a row": 4, Columns: 7, Rows: 6 },
    spec: ([goal, width, height]) => `connect${goal}:${width}x${height}`,
  },
  kalah: {
    fields: { "Pits a side": 6, "Seeds in a pit": 4 },
    spec: ([pits, seeds]) => `kalah:${pits}x${seeds}`,
  },
};
// For each rule that a spec can add: its name in a title, and what its checkbox says.
const RULES = {
  "any-opening": ["any opening", "Black may begin with any black stone"],
  "empty-capture": ["empty capture", "Capture even if the pit opposite is empty"],
  swap: ["pie rule", "Pie rule: the second player may swap sides"],
};

const familyOf = (spec) => spec.split(/[:+]/)[0].replace(/^connect\d+$/, "connect4");
const numbersOf = (spec) => spec.match(/\d+/g) ?? [];

const rulesOf = (spec) => spec.split("+").slice(1);

export const titleOf = (spec) =>
  [baseTitleOf(spec), ...rulesOf(spec).map((rule) => RULES[rule]?.[0] ?? rule)].join(", ");

function baseTitleOf(spec) {
  const [family, [first, second, third]] = [familyOf(spec), numbersOf(spec)];
  if (family === "konane") return `Konane ${first}×${second}`;
  if (family === "connect4") return `Connect ${first === "4" ? "Four" : first} ${second}×${third}`;
  if (family !== "kalah") return TITLES[family] ?? spec.split("+")[0];
  const counted = (count, noun) => `${count} ${noun}${count === "1" ? "" : "s"}`;
  return `Kalah, ${first === "6" ? "" : `${counted(first, "pit")} of `}${counted(second, "seed")}`;
}

// Runs `work` when the dialog's form is sent, and closes it unless that fails.
function onSubmit(name, work) {
  $(name)
    .querySelector("form")
    .addEventListener("submit", async (event) => {
      event.preventDefault();
      try {
        await work();
        $(name).close();
      } catch (error) {
        $(name).querySelector(".problem").textContent = error.message;
      }
    });
}

function openDialog(name) {
  $(name).querySelector(".problem")?.replaceChildren();
  $(name).showModal();
}

function wireNewGame({ games: families }, table) {
  const chosen = () => $("families").querySelector(":checked").value;
  async function showSizes() {
    const { spec } = table.game();
    const fields = Object.entries(SIZES[chosen()]?.fields ?? {});
    const present = familyOf(spec) === chosen() ? numbersOf(spec).slice(-fields.length) : [];
    const field = ([name, usual], at) =>
      html(
        "label",
        {},
        name,
        html("input", { type: "number", min: 1, required: true, value: present[at] ?? usual }),
      );
    $("sizes").replaceChildren(...fields.map(field));
    const checkbox = (rule) => {
      const checked = familyOf(spec) === chosen() && rulesOf(spec).includes(rule);
      const input = html("input", { type: "checkbox", value: rule, checked });
      return html("label", {}, input, RULES[rule]?.[1] ?? rule);
    };
    const family = chosen();
    $("added-rules").replaceChildren();
    // If the rules cannot be loaded, starting the game says so.
    const { rules } = await games(family).catch(() => ({ rules: {} }));
    if (family === chosen()) $("added-rules").replaceChildren(...(rules[family] ?? []).map(checkbox));
  }
  const radio = (family) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name: "family", value: family, onchange: showSizes }),
      TITLES[family] ?? family,
    );
  $("families").append(...families.map(radio));
  $("new").addEventListener("click", () => {
    const radios = [...$("families").querySelectorAll("input")];
    (radios.find(({ value }) => value === familyOf(table.game().spec)) ?? radios[0]).checked = true;
    showSizes();
    openDialog("new-dialog");
  });
  onSubmit("new-dialog", () => {
    const numbers = [...$("sizes").querySelectorAll("input")].map(({ value }) => value);
    const added = [...$("added-rules").querySelectorAll(":checked")].map(({ value }) => value);
    // Whoever has only been reading a file wants an opponent again.
    const { seats, story } = table.game();
    return table.begin({
      spec: [SIZES[chosen()]?.spec(numbers) ?? chosen(), ...added].join("+"),
      seats: story ? {} : seats,
    });
  });
}

// `table` has the present `game()`, and can `begin` another.
export function wireDialogs(menu, table) {
  wireNewGame(menu, table);
  $("rules").addEventListener("click", () => {
    const { spec } = table.game();
    $("rules-title").textContent = titleOf(spec);
    const parts = [...$("rules-dialog").querySelectorAll("[data-games]")];
    const isAdded = (rule) => rulesOf(spec).includes(rule);
    for (const part of parts) {
      const { games, rule, unless } = part.dataset;
      const fits = games === "all" || games.split(" ").includes(familyOf(spec));
      part.hidden = !fits || Boolean(rule && !isAdded(rule)) || isAdded(unless);
    }
    $("rules-unknown").hidden = parts.some((part) => !part.hidden && !part.dataset.rule);
    $("goal").textContent = numbersOf(spec)[0] ?? "";
    openDialog("rules-dialog");
  });
  $("paste").addEventListener("click", () => {
    $("pasted").value = table.game().line();
    $("fen").textContent = table.game().view.fen;
    openDialog("paste-dialog");
    $("pasted").select();
  });
  onSubmit("paste-dialog", () =>
    table.begin({
      spec: table.game().spec,
      seats: table.game().seats,
      line: $("pasted").value,
      paused: true,
    }),
  );
  $("link").addEventListener("click", async () => {
    const isCopied = await navigator.clipboard.writeText(location.href).then(
      () => true,
      () => false,
    );
    say(
      isCopied
        ? "The link to this game is copied."
        : "The address of this page is the link to this game.",
    );
  });
  for (const button of document.querySelectorAll("dialog .dismiss"))
    button.addEventListener("click", () => button.closest("dialog").close());
}
