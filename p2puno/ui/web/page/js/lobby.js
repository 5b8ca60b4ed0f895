// The lobby: the code, who is here, the rules, and lent seats.

import { botLevels, copyButton, nameField, select } from "./controls.js";
import { h } from "./dom.js";
import { _, listed, ngettext } from "./i18n.js";
import { linkButton, seatLink } from "./lending.js";
import { changeSettings, send } from "./link.js";
import { avatar, icon, iconButton } from "./pictures.js";
import { pickRules, presetLabel } from "./rules.js";
import { openDialog, state } from "./state.js";
import { fairness } from "./table/fairness.js";

export function lobby(place) {
  return h(
    "main.lobby",
    { class: { agreeing: place.must_agree } },
    h(
      "div.lobby-scroll",
      h(
        "div.lobby-panels",
        state.screen.guest ? welcome() : invitation(place),
        place.lent.filter(({ taken }) => !taken).map(lentSeat),
        attendees(place),
        rules(place),
        h(
          "button",
          { id: "fairness", onclick: () => openDialog(fairness) },
          icon("shield"),
          _("Why the deal is fair"),
        ),
      ),
    ),
    footer(place),
  );
}

function invitation({ code, addresses }) {
  return h(
    "section.invitation",
    h("h2", _("Table code")),
    h("p.table-code", h("code", { id: "code" }, code), copyButton(code, _("Copy the code"))),
    h("p", _("Friends on this network start p2puno and join with this code.")),
    addresses.length > 0 &&
      h(
        "p.quiet",
        _("If the table isn't found, they also give this address:"),
        addresses.map((one) => [" ", h("code", one)]),
      ),
  );
}

function welcome() {
  return h(
    "section.panel.wide",
    h("h2", icon("phone"), _("You have a seat")),
    nameField(),
    h("p.caution", icon("eye"), state.words.guest_warning),
  );
}

function lentSeat(seat) {
  const takeBack = h(
    "button.button.small.plain",
    { onclick: () => send("remove", { id: seat.id }) },
    _("Take the seat back"),
  );
  const props = { key: seat.id, mounted: (panel) => panel.scrollIntoView({ block: "nearest" }) };
  return h("section.panel.wide.lending", props, seatLink(seat, takeBack));
}

function attendees({ attendees, players, can_add }) {
  const { bot_level } = state.screen.settings;
  const heading = players
    ? _("Players: {count} of {total}", { count: attendees.length, total: players })
    : ngettext("{count} player", "{count} players", attendees.length);
  return h(
    "section.panel",
    h("h2", icon("people"), heading),
    can_add &&
      h(
        "div.buttons",
        h(
          "span.joined",
          h(
            "button.button",
            { onclick: () => send("add_bot", { level: bot_level }) },
            icon("bot"),
            _("Add a bot"),
          ),
          select({ "aria-label": _("How well the bots play") }, botLevels(), bot_level, (bot_level) =>
            changeSettings({ bot_level }),
          ),
        ),
        h("button.button", { onclick: () => send("lend") }, icon("phone"), _("Lend a seat to a phone")),
      ),
    h("ul.attendees", attendees.map(attendee)),
    !state.screen.guest &&
      h("details", { open: !state.screen.settings.name }, h("summary", _("Change your name")), nameField()),
  );
}

function attendee({ id, person, agreed, you, removable }, index) {
  const name = state.words.names[index];
  const keeper = state.words.keepers[index];
  return h(
    "li.row",
    { key: id },
    avatar(name, index, person),
    h(
      "span.grow",
      h("strong", name, you && h("span.tag", _("you"))),
      person ? keeper && h("small", keeper) : h("small", _("bot")),
      !agreed && h("small.pending", _("Has yet to agree to the rules")),
    ),
    linkButton(id, name),
    removable && !you && iconButton("close", _("Remove {name}", { name }), () => send("remove", { id })),
  );
}

function rules({ rules, opener }) {
  const { summary, changed } = state.words;
  const line = (text) =>
    h(
      "li",
      { class: { changed: changed.includes(text) } },
      changed.includes(text) && h("span.tag", _("changed")),
      text,
    );
  return h(
    "section.panel.rules",
    h("h2", icon("book"), _("Rules: {name}", { name: presetLabel() })),
    h("ul.summary", [...new Set([...changed, ...summary])].map(line)),
    opener &&
      h(
        "button.button",
        { onclick: () => pickRules(rules, (rules) => send("rules", { rules })) },
        _("Change the rules"),
      ),
  );
}

function footer({ attendees, rules, must_agree, starting, players }) {
  const row = (text, button) => h("div.lobby-footer", h("p", { "aria-live": "polite" }, text), button);
  if (must_agree) {
    // The changes stand by the button, which on a phone is far from the list of rules.
    const { changed } = state.words;
    const text = changed.length
      ? [h("strong", _("The rules have changed.")), " ", h("span.changes", changed.join(" "))]
      : _("Read the rules, and agree to play by them.");
    return row(
      text,
      h(
        "button.button.primary.big",
        { key: "agree", onclick: () => send("agree", { rules }) },
        icon("check"),
        _("I agree"),
      ),
    );
  }
  const names = listed(state.words.names.filter((name, index) => !attendees[index].agreed));
  let text = _("Start when everybody is here.");
  if (players)
    text = ngettext(
      "The match starts by itself with {count} player.",
      "The match starts by itself with {count} players.",
      players,
    );
  if (attendees.length < 2) text = _("Wait for a friend, or add a bot.");
  if (starting)
    text = names
      ? _("The match starts once they agree to the rules: {names}", { names })
      : _("Starting the match…");
  const start = { key: "start", disabled: starting || attendees.length < 2, onclick: () => send("start") };
  return row(text, h("button.button.primary.big", start, icon("play"), _("Start the match")));
}
