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
    live && !place.paused && place.given_up.length > 0 && givenUp(place),
    live && place.view.members.filter((seat) => isBlamed(place, seat)).map((seat) => idle(place, seat)),
    live && place.players[place.view.seat]?.votes.length > 0 && blamed(),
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

/** After a resume, a phone finds its way back only if this machine has the same address and port. */
function unscanned({ id }) {
  const name = state.words.names[id];
  const text = _("{name} is not back yet, and may need to scan the code again.", { name });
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

function givenUp({ given_up }) {
  const text = _("Waiting for the others to agree to go on without: {names}", named(given_up));
  return banner("given up", "check", text);
}

function paused({ waiting_for }) {
  const text = _(
    "Too few players are here to go on. The match is saved, and waits for: {names}.",
    named(waiting_for),
  );
  return banner("paused", "wifi", [h("strong", _("Paused.")), " ", text]);
}

function isBlamed({ votable, overdue, players, view }, seat) {
  return !overdue.includes(seat) && (votable.includes(seat) || players[seat].votes.includes(view.seat));
}

function blamed() {
  return banner("blamed", "warning", _("The others are voting to go on without you. Make your move to stay."));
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
