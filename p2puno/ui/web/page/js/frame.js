// What surrounds every screen: the top bar, the open dialog, and word of the link to the node.

import { chat, chatButton } from "./chat.js";
import { h } from "./dom.js";
import { home } from "./home.js";
import { _ } from "./i18n.js";
import { changeSettings, send } from "./link.js";
import { lobby } from "./lobby.js";
import { backButton, menu } from "./menu.js";
import { cardImage, icon, iconButton, markUrl } from "./pictures.js";
import { rulesInBrief } from "./rules.js";
import { change, closeDialog, openDialog, state } from "./state.js";
import { table, tableHeading } from "./table/table.js";

export function frame() {
  if (state.link === "quit") return farewell(_("p2puno has stopped"), _("You can close this tab."));
  if (state.link === "gone") {
    return farewell(
      _("This seat is closed"),
      _("This link opens no seat. Ask for a new one, or start p2puno again."),
      h("button.button", { onclick: () => location.reload() }, _("Try again")),
    );
  }
  if (!state.screen) return farewell("p2puno", _("Connecting…"));
  const { place } = state.screen;
  const talking = place.type === "lobby" || place.type === "table";
  return h(
    `div.frame.at-${place.type}`,
    { class: { lost: state.link === "lost" } },
    bar(place, talking),
    h("div.stage", { home, connecting, lobby, table }[place.type](place), talking && chat()),
    state.dialog ? dialog(state.dialog()) : toasts(),
  );
}

function bar(place, talking) {
  const { sound } = state.screen.settings;
  return h(
    "header.bar",
    backButton(place),
    place.type === "table"
      ? tableHeading(place)
      : h("h1.brand", h("img", { src: markUrl(), alt: "" }), "p2puno"),
    iconButton("book", _("How to play"), () => openDialog(rulesInBrief)),
    iconButton(sound ? "sound" : "muted", sound ? _("Turn the sound off") : _("Turn the sound on"), () =>
      changeSettings({ sound: !sound }),
    ),
    talking && chatButton(),
    iconButton("menu", _("Menu"), () => openDialog(menu)),
  );
}

function connecting({ doing }) {
  const text = {
    searching: _("Looking for the table…"),
    joining: _("Joining the table…"),
    starting: _("Starting the match…"),
    resuming: _("Going back to your match…"),
    rematch: _("Waiting for the others to join the rematch…"),
    watching: _("Waiting for the match to start…"),
  }[doing];
  return h(
    "main.interlude",
    h(
      "div.riffle",
      [0, 1, 2, 3].map((i) => cardImage(null, { vars: { i } })),
    ),
    h("h2", { "aria-live": "polite" }, text),
    !state.screen.guest && h("button.button", { onclick: () => send("home") }, _("Cancel")),
  );
}

function farewell(title, text, button) {
  return h(
    "main.interlude.alone",
    h("img.mark", { src: markUrl(), alt: "" }),
    h("h1", title),
    h("p.quiet", text),
    button,
  );
}

function toasts() {
  const shown = state.link === "lost" ? lost() : state.toast && toastNote(state.toast);
  return h("div.toasts", { role: "alert" }, shown);
}

function lost() {
  const text = state.screen.guest
    ? _("Reconnecting… Check that you are on the same Wi-Fi.")
    : _("Reconnecting… If p2puno has stopped, start it again: your match is saved.");
  return h("p.toast.problem", { id: "lost" }, icon("wifi"), text);
}

function toastNote({ text, kind }) {
  return h(`p.toast.${kind}`, { key: text }, kind === "problem" && icon("warning"), text);
}

function dialog({ title, body, actions }) {
  const shown = state.dialog;
  const props = {
    key: shown.name,
    "aria-labelledby": "dialog-title",
    mounted: (element) => element.showModal(),
    onclose: () => state.dialog === shown && change({ dialog: null }),
    onpointerdown: ({ target, currentTarget }) => target === currentTarget && closeDialog(),
  };
  return h(
    "dialog",
    props,
    h(
      "div.dialog-head",
      h("h2", { id: "dialog-title" }, title),
      iconButton("close", _("Close"), closeDialog),
    ),
    h("div.dialog-body", { tabindex: 0, role: "group", "aria-labelledby": "dialog-title" }, body),
    actions && h("div.dialog-actions", actions),
    toasts(),
  );
}
