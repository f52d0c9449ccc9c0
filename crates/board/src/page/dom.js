// Making elements and moving them. Text only ever becomes text nodes, never markup.

const SVG = "http://www.w3.org/2000/svg";

export const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

export const range = (length) => [...Array(length).keys()];

const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const wait = (ms) => new Promise((resume) => setTimeout(resume, ms));

// A wait that is part of an animation.
export const pause = async (ms) => isStill() || wait(ms);

export const transform = ({ x, y }, scale = 1) => `translate(${x}px, ${y}px) scale(${scale})`;

export function put(element, point, scale) {
  element.style.transform = transform(point, scale);
  return element;
}

// Leaves the element as the last frame has it. A timer ends it, since a hidden tab draws nothing.
export function animate(element, frames, ms, easing = "ease-in-out") {
  const { offset, easing: _, ...last } = frames.at(-1);
  Object.assign(element.style, last);
  if (!isStill()) element.animate(frames, { duration: ms, easing });
  return pause(ms);
}

// A number from 0 to 1 that is always the same for the same two whole numbers.
export function scatter(one, other = 0) {
  const wave = Math.sin(one * 127.1 + other * 311.7 + 1) * 43758.5453;
  return wave - Math.floor(wave);
}

export function say(message) {
  $("notice").textContent = message ?? "";
  // Several lines are a bot's stderr.
  $("notice").classList.toggle("code", Boolean(message?.includes("\n")));
  if (message) $("notice").scrollIntoView({ block: "nearest" });
}

// Leaves alone the buttons that have not changed, so that none loses the focus or half a click.
export function refill(list, buttons) {
  buttons.forEach((button, index) => {
    const old = list.children[index];
    if (!old) return list.append(button);
    if (old.isEqualNode(button)) return;
    const hadFocus = old === document.activeElement;
    old.replaceWith(button);
    if (hadFocus) button.focus({ preventScroll: true });
  });
  [...list.children].slice(buttons.length).forEach((old) => old.remove());
}

// Without an animation in between, the second click of a double click would make the next move.
export const once = (act) => (event) => event.detail > 1 || act(event);
