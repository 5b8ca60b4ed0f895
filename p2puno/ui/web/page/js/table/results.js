// The end of a round or a match: everybody's hand, the points, and what comes next.

import { h } from "../dom.js";
import { _, ngettext } from "../i18n.js";
import { send } from "../link.js";
import { transcriptButtons } from "../past.js";
import { avatar, cardImage, icon } from "../pictures.js";
import { state } from "../state.js";
import { make, offered } from "./moves.js";
import { teamTag } from "./seats.js";

export function onWinningSide(seat, winner) {
  const { teams } = state.words;
  return seat !== null && winner !== null && (teams ? teams[seat] === teams[winner] : seat === winner);
}

function headline({ ending, match_result, players, view }) {
  const { words } = state;
  if (ending === "left") return [_("You have left the table")];
  if (ending === "put_out") {
    const why = {
      silent: _("You were out of reach for too long, so the others went on without you."),
      voted: _("The others voted to go on without you."),
      cheated: _("The others hold proof that this seat broke the rules."),
    };
    return [
      _("You are out of this match"),
      why[players[view.seat]?.left] ?? _("The others went on without you."),
    ];
  }
  if (!match_result) return [words.round_result ?? _("The match is over")];
  return [words.match_result, words.round_result ?? words.departures.filter(Boolean).join(" ")];
}

export function results(place) {
  const { round_result, match_result, view } = place;
  const { winner = null, scores = view.scores } = match_result ?? round_result ?? {};
  const [title, subtitle] = headline(place);
  const seats = place.players
    .map((player, seat) => seat)
    .sort(
      (a, b) => (b === winner && !!match_result) - (a === winner && !!match_result) || scores[b] - scores[a],
    );
  const focus = (element) => document.activeElement.id !== "say" && element.focus({ preventScroll: true });
  return h(
    "div.curtain",
    { class: { soon: !round_result } },
    h(
      "section",
      {
        id: "results",
        "aria-labelledby": "results-title",
        tabindex: -1,
        mounted: focus,
        class: { final: match_result, many: seats.length > 5 },
      },
      h(
        "div.results-head",
        match_result && winner !== null && icon("crown"),
        h("h2", { id: "results-title" }, title),
        subtitle && h("p.quiet", subtitle),
      ),
      h(
        "ol.standings",
        { tabindex: 0, "aria-label": _("Scores") },
        seats.map((seat) => standing(place, seat, scores[seat] ?? 0, winner)),
      ),
      h("div.results-foot", place.ending || match_result ? afterMatch(place) : afterRound(place)),
    ),
  );
}

function standing({ players, view, round_result }, seat, score, winner) {
  const { names, worth, departures } = state.words;
  const held = round_result?.hands[seat] ?? [];
  const scored = round_result && onWinningSide(seat, round_result.winner);
  const label = held.map((face) => state.phrases.cards[face]).join(", ");
  return h(
    "li",
    { key: seat, class: { winner: onWinningSide(seat, winner) } },
    avatar(names[seat], seat, players[seat].person),
    h("strong.who", h("bdi", names[seat]), seat === view.seat && h("span.tag", _("you")), teamTag(seat)),
    h(
      "div.shown",
      held.length > 0 &&
        h(
          "span.shown-cards",
          { role: "img", "aria-label": label },
          held.map((face) => cardImage(face)),
        ),
      scored
        ? h("span.gain", `+${round_result.points}`)
        : held.length > 0 && h("small", ngettext("{count} pt", "{count} pts", worth[seat])),
      departures[seat] && seat !== view.seat && h("small", departures[seat]),
    ),
    h("span.total", score),
    h("span.race", { vars: { share: Math.min(score / view.rules.target, 1) } }),
  );
}

function afterRound({ view, turn_seconds_left: seconds }) {
  const ready = offered("ready");
  if (!ready)
    return h(
      "p.quiet",
      { role: "status" },
      view.phase === "ready" ? state.words.prompt : _("Shuffling for the next round…"),
    );
  const timer = seconds !== null && h("span.timer", _("{seconds} s", { seconds }));
  return h("button.button.primary.big", { id: "ready", onclick: () => make(ready) }, _("Next round"), timer);
}

function afterMatch({ id, ending, can_rematch, rematch_by }) {
  const { guest } = state.screen;
  if (!ending) return h("p.quiet", _("Signing the transcript…"));
  return [
    rematch_by !== null && h("p.invited", { role: "status" }, state.words.prompt),
    can_rematch &&
      h("button.button.primary.big", { id: "rematch", onclick: () => send("rematch") }, _("Rematch")),
    guest && !can_rematch && h("p.quiet", _("Thanks for playing!")),
    !guest && h("button.button.big", { onclick: () => send("home") }, _("Home")),
    !guest && h("div.buttons", transcriptButtons(id)),
  ];
}
