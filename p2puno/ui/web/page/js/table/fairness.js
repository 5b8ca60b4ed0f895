// One quiet line under the table, and the explanation behind it.

import { h } from "../dom.js";
import { _, ngettext } from "../i18n.js";
import { avatar, icon } from "../pictures.js";
import { openDialog, state } from "../state.js";

export function fairnessLine({ shuffles, work }) {
  const text =
    shuffles && !work
      ? _("Shuffled by everyone, and checked")
      : _("Everyone shuffles, and every shuffle is checked");
  return h("button", { id: "fairness", onclick: () => openDialog(fairness) }, icon("shield"), text);
}

export function fairness() {
  const { place } = state.screen;
  const { guest_warning } = state.words;
  const people = place.players ?? place.attendees;
  return {
    title: _("Why the deal is fair"),
    body: [
      guest_warning && h("p.caution", icon("eye"), guest_warning),
      state.phrases.fairness.map((text) => h("p", text)),
      place.type === "table" && [
        h(
          "p.verdict.valid",
          ngettext(
            "{count} shuffle proof has been checked in this match.",
            "{count} shuffle proofs have been checked in this match.",
            place.shuffles,
          ),
        ),
      ],
      people && [h("h3", _("Fingerprints")), h("ul.fingerprints", people.map(fingerprint))],
    ],
  };
}

function fingerprint({ fingerprint, person }, seat) {
  const { names, keepers } = state.words;
  return h(
    "li.row",
    avatar(names[seat], seat, person),
    h(
      "span.grow",
      h("strong", names[seat]),
      h("code", fingerprint),
      keepers[seat] && h("small", keepers[seat]),
    ),
  );
}
