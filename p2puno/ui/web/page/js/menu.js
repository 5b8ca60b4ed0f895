// Settings, help, and the ways out.

import { languagePicker } from "./controls.js";
import { h } from "./dom.js";
import { _ } from "./i18n.js";
import { showLink } from "./lending.js";
import { send } from "./link.js";
import { icon, iconButton } from "./pictures.js";
import { change, closeDialog, openDialog, state } from "./state.js";
import { fairness } from "./table/fairness.js";
import { keyHelp } from "./table/keys.js";

function playing(place) {
  return place.type === "table" && !place.ending && place.view.seat !== null;
}

export function backButton(place) {
  if (playing(place)) return iconButton("back", _("Leave the table"), () => openDialog(leaving));
  if (place.type === "home" || state.screen.guest) return null;
  if (place.type === "lobby") return iconButton("back", _("Leave the table"), () => openDialog(leavingLobby));
  return iconButton("back", _("Home"), () => send("home"));
}

function way(title, text, onclick, kind = "") {
  return h(`button.way${kind}`, { onclick }, h("strong", title), h("span", text));
}

function leaving() {
  const forGood = () => {
    send("move", { move: { move: "leave" } });
    closeDialog();
  };
  const away = _(
    "The match is saved, and you can resume it from home. If you are away for long, the others may go on without you.",
  );
  return {
    title: _("Leave the table?"),
    body: [
      !state.screen.guest && way(_("Step away"), away, () => send("home")),
      way(
        _("Leave for good"),
        _("Your cards go back into the pile, and you can't return to this match."),
        forGood,
        ".grave",
      ),
    ],
    actions: h("button.button.primary", { onclick: closeDialog }, _("Keep playing")),
  };
}

function leavingLobby() {
  const { opener } = state.screen.place;
  return {
    title: _("Leave the table?"),
    body: h(
      "p",
      opener
        ? _("You opened this table, so it closes for everybody.")
        : _("You can join again with the code, until the match starts."),
    ),
    actions: [
      h("button.button", { onclick: () => send("home") }, _("Leave the table")),
      h("button.button.primary", { onclick: closeDialog }, _("Stay")),
    ],
  };
}

function linkAgain(seat, name) {
  return h(
    "button.button",
    { onclick: () => showLink(seat, name) },
    icon("phone"),
    _("Phone link: {name}", { name }),
  );
}

export function menu() {
  const { place, guest } = state.screen;
  const quit = () => {
    send("quit");
    change({ link: "quit", dialog: null });
  };
  return {
    title: _("Menu"),
    body: [
      h("div.field", h("span", _("Language")), languagePicker("menu-language")),
      place.type === "table" &&
        place.code &&
        h("p", _("Anybody with the table code can watch:"), " ", h("code", place.code)),
      place.type === "table" && place.lent.map(({ id }) => linkAgain(id, state.words.names[id])),
      h("button.button", { onclick: () => openDialog(fairness) }, icon("shield"), _("Why the deal is fair")),
      h("button.button", { onclick: () => openDialog(keyHelp) }, _("Playing by keyboard")),
      !guest && way(_("Quit p2puno"), _("An unfinished match is saved, and you can resume it later."), quit),
    ],
  };
}
