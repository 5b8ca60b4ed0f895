// The table: seats round the cloth, the piles, what to do now, and the hand.

import { isMyTurn } from "../attention.js";
import { h } from "../dom.js";
import { _, listed } from "../i18n.js";
import { icon } from "../pictures.js";
import { state } from "../state.js";
import { center } from "./center.js";
import { fairnessLine } from "./fairness.js";
import { hand } from "./hand.js";
import { holdUps } from "./holdups.js";
import { canArm, make, pressUno } from "./moves.js";
import { picker } from "./picker.js";
import { results } from "./results.js";
import { opponents, seat } from "./seats.js";

const SECONDS_TO_HURRY = 5;

export function tableHeading({ view }) {
  const { target, rounds } = view.rules;
  const round = Math.max(view.round, 1);
  return h(
    "h1.round-heading",
    rounds ? _("Round {round} of {rounds}", { round, rounds }) : _("Round {round}", { round }),
    h("small", _("to {target} points", { target })),
  );
}

export function table(place) {
  const { view } = place;
  const watching = view.seat === null;
  // Nobody waits for a spectator, who can read the scores during the shuffle.
  const scored = place.round_result && (watching || view.phase !== "dealing");
  const over = Boolean(scored || place.match_result || place.ending);
  const flags = { "my-turn": isMyTurn(place), watching, crowded: place.players.length > 6 };
  return h(
    "main.table",
    { class: flags, "data-color": view.color },
    holdUps(place),
    h(
      "div.play-area",
      h(
        "div.board",
        { inert: over },
        h("div.felt", h("div.cloth"), center(place), opponents(place), picker(place)),
        status(place),
        watching ? h("div.controls", seat(place, 0)) : [controls(place), hand(place)],
      ),
      over && results(place),
    ),
    fairnessLine(place),
  );
}

function status(place) {
  const { view, waiting_for, turn_seconds_left: seconds } = place;
  const named = (seats) => listed(seats.map((seat) => state.words.names[seat]));
  const away = view.members.filter((seat) => place.players[seat].absent_seconds !== null);
  let detail = state.words.events.at(-1);
  if (waiting_for.length) detail = _("Waiting for: {names}", { names: named(waiting_for) });
  if (away.length) {
    const seconds = Math.max(...away.map((seat) => place.players[seat].absent_seconds));
    detail = h("strong", _("Reconnecting for {seconds} s: {names}", { seconds, names: named(away) }));
  }
  if (state.lifted) detail = _("Tap the card again to play it.");
  if (state.armed) detail = _("UNO is ready: you call it with your next card.");
  if (view.can_call) detail = h("strong", _("One card left: call UNO before you are caught!"));
  return h(
    "div.status",
    h(
      "h2.prompt",
      { id: "prompt" },
      view.seat === null && h("span.tag", icon("eye"), _("Watching")),
      h("span", state.words.prompt),
      seconds !== null &&
        h(
          "span.timer",
          { role: "timer", class: { hurry: seconds <= SECONDS_TO_HURRY } },
          _("{seconds} s", { seconds }),
        ),
    ),
    h("p.detail", detail),
  );
}

function controls(place) {
  const { view } = place;
  const button = (move, index) => {
    if (!["draw", "pass", "accept", "challenge"].includes(move.move)) return null;
    // Pass appears where Draw was, so the second half of a double click must not count.
    const onclick = ({ detail }) => (detail < 2 || move.move === "draw") && make(move);
    const only = view.legal.length === 1;
    return h("button.button", { id: move.move, class: { primary: only }, onclick }, state.words.moves[index]);
  };
  const uno = {
    id: "uno",
    class: { urgent: view.can_call, possible: canArm() },
    "aria-pressed": canArm() ? state.armed : null,
    "aria-disabled": !view.can_call && !canArm(),
    onclick: pressUno,
  };
  return h(
    "div.controls",
    seat(place, view.seat),
    h("div.actions", !place.ending && view.legal.map(button)),
    h("button", uno, "UNO!", state.armed && icon("check")),
  );
}
