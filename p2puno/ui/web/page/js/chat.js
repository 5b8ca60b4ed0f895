// Chat and quick reactions: beside the table on a wide screen, in a drawer on a narrow one.

import { announce } from "./attention.js";
import { submitting } from "./controls.js";
import { h } from "./dom.js";
import { _, ngettext } from "./i18n.js";
import { send } from "./link.js";
import { cardImage, icon, iconButton } from "./pictures.js";
import { sound } from "./sound.js";
import { change, state, toast } from "./state.js";
import { bubble } from "./table/flights.js";

const latest = (lines) => lines.at(-1)?.id ?? -1;

function visible() {
  return Boolean(document.getElementById("chat")?.offsetParent);
}

/** `heard` is the chat of the last screen, and undefined just after the page has loaded. */
export function hearChat(heard) {
  const lines = state.words.chat;
  if (!heard || visible() || latest(lines) < state.chatRead) state.chatRead = latest(lines);
  for (const { id, name, seat, text } of heard ? lines : []) {
    if (heard.some((line) => line.id === id)) continue;
    announce(`${name}: ${text}`);
    sound("chat");
    const shown = seat !== null && bubble(seat, text, state.phrases.reactions.includes(text));
    if (!shown && !visible()) toast(`${name}: ${text}`);
  }
}

export function openChat() {
  change({ chatOpen: true, chatRead: latest(state.words.chat) });
}

export function closeChat() {
  change({ chatOpen: false });
  document.getElementById("chat-button").focus();
}

export function chatButton() {
  const unread = state.words.chat.filter(({ id }) => id > state.chatRead).length;
  const label = unread
    ? ngettext("Chat: {count} new message", "Chat: {count} new messages", unread)
    : _("Chat");
  const props = {
    id: "chat-button",
    "aria-label": label,
    "aria-expanded": state.chatOpen,
    "aria-controls": "chat",
  };
  return h(
    "button.round",
    { ...props, onclick: state.chatOpen ? closeChat : openChat },
    icon("chat"),
    unread > 0 && h("span.unread"),
  );
}

// The lists are laid out from the bottom, so they follow new lines unless the reader has scrolled up.
function scroller(label, lines) {
  return h("div.scroller", { tabindex: 0, role: "group", "aria-label": label }, lines);
}

export function chat() {
  const { place } = state.screen;
  const { reactions } = state.phrases;
  const lines = state.words.chat;
  const watching = place.view?.seat === null;
  const line = ({ id, name, text }) =>
    h(
      "li",
      { key: id },
      h("b", name),
      " ",
      h("span", { class: { reaction: reactions.includes(text) } }, text),
    );
  return h(
    "aside",
    { id: "chat", "aria-label": _("Chat"), class: { open: state.chatOpen } },
    h("div.chat-close", iconButton("close", _("Close"), closeChat)),
    place.type === "table" && h("div.history", h("h2", _("Moves")), scroller(_("Moves"), history(place))),
    h(
      "div.talk",
      { class: { silent: !lines.length } },
      h("h2", _("Chat")),
      scroller(
        _("Chat"),
        lines.length ? h("ol.lines", lines.map(line)) : h("p.quiet", _("Nobody has said anything yet.")),
      ),
    ),
    !watching && speaking(),
  );
}

function speaking() {
  const { reactions, max_chat } = state.phrases;
  const say = ({ text }) => {
    if (text.value.trim()) send("say", { text: text.value.trim() });
    text.value = "";
  };
  const react = (text) => {
    send("say", { text });
    if (state.chatOpen) closeChat();
  };
  const input = h("input", {
    id: "say",
    name: "text",
    type: "text",
    autocomplete: "off",
    enterkeyhint: "send",
    maxlength: max_chat,
    "aria-label": _("Message"),
    placeholder: _("Say something…"),
  });
  return [
    h(
      "div.reactions",
      reactions.map((text) => h("button", { onclick: () => react(text) }, text)),
    ),
    h("form", { onsubmit: submitting(say) }, input, h("button.round", { "aria-label": _("Send") }, icon("send"))),
  ];
}

const NOTABLE = ["uno", "catch", "challenge", "swap", "leave", "round_end", "match_end"];

function history({ events, event_count }) {
  const first = event_count - events.length;
  const line = ({ event, card, flipped, uno }, index) => {
    const face = card ?? flipped?.at(-1);
    return h(
      "li",
      { key: first + index, class: { notable: uno || NOTABLE.includes(event) } },
      h("span.played", (face || event === "draw") && cardImage(face ?? null)),
      state.words.events[index],
    );
  };
  return h("ol", events.map(line));
}
