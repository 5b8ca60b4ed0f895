// gettext for the page, from the catalog that the node sends.

let catalog = {};
let plurals = new Intl.PluralRules("en");

// The order of a catalog's plural forms.
const FORMS = { en: ["one", "other"], pl: ["one", "few", "many"] };

export function speak(language, messages) {
  catalog = messages;
  plurals = new Intl.PluralRules(language);
  document.documentElement.lang = language;
}

function fill(template, fields) {
  return template.replace(/\{(\w+)\}/g, (whole, name) => fields[name] ?? whole);
}

export function _(message, fields = {}) {
  return fill(catalog[message]?.[0] ?? message, fields);
}

/** The number is the field `{count}`. */
export function ngettext(singular, plural, count, fields = {}) {
  const form = FORMS[document.documentElement.lang].indexOf(plurals.select(count));
  return fill(catalog[singular]?.[form] ?? (count === 1 ? singular : plural), { count, ...fields });
}

export function listed(names) {
  return new Intl.ListFormat(document.documentElement.lang).format(names);
}

export function dated(seconds) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  return new Date(seconds * 1000).toLocaleString(document.documentElement.lang, style);
}
