// When somebody holds the table up, or was caught cheating: what happened, and what the player can do.

import { h } from "../dom.js";
import { _, listed, ngettext } from "../i18n.js";
import { showLink } from "../lending.js";
import { send } from "../link.js";
import { icon, iconButton } from "../pictures.js";
import { change, state } from "../state.js";
import { make } from "./moves.js";

const dismissed = new Set();

function banner(key, picture, text, ...buttons) {
  return h(
    "div.banner",
    { key },
    icon(picture),
    h("p", text),
    buttons.length > 0 && h("div.buttons", buttons),
  );
}

const button = (label, onclick) => h("button.button.small", { onclick }, label);
const named = (seats) => ({ names: listed(seats.map((seat) => state.words.names[seat])) });

export function holdUps(place) {
  const live = !place.ending;
  return h(
    "div.banners",
    { "aria-live": "polite" },
    place.players.map(({ left }, seat) => left === "cheated" && live && cheated(place, seat)),
    live && place.lent.filter(({ id, taken }) => !taken && !place.players[id].left).map(unscanned),
    live && (place.overdue.length ? overdue(place) : place.paused && paused(place)),
    live && place.votable.filter((seat) => !place.overdue.includes(seat)).map((seat) => idle(place, seat)),
  );
}

function cheated({ id }, seat) {
  const key = `${id} ${seat}`;
  const dismiss = () => {
    dismissed.add(key);
    change();
  };
  const text = [
    state.words.departures[seat],
    " ",
    _("The proof is in the transcript, and the match goes on."),
  ];
  return !dismissed.has(key) && banner(key, "warning", text, iconButton("close", _("Close"), dismiss));
}

/** After a resume, a guest's old link opens nothing. */
function unscanned({ id }) {
  const name = state.words.names[id];
  const text = _("{name} needs a new link to get back to the table.", { name });
  return banner(
    `guest ${id}`,
    "phone",
    text,
    button(_("Show the QR code"), () => showLink(id, name)),
  );
}

function overdue({ overdue }) {
  return banner(
    "overdue",
    "wifi",
    _("No answer from: {names}. Wait, or go on without them?", named(overdue)),
    button(_("Wait"), () => send("go_on", { without_them: false })),
    button(_("Go on without them"), () => send("go_on", { without_them: true })),
  );
}

function paused({ waiting_for }) {
  const text = _(
    "Too few players are here to go on. The match is saved, and waits for: {names}.",
    named(waiting_for),
  );
  return banner("paused", "wifi", [h("strong", _("Paused.")), " ", text]);
}

function idle({ players, view }, seat) {
  const { votes } = players[seat];
  const text = [
    _("{name} has not moved for a while.", { name: state.words.names[seat] }),
    votes.length > 0 && [
      " ",
      ngettext("{count} vote to go on without them.", "{count} votes to go on without them.", votes.length),
    ],
  ];
  if (votes.includes(view.seat)) return banner(`idle ${seat}`, "check", text);
  return banner(
    `idle ${seat}`,
    "people",
    text,
    button(_("Vote out"), () => make({ move: "vote", target: seat })),
  );
}
