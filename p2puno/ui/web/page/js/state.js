// All that the page knows. The game itself is in the node: a refresh loses only what is half chosen here.

export const state = {
  /** From the node: its latest Screen, that screen's wording, and the wording that never changes. */
  screen: null,
  words: null,
  phrases: null,
  /** "connecting", "open", "lost", "gone" (the link opens no seat any more) or "quit". */
  link: "connecting",
  dialog: null,
  toast: null,
  chatOpen: false,
  chatRead: null,
  /** UNO was pressed before the play. */
  armed: false,
  /** The legal moves of one card, while its colour or target is being picked. */
  choices: null,
  /** The card that a finger has lifted out of a crowded hand. */
  lifted: null,
  /** The card of the hand that Tab stops at. */
  cursor: null,
};

let draw = () => {};

export function onChange(callback) {
  draw = callback;
}

export function change(changes = {}) {
  Object.assign(state, changes);
  draw();
}

let toastTimer;

export function toast(text, kind = "hint") {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => change({ toast: null }), (kind === "hint" ? 2000 : 5000) + 45 * text.length);
  change({ toast: { text, kind } });
}

/** `content` is called at every redraw, and returns `{ title, body }`. */
export function openDialog(content) {
  change({ dialog: content });
}

export function closeDialog() {
  document.querySelector("dialog")?.close();
}
