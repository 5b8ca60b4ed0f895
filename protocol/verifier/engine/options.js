// rules.md, "Options".
const flag = (fallback) => ({ fallback, allows: (v) => typeof v === "boolean" });
const choice = (...words) => ({ fallback: words[0], allows: (v) => words.includes(v) });
const number = (min, max, fallback) => ({ fallback, allows: (v) => typeof v === "number" && v >= min && v <= max });

const OPTIONS = new Map(Object.entries({
  blanks: choice("out", "wild"),
  challenge: flag(false),
  draw2_skips: flag(false),
  draw_until_playable: flag(false),
  force_play: flag(false),
  hand_size: number(1, 10, 7),
  jump_in: flag(false),
  rounds: number(0, 1_000_000, 0),
  scoring: choice("high", "low"),
  seven_zero: flag(false),
  stacking: choice("off", "same", "any"),
  symbol_match: flag(true),
  target: number(1, 1_000_000, 500),
  teams: flag(false),
  turn_seconds: number(0, 86_400, 0),
  uno_penalty: number(0, 100, 2),
}));

/** Every rule, from the opening's list of {key, value}; or null if the list, or the number of seats, is not allowed. */
export function readRules(listed, seats) {
  const rules = Object.fromEntries([...OPTIONS].map(([key, { fallback }]) => [key, fallback]));
  let previous = "";
  for (const { key, value } of listed) {
    // Known keys are ASCII, so their order as text is that of their bytes.
    if (!OPTIONS.get(key)?.allows(value) || key <= previous) return null;
    rules[key] = value;
    previous = key;
  }
  return rules.teams && (seats < 4 || seats % 2 === 1) ? null : rules;
}
