// The moving pictures themselves. None of them holds up the game, or takes a click.

import { CARD_COLORS } from "../../art/cards.js";
import { append, h } from "../dom.js";
import { cardImage, shapeImage } from "../pictures.js";

export const FLIGHT_MS = 420;
const EASE = "cubic-bezier(.25,.8,.3,1)";
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** A hidden tab doesn't run animations, and would play them all at once when shown. */
const still = () => calm.matches || document.hidden;

/** An element's middle and width, or null when it is not on the page. */
export function spot(element) {
  const box = element?.getBoundingClientRect();
  return box?.width
    ? { x: box.x + box.width / 2, y: box.y + box.height / 2, width: element.offsetWidth }
    : null;
}

export function seatSpot(seat) {
  const found = spot(document.querySelector(`#seat-${seat} .avatar`));
  return found && { ...found, width: found.width * 0.6 };
}

function passing(description, at, frames, timing) {
  const element = append(document.getElementById("effects"), description);
  Object.assign(element.style, { left: `${at.x}px`, top: `${at.y}px` });
  const animation = element.animate(frames, { fill: "both", ...timing });
  animation.onfinish = animation.oncancel = () => element.remove();
  return element;
}

const offset = (from, to) => `${from.x - to.x}px ${from.y - to.y}px`;

/** Let an element that is already in its place come there from somewhere else. */
export function arrive(element, from, delay) {
  const to = spot(element);
  if (still() || !from || !to) return;
  const start = { translate: offset(from, to), scale: from.width / to.width };
  const frames = [
    { ...start, opacity: 0 },
    { ...start, opacity: 1, offset: 0.01 },
    { translate: "0 0", scale: 1, opacity: 1 },
  ];
  element.animate(frames, { duration: FLIGHT_MS, delay, easing: EASE, fill: "backwards" });
}

/** A card's back that crosses the table and is gone. */
export function fly(from, to, delay, duration = FLIGHT_MS) {
  if (still() || !from || !to) return;
  const start = { translate: offset(from, to), scale: from.width / 100 };
  const end = { translate: "0 0", scale: to.width / 100, rotate: "12deg" };
  const frames = [
    { ...start, opacity: 0 },
    { ...start, opacity: 1, offset: 0.01 },
    { opacity: 1, offset: 0.95 },
    { ...end, opacity: 0 },
  ];
  passing(cardImage(null), to, frames, { duration, delay, easing: EASE });
}

function popping(lasting) {
  const [small, big] = calm.matches ? [1, 1] : [0.3, 1.15];
  const moment = 140 / lasting;
  return [
    { opacity: 0, scale: small },
    { opacity: 1, scale: big, offset: moment },
    { opacity: 1, scale: 1, offset: 2 * moment },
    { opacity: 1, scale: 1, offset: 1 - 2 * moment },
    { opacity: 0, scale: 1 },
  ];
}

function pop(description, at, lasting, delay = 0) {
  if (!at || document.hidden) return false;
  const element = passing(description, at, popping(lasting), { duration: lasting, delay });
  const half = element.offsetWidth / 2 + 6;
  element.style.left = `${Math.max(half, Math.min(at.x, innerWidth - half))}px`;
  return true;
}

/** A word that bursts over a seat or the discards. */
export function shout(at, content, kind, delay) {
  pop(h(`div.shout.${kind}`, content), at, 1300, delay);
}

export function bubble(seat, text, reaction) {
  const at = document.getElementById("results") ? null : seatSpot(seat);
  const lasting = reaction ? 2200 : 2500 + 40 * text.length;
  return pop(h(reaction ? "div.emoji" : "div.bubble", text), at && { x: at.x, y: at.y + at.width }, lasting);
}

/** A ring of the colour that a wild has named. */
export function ripple(at, color, delay) {
  if (still() || !at) return;
  const frames = [
    { scale: 0.1, opacity: 0 },
    { opacity: 0.8, offset: 0.1 },
    { scale: 1, opacity: 0 },
  ];
  passing(h("div.ripple", { "data-color": color }), at, frames, { duration: 900, delay, easing: "ease-out" });
}

export function shake(element) {
  if (!still()) element.animate({ translate: ["0", "-6px", "6px", "-4px", "4px", "0"] }, 300);
}

export function confetti(pieces, delay) {
  const colors = Object.keys(CARD_COLORS);
  for (let index = 0; index < pieces && !still(); index++) {
    const fall = {
      translate: ["0 0", `${(Math.random() - 0.5) * 240}px ${innerHeight + 60}px`],
      rotate: ["0deg", `${(Math.random() - 0.5) * 1400}deg`],
    };
    const timing = {
      duration: 1800 + Math.random() * 1600,
      delay: delay + Math.random() * 900,
      easing: "ease-in",
    };
    passing(shapeImage(colors[index % 4]), { x: Math.random() * innerWidth, y: -30 }, fall, timing);
  }
}
