// The players round the table. Play goes left, so the next seat is on the viewer's left.

import { h } from "../dom.js";
import { _, ngettext } from "../i18n.js";
import { avatar, cardImage, icon } from "../pictures.js";
import { state } from "../state.js";
import { make } from "./moves.js";

const MAX_FANNED = 9;

/** Round the top of an oval, from 0 to 1 across and down. */
function onOval(index, count) {
  const spread = [0, 0, 76, 124, 160, 190, 205, 220, 232, 240][count];
  const even = count > 1 ? (2 * index) / (count - 1) - 1 : 0;
  // Equal angles would crowd the oval's narrow ends.
  const plain = (even * spread * Math.PI) / 360;
  const angle = plain - (count > 5 ? 0.09 * Math.sin(2 * plain) : 0);
  return [0.5 + 0.5 * Math.sin(angle), 0.62 - 0.62 * Math.cos(angle)];
}

/** Up the left edge, along the top and down the right, which leaves a phone's middle for the piles. */
function onHorseshoe(index, count) {
  const side = count < 4 ? 0 : count < 7 ? 1 : 2;
  const top = count - 2 * side;
  const down = (step) => (side === 1 ? 0.55 : step / 2);
  if (index < side) return [0, down(side - index)];
  if (index >= side + top) return [1, down(index - side - top + 1)];
  return [top > 3 ? (index - side) / (top - 1) : (index - side + 0.5) / top, 0];
}

export function opponents(place) {
  const count = place.players.length - 1;
  const placed = (_unused, index) => {
    const [[x, y], [px, py]] = [onOval(index, count), onHorseshoe(index, count)];
    const vars = { "oval-x": x, "oval-y": y, "phone-x": px, "phone-y": py, "row-x": (index + 0.5) / count };
    return h("li", { vars }, seat(place, ((place.view.seat ?? 0) + index + 1) % (count + 1)));
  };
  return h("ol.opponents", { "aria-label": _("Players") }, Array.from({ length: count }, placed));
}

export function teamTag(number) {
  const { teams } = state.words;
  if (!teams) return null;
  const letter = "ABCDE"[teams[number]];
  const mine = teams[number] === teams[state.screen.place.view.seat];
  const label = mine ? _("Your team") : _("Team {letter}", { letter });
  return h("span.team", { class: { mine }, role: "img", "aria-label": label, title: label }, letter);
}

function footnote({ left, absent_seconds: seconds }, score) {
  if (left) return h("span.score", left === "cheated" ? _("cheated") : _("has left"));
  if (seconds === null) return h("span.score", ngettext("{count} pt", "{count} pts", score));
  const label = _("Reconnecting for {seconds} s", { seconds });
  return h(
    "span.score.absent",
    { role: "img", "aria-label": label, title: label },
    icon("wifi"),
    _("{seconds} s", { seconds }),
  );
}

export function seat({ players, view, ending }, number) {
  const player = players[number];
  const name = state.words.names[number];
  const count = view.counts[number] ?? 0;
  const own = number === view.seat;
  const catchable = !ending && view.seat !== null && view.catchable.includes(number);
  const safe = count === 1 && view.top && !view.catchable.includes(number) && !(own && view.can_call);
  const fanned = own ? 0 : Math.min(count, MAX_FANNED);
  const flags = {
    own,
    active: view.turn === number && !ending,
    left: player.left,
    away: player.absent_seconds !== null,
  };
  const lent = player.person && state.words.keepers[number];
  return h(
    "div.seat",
    { id: `seat-${number}`, class: flags, "aria-current": flags.active ? "true" : null },
    h(
      "div.figure",
      h(
        "div.fan",
        Array.from({ length: fanned }, (_unused, i) =>
          cardImage(null, { vars: { i: i - (fanned - 1) / 2 } }),
        ),
      ),
      avatar(name, number, player.person),
      !player.left &&
        (view.top || count > 0) &&
        h(
          "span.count",
          { class: { safe }, role: "img", "aria-label": ngettext("{count} card", "{count} cards", count) },
          safe ? "UNO" : count,
        ),
      teamTag(number),
    ),
    h(
      "div.plate",
      h("span.name", { title: lent || name }, lent && icon("phone"), h("bdi", name)),
      footnote(player, view.scores[number] ?? 0),
    ),
    catchable &&
      h(
        "button.catch",
        {
          "aria-label": _("Catch! {name} has not called UNO", { name }),
          onclick: () => make({ move: "catch", target: number }),
        },
        _("Catch!"),
      ),
  );
}
