// The rules in brief, and the rule picker.

import { select } from "./controls.js";
import { h } from "./dom.js";
import { _ } from "./i18n.js";
import { cardImage } from "./pictures.js";
import { change, closeDialog, openDialog, state } from "./state.js";

export function rulesInBrief() {
  const faces = ["red-7", "blue-skip", "green-reverse", "yellow-draw2", "wild", "wild4"];
  const sample = (face) => h("figure", cardImage(face), h("figcaption", state.phrases.cards[face]));
  return {
    title: _("How to play"),
    body: [
      h("div.samples", faces.map(sample)),
      state.words.brief.map(([heading, text]) => h("div", h("h3", heading), h("p", text))),
    ],
  };
}

export function presetLabel() {
  return state.phrases.presets.find(({ key }) => key === state.words.preset)?.label ?? _("House rules");
}

/** Nothing is sent until "Save", so that the others are asked to agree only once. */
export function pickRules(rules, save) {
  let draft = rules;
  const edit = (changes) => {
    draft = { ...draft, ...changes };
    change();
  };
  const done = () => {
    save(draft);
    closeDialog();
  };
  openDialog(function rulePicker() {
    return {
      title: _("Choose the rules"),
      body: [
        h(
          "div.presets",
          state.phrases.presets.map((one) => preset(one, draft, edit)),
        ),
        h(
          "div.options",
          state.phrases.options.map((one) => option(one, draft[one.key], edit)),
        ),
      ],
      actions: [
        h("button.button", { onclick: closeDialog }, _("Cancel")),
        h("button.button.primary", { onclick: done }, _("Save")),
      ],
    };
  });
}

function preset({ label, help, rules }, draft, edit) {
  const chosen = Object.keys(rules).every((key) => rules[key] === draft[key]);
  return h(
    "button.way",
    { "aria-pressed": chosen, onclick: () => edit(rules) },
    h("strong", label),
    h("span", help),
  );
}

function option({ key, label, help, kind, choices }, value, edit) {
  const props = { id: `option-${key}`, "aria-describedby": `help-${key}` };
  const set = (chosen) => edit({ [key]: chosen });
  // A rules file may hold a number that the picker doesn't suggest.
  const offered = choices.some(([one]) => one === value) ? choices : [...choices, [value, String(value)]];
  return h(
    "div.option",
    h("label", { for: props.id }, label),
    kind === "bool"
      ? h("input.switch", {
          ...props,
          type: "checkbox",
          role: "switch",
          checked: value,
          onchange: () => set(!value),
        })
      : select(props, offered, value, set),
    h("p.quiet", { id: `help-${key}` }, help),
  );
}
