// Ways to reach a player who isn't looking: the tab's title and icon, a chime, a buzz, a screen reader.

import { append, h } from "./dom.js";
import { _ } from "./i18n.js";
import { markUrl } from "./pictures.js";
import { sound } from "./sound.js";
import { state } from "./state.js";

export function announce(text) {
  const spoken = document.getElementById("spoken");
  append(spoken, h("p", text));
  while (spoken.childElementCount > 12) spoken.firstChild.remove();
}

export function isMyTurn(table) {
  const { seat, awaited, phase } = table.view;
  return !table.ending && !table.paused && awaited.includes(seat) && phase !== "ready";
}

function summons() {
  const place = state.link === "open" ? state.screen.place : {};
  if (place.must_agree) return _("Check the rules");
  if (place.type !== "table") return null;
  if (place.ending) return place.rematch_by === null ? null : _("Rematch");
  if (place.overdue.length) return _("Wait or go on?");
  if (isMyTurn(place)) return _("Your turn!");
  return place.view.legal.some(({ move }) => move === "ready") ? _("Next round") : null;
}

let summoned = null;
let lit = true;

function showInTab() {
  const title = summoned ? `${lit ? "▶" : "▷"} ${summoned} · p2puno` : "p2puno";
  const href = markUrl(summoned && lit ? "#fff3c4" : undefined);
  const link = document.querySelector("link[rel=icon]");
  if (document.title !== title) document.title = title;
  if (link.href !== href) link.href = href;
}

export function callAttention() {
  const now = summons();
  if (now && now !== summoned && (document.hidden || now === _("Your turn!"))) {
    sound("turn", 350);
    if (state.screen.settings.sound && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(40);
  }
  summoned = now;
  showInTab();
}

setInterval(() => {
  lit = !document.hidden || !lit;
  showInTab();
}, 1000);
