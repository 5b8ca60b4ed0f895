// Form controls that several screens share.

import { h } from "./dom.js";
import { _ } from "./i18n.js";
import { changeSettings } from "./link.js";
import { iconButton } from "./pictures.js";
import { state, toast } from "./state.js";

/** One of a few `[value, label]`s, as radio buttons side by side. */
export function segmented(name, label, choices, current, choose) {
  const one = ([value, text]) =>
    h(
      "label",
      h("input", { type: "radio", name, checked: value === current, onchange: () => choose(value) }),
      h("span", text),
    );
  return h("div.segmented", { role: "radiogroup", "aria-label": label }, choices.map(one));
}

/** One of many `[value, label]`s. Values keep their type. */
export function select(props, choices, current, choose) {
  const value = JSON.stringify(current);
  return h(
    "select",
    { ...props, value, onchange: ({ target }) => choose(JSON.parse(target.value)) },
    choices.map(([value, text]) => h("option", { key: String(value), value: JSON.stringify(value) }, text)),
  );
}

export function botLevels() {
  return [
    ["random", _("Easy")],
    ["casual", _("Casual")],
    ["expert", _("Expert")],
  ];
}

export function nameField() {
  const input = h("input", {
    id: "name",
    type: "text",
    autocomplete: "nickname",
    enterkeyhint: "done",
    maxlength: state.phrases.max_name,
    value: state.screen.settings.name,
    onchange: ({ target }) => changeSettings({ name: target.value.trim() }),
  });
  return h("label.field", h("span", _("Your name")), input);
}

export function languagePicker(name) {
  const languages = [
    ["en", "English"],
    ["pl", "Polski"],
  ];
  return segmented(name, _("Language"), languages, state.phrases.language, (language) =>
    changeSettings({ language }),
  );
}

export function copyButton(text, label) {
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => toast(_("Copied.")),
      () => toast(text),
    );
  return navigator.clipboard && iconButton("copy", label, copy);
}

/** A form's `onsubmit`, which hands its named fields to `take`. */
export function submitting(take) {
  return (event) => {
    event.preventDefault();
    take(event.target.elements, event.submitter);
  };
}
