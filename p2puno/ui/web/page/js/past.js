// Past games: each is audited or replayed with one click.

import { h } from "./dom.js";
import { _, dated, ngettext } from "./i18n.js";
import { send } from "./link.js";
import { icon } from "./pictures.js";
import { change, closeDialog, openDialog, state } from "./state.js";

const PAGE = 5;
let shown = PAGE;

export function pastGames(past) {
  const more = () => {
    shown += 4 * PAGE;
    change();
  };
  const hidden = past.length - shown;
  return h(
    "section.panel.past",
    h("h2", _("Past games")),
    h(
      "ul",
      past.slice(0, shown).map((match, index) => pastGame(match, state.words.past[index])),
    ),
    hidden > 0 &&
      h(
        "button.button.plain",
        { onclick: more },
        ngettext("{count} older game", "{count} older games", hidden),
      ),
  );
}

function outcome({ finished, winner, seat }, names) {
  if (!finished) return _("Unfinished");
  if (winner === null) return _("No winner");
  return winner === seat ? _("You won") : _("Winner: {name}", { name: names[winner] });
}

function pastGame(match, names) {
  const scores = names.map((name, seat) => `${name} ${match.scores[seat] ?? 0}`).join(" · ");
  return h(
    "li.row",
    { key: match.id },
    h("span.grow", h("strong", outcome(match, names)), h("small", dated(match.when)), h("small", scores)),
    h(
      "span.buttons",
      match.resumable &&
        h("button.button.small", { onclick: () => send("resume", { id: match.id }) }, _("Resume")),
      match.resumable && giveUpButton(match.id),
      transcriptButtons(match.id),
    ),
  );
}

export function giveUpButton(id) {
  const confirm = () => {
    send("give_up", { id });
    closeDialog();
  };
  function givingUp() {
    return {
      title: _("Give up this match?"),
      body: h("p", _("You won't be able to resume it. Its transcript stays in Past games.")),
      actions: [
        h("button.button", { onclick: confirm }, _("Give it up")),
        h("button.button.primary", { onclick: closeDialog }, _("Keep it")),
      ],
    };
  }
  return h("button.button.small.plain", { onclick: () => openDialog(givingUp) }, _("Give up"));
}

export function transcriptButtons(id) {
  const replay = { href: `replay/${encodeURIComponent(id)}`, target: "_blank", rel: "noopener" };
  return [
    h("button.button.small.plain", { onclick: () => audit(id) }, icon("shield"), _("Audit")),
    h("a.button.small.plain", replay, icon("play"), _("Replay")),
  ];
}

async function audit(id) {
  let [found, share] = [null, null];
  const request = new AbortController();
  const ask = (what) => fetch(`${what}/${encodeURIComponent(id)}`, { signal: request.signal });
  const checking = () => [
    h("p", _("Checking every signature, shuffle and move…")),
    h("progress", { "aria-label": _("Audit"), ...(share && { value: share }) }),
  ];
  function auditReport() {
    return { title: _("Audit"), body: h("div.report", { "aria-live": "polite" }, found ?? checking()) };
  }
  openDialog(auditReport);
  const watch = setInterval(async () => {
    if (state.dialog !== auditReport) return request.abort();
    share =
      (await ask("progress")
        .then((answer) => answer.json())
        .catch(() => null)) ?? share;
    change();
  }, 400);
  try {
    const answer = await ask("audit");
    found = answer.ok ? report(await answer.json()) : h("p", await answer.text());
  } catch {
    found = h("p", _("Not connected just now. Try again in a moment."));
  }
  clearInterval(watch);
  change();
}

function report({ verdict, sections, path }) {
  const section = ([heading, lines], index) =>
    h(
      index ? "div" : `div.verdict.${verdict}`,
      h("h3", !index && icon(verdict === "valid" ? "shield" : "warning"), heading),
      lines.map((line) => h("p", line)),
    );
  return [sections.map(section), h("p.quiet", _("Anybody can check this file again:"), " ", h("code", path))];
}
