// Screens come from the node, and each redraws the page in place.

import { announce, callAttention } from "./attention.js";
import { hearChat } from "./chat.js";
import { patch } from "./dom.js";
import { frame } from "./frame.js";
import { speak } from "./i18n.js";
import { connect } from "./link.js";
import { change, onChange, state, toast } from "./state.js";
import { animate, snapshot } from "./table/effects.js";
import { keepFocus, onKey } from "./table/keys.js";
import { forgetStaleChoices } from "./table/moves.js";

const FLEETING_MS = 500;

function draw() {
  const focused = document.activeElement;
  patch(document.getElementById("page"), frame());
  keepFocus(focused);
  callAttention();
}

/** The node keeps its last notice, which a refresh or a new tab should not bring up again. */
function showNotice(notice, shownHere) {
  if (!notice || notice.id === shownHere?.id) return;
  const mark = `${location.pathname.slice(0, 6)} ${notice.id}`;
  try {
    if (shownHere === undefined && localStorage.getItem("notice") === mark) return;
    localStorage.setItem("notice", mark);
  } catch {
    // The browser is set to store nothing.
  }
  toast(notice.text, "problem");
}

function show({ screen, words }) {
  const [old, oldWords, place] = [state.screen?.place, state.words, screen.place];
  const moved = old?.type !== place.type || old.id !== place.id;
  const before = snapshot();
  Object.assign(state, { screen, words, link: "open" });
  if (moved) Object.assign(state, { dialog: null, chatOpen: false });
  forgetStaleChoices(moved);
  hearChat(oldWords?.chat);
  draw();
  if (moved) scrollTo(0, 0);
  showNotice(words.notice, oldWords?.notice);
  if (place.type !== "table") return;
  if (!moved) animate(old, before);
  if (place.turn_id !== null && place.turn_id !== old?.turn_id) announce(words.prompt);
}

/** Between a draw and its card the table waits for nobody, and that is seldom long enough to show. */
function isFleeting({ type, id, view, work, event_count, ending }) {
  const old = state.screen?.place;
  if (type !== "table" || old?.id !== id || work || ending) return false;
  return old.view.awaited.length > 0 && !view.awaited.length && old.event_count === event_count;
}

let heldBack;

function receiveScreen(message) {
  clearTimeout(heldBack);
  if (isFleeting(message.screen.place)) heldBack = setTimeout(() => show(message), FLEETING_MS);
  else show(message);
}

const RECEIVERS = {
  screen: receiveScreen,
  phrases(phrases) {
    speak(phrases.language, phrases.catalog);
    state.phrases = phrases;
  },
  refused: ({ text }) => toast(text, "problem"),
  pulse() {},
};

onChange(draw);
addEventListener("resize", () => change());
addEventListener("keydown", onKey);
connect((message) => RECEIVERS[message.type](message));
