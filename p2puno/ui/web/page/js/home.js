// Home: play against bots, open a table, join one, and past games.

import { botLevels, languagePicker, nameField, segmented, submitting } from "./controls.js";
import { h } from "./dom.js";
import { _, dated, listed, ngettext } from "./i18n.js";
import { changeSettings, send } from "./link.js";
import { giveUpButton, pastGames } from "./past.js";
import { avatar, cardImage, icon, iconButton } from "./pictures.js";
import { pickRules, presetLabel } from "./rules.js";
import { openDialog, state } from "./state.js";

const MAX_BOTS = 9;

/** What was last tried, so that a mistyped code can be mended rather than typed again. */
let tried = { code: "", at: "" };

export function home({ nearby, past }) {
  const unfinished = past.findIndex((match) => match.resumable);
  return h(
    "main.home",
    hero(),
    unfinished >= 0 && resume(past[unfinished], state.words.past[unfinished]),
    h("div.ways-to-play", againstBots(), openTable(), joinTable(nearby)),
    past.length > 0 && pastGames(past),
  );
}

function hero() {
  const faces = ["red-7", "yellow-draw2", "wild", "green-reverse", "blue-skip"];
  return h(
    "div.hero",
    h(
      "div.hero-fan",
      faces.map((face, index) => cardImage(face, { vars: { i: index - 2 } })),
    ),
    h(
      "div.hero-text",
      h("h2", _("UNO with the people around you")),
      h("p.quiet", _("No server and no account. Everybody shuffles, and nobody can peek.")),
      h("div.you", nameField(), languagePicker("language")),
    ),
  );
}

function resume({ id, when }, names) {
  return h(
    "section.panel.resume",
    h("div", h("h2", _("You have an unfinished match")), h("p.quiet", `${listed(names)} · ${dated(when)}`)),
    h(
      "div.buttons",
      giveUpButton(id),
      h("button.button.primary", { onclick: () => send("resume", { id }) }, icon("play"), _("Resume")),
    ),
  );
}

function againstBots() {
  const { bots, bot_level, rules } = state.screen.settings;
  const step = (name, label, to) =>
    iconButton(name, label, () => changeSettings({ bots: to }), { disabled: to < 1 || to > MAX_BOTS });
  const pick = () => pickRules(rules, (rules) => changeSettings({ rules }));
  return h(
    "section.panel.yellow",
    h("h2", icon("bot"), _("Play against bots")),
    h(
      "div.stepper",
      step("minus", _("One bot fewer"), bots - 1),
      h("output", ngettext("{count} bot", "{count} bots", bots)),
      step("plus", _("One bot more"), bots + 1),
    ),
    segmented("level", _("How well the bots play"), botLevels(), bot_level, (bot_level) =>
      changeSettings({ bot_level }),
    ),
    h("button.button.plain", { onclick: pick }, _("Rules: {name}", { name: presetLabel() })),
    h("button.button.primary.big", { onclick: () => send("play_bots") }, icon("play"), _("Play now")),
  );
}

function openTable() {
  return h(
    "section.panel.green",
    h("h2", icon("people"), _("Play with friends")),
    h(
      "ol.steps",
      h("li", _("Open a table, and you get a short code.")),
      h("li", _("Friends on the same Wi-Fi join with that code.")),
      h("li", _("A phone just scans a QR code, with nothing to install.")),
    ),
    h("button.button.big", { onclick: () => send("open") }, _("Open a table")),
  );
}

/** An address from the list is not kept: it would send the next code to the wrong table. */
function knock(command, code, at, fromList = false) {
  tried = { code, at: fromList ? "" : at };
  send(command, { code, at: at || null });
}

function codeInput(props) {
  const plain = { type: "text", autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  return h("input.code-input", { ...plain, maxlength: 100, ...props });
}

function joinTable(nearby) {
  const enter = ({ code, at }, button) => knock(button?.value ?? "join", code.value.trim(), at.value.trim());
  return h(
    "section.panel.blue",
    h("h2", icon("wifi"), _("Join a table")),
    nearby.length
      ? h(
          "ul.nearby",
          nearby.map((table, index) => nearbyTable(table, state.words.openers[index])),
        )
      : h("p.quiet.searching", _("Tables on this network will appear here.")),
    h(
      "form.join",
      { onsubmit: submitting(enter) },
      h(
        "label.field",
        h("span", _("Table code")),
        codeInput({ name: "code", value: tried.code, required: true, placeholder: "7-tiger-lemon" }),
      ),
      h(
        "details",
        { open: Boolean(tried.at) },
        h("summary", _("Table not found?")),
        h(
          "label.field",
          h("span", _("The address that its lobby shows")),
          codeInput({ name: "at", value: tried.at, placeholder: "192.168.1.20:4567" }),
        ),
      ),
      h(
        "div.pair",
        h("button.button.big", { value: "join" }, _("Join")),
        h("button.button.big.plain", { value: "watch" }, _("Watch")),
      ),
    ),
  );
}

function nearbyTable(table, opener) {
  const seated = ngettext("{count} player", "{count} players", table.seated);
  return h(
    "li",
    { key: `${table.number} ${table.address}` },
    h(
      "button.row",
      { onclick: () => askForWords(table, opener) },
      avatar(opener, table.number),
      h(
        "span.grow",
        h("strong", opener),
        h("small", table.started ? _("{players}, playing", { players: seated }) : seated),
      ),
      h("code", `${table.number}-…`),
    ),
  );
}

function askForWords({ number, address, started }, opener) {
  const enter = ({ words }) => {
    const code = `${number}-${words.value
      .trim()
      .replace(/^\d+[\s-]*/, "")
      .replace(/\s+/g, "-")}`;
    knock(started ? "watch" : "join", code, address, true);
  };
  openDialog(function codeWords() {
    const input = codeInput({ name: "words", required: true, autofocus: true, placeholder: "tiger-lemon" });
    return {
      title: _("Table {number}: {name}", { number, name: opener }),
      body: h(
        "form.join",
        { onsubmit: submitting(enter) },
        h(
          "label.field",
          h("span", _("Ask its players for the words of the code")),
          h("span.prefixed", h("code", `${number}-`), input),
        ),
        h("button.button.primary.big", started ? _("Watch") : _("Join")),
      ),
    };
  });
}
