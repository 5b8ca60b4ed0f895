// Playing by keyboard, and keeping the focus in the game as cards and buttons come and go.

import { closeChat, openChat } from "../chat.js";
import { h } from "../dom.js";
import { _, ngettext } from "../i18n.js";
import { change, openDialog, state, toast } from "../state.js";
import { choices, make, offered, pressPile, pressUno, refuse } from "./moves.js";

export function keyHelp() {
  const keys = [
    ["← →", _("Go through your cards")],
    ["↑ ↓", _("Go through the cards that you can play")],
    ["Enter", _("Play the card")],
    ["1–9", _("Pick a colour or a player")],
    ["D", _("Draw a card")],
    ["P", _("Pass")],
    ["U", _("Call UNO")],
    ["C", _("Catch whoever forgot UNO")],
    ["A", _("Accept a penalty")],
    ["X", _("Challenge a Wild Draw Four")],
    ["N", _("Next round")],
    ["S", _("Say how the table stands")],
    ["T", _("Write in the chat")],
    ["Esc", _("Cancel")],
  ];
  return {
    title: _("Playing by keyboard"),
    body: h(
      "dl.keys",
      keys.map(([key, text]) => [h("dt", h("kbd", key)), h("dd", text)]),
    ),
  };
}

function attempt(kind) {
  if (offered(kind)) make(offered(kind));
  else refuse(state.words.prompt);
}

function walk(selector, step) {
  const all = [
    ...document.querySelectorAll(
      choices() && document.activeElement.closest("#picker") ? ".choice" : selector,
    ),
  ];
  const from = all.indexOf(document.activeElement);
  const next =
    from < 0 ? (all.find((one) => one.tabIndex === 0) ?? all[0]) : all.at((from + step) % all.length);
  if (next?.dataset.key) change({ cursor: next.dataset.key });
  next?.focus();
}

function sayTable({ view }) {
  const { cards, colors } = state.phrases;
  const counts = view.members.map(
    (seat) => `${state.words.names[seat]}: ${ngettext("{count} card", "{count} cards", view.counts[seat])}`,
  );
  const parts = [
    state.words.prompt,
    view.top && _("Top card: {card}", { card: cards[view.top] }),
    view.color && `${_("Colour in force:")} ${colors[view.color]}`,
    ...counts,
  ];
  toast(parts.filter(Boolean).join(". "));
}

const KEYS = {
  arrowleft: () => walk(".held", -1),
  arrowright: () => walk(".held", 1),
  arrowup: () => walk(".held.playable", -1),
  arrowdown: () => walk(".held.playable", 1),
  d: pressPile,
  p: () => attempt("pass"),
  a: () => attempt("accept"),
  x: () => attempt("challenge"),
  n: () => attempt("ready"),
  u: pressUno,
  c: ({ view }) =>
    view.catchable.length
      ? make({ move: "catch", target: view.catchable[0] })
      : refuse(_("There is nobody to catch.")),
  s: sayTable,
  t() {
    openChat();
    document.getElementById("say")?.focus();
  },
  "?": () => openDialog(keyHelp),
};

export function onKey(event) {
  const place = state.screen?.place;
  if (!place || state.dialog || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key?.toLowerCase() ?? "";
  if (key === "escape") {
    if (state.chatOpen) closeChat();
    if (event.target.id === "say") event.target.blur();
    change({ choices: null, lifted: null, toast: null });
    return;
  }
  if (place.type !== "table" || event.target.matches("input, select")) return;
  const arrow = key.startsWith("arrow");
  if (arrow ? event.target.closest("#chat, #results") : event.repeat) return;
  if (place.view.seat === null && !["s", "t", "?"].includes(key)) return;
  const picked = /^[1-9]$/.test(key) && choices()?.[key - 1];
  if (!picked && !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  if (picked) make(picked);
  else KEYS[key](place);
}

/** When the focused card or button has gone, the hand takes the focus rather than the top of the page. */
export function keepFocus(focused) {
  if (focused === document.body || focused.isConnected || document.activeElement !== document.body) return;
  const cards = document.querySelector(".held[tabindex='0']");
  if (!state.dialog) (document.getElementById("results") ?? cards)?.focus({ preventScroll: true });
}
