// Turning a click or a key into one of the moves that the node has offered.

import { _ } from "../i18n.js";
import { send } from "../link.js";
import { sound } from "../sound.js";
import { change, state, toast } from "../state.js";

const table = () => state.screen.place;

/** The move that was just sent. Until the node answers, another press would only be refused. */
let sent = null;

export function offered(kind) {
  return table().ending ? undefined : table().view.legal.find(({ move }) => move === kind);
}

export function playsOf(face) {
  return table().ending ? [] : table().view.legal.filter(({ card }) => card === face);
}

export function isOnItsWay(face) {
  return sent?.card === face;
}

export function refuse(text) {
  sound("refused");
  toast(text);
}

export function make(move) {
  if (sent && JSON.stringify(sent) === JSON.stringify(move)) return;
  const ofTurn = !["uno", "catch", "vote"].includes(move.move);
  sent = move;
  send("move", {
    move: move.move === "play" && state.armed ? { ...move, uno: true } : move,
    turn_id: ofTurn ? table().turn_id : null,
  });
  change({ choices: null, lifted: null, toast: null });
}

export function pressCard(face) {
  const plays = playsOf(face);
  if (!plays.length) {
    change({ choices: null, lifted: null });
    refuse(state.words.blocked[face] ?? state.words.prompt);
  } else if (plays.length === 1) make(plays[0]);
  else change({ choices: state.choices?.[0].card === face ? null : plays, lifted: null, toast: null });
  return plays.length > 0;
}

export function pressPile() {
  const move = offered("draw") ?? offered("accept");
  if (move) make(move);
  else refuse(state.words.no_draw);
}

export function canArm() {
  return table().view.hand.length === 2;
}

export function pressUno() {
  if (table().view.can_call) make({ move: "uno" });
  else if (canArm()) change({ armed: !state.armed });
  else refuse(_("Press UNO when you have two cards left, or right after you play one of them."));
}

/** What the picker offers: the chosen card's plays, or the colours for a Wild that was turned up. */
export function choices() {
  return state.choices ?? (offered("color") && table().view.legal.filter(({ move }) => move === "color"));
}

export function forgetStaleChoices(everything) {
  if (everything || table().type !== "table") {
    sent = null;
    Object.assign(state, { armed: false, choices: null, lifted: null, cursor: null });
    return;
  }
  if (!table().moving) sent = null;
  if (!canArm()) state.armed = false;
  if (state.lifted && !playsOf(state.lifted.split("#")[0]).length) state.lifted = null;
  const plays = state.choices ? playsOf(state.choices[0].card) : [];
  state.choices = plays.length ? plays : null;
}
