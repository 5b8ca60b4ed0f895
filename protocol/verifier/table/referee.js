// table.md, "State", "An ordinary step" and "Moves".
import { boolean, bytes, either, fields, hex, nil, unpack, word } from "../chain/encoding.js";
import { Count, Seat } from "../chain/types.js";
import { COLORS, range } from "../engine/cards.js";
import { Engine } from "../engine/engine.js";
import { claimOf, isLegal } from "../engine/moves.js";
import { Failure, cardPoint, encodePoint } from "../proofs/group.js";
import { checkShares } from "../proofs/relations.js";
import { checkWithin } from "../proofs/shuffle.js";
import { DUTIES } from "./duties.js";

const EMPTY = new Uint8Array(0);

const Move = fields({
  kind: word("play", "draw", "pass", "color", "uno", "catch", "challenge", "accept", "ready", "vote", "leave"),
  color: either(word(...COLORS), nil),
  uno: boolean,
  target: either(Seat, nil),
  slot: either(Count, nil),
  proof: bytes(0, Infinity),
});

/** Runs a check, and gives {result}, or {fault} if it refuses its data. */
function blame(fault, check) {
  try {
    return { result: check() };
  } catch (error) {
    if (error instanceof Failure) return { fault };
    throw error;
  }
}

let cardsByPoint;

export class Referee {
  /** Y[seat] and card[slot]. */
  keys = [];
  cards = new Map();
  #engine;
  #duties = null;
  #duty = null;

  constructor(id, roster, rules, emit) {
    this.id = id;
    this.roster = roster;
    emit("start", { players: roster.map(({ name }) => name), rules });
    this.#engine = new Engine(rules, roster.map(({ person }) => person), emit);
    this.#carryOn();
  }

  get members() {
    return this.#engine.game.members;
  }

  get over() {
    return this.#engine.game.phase === "over";
  }

  #context(parent, seat) {
    return { table: this.id, seat, step: parent };
  }

  /** Judges one member's note on the step `parent`, and changes nothing. Gives {fault}, or else {result}. */
  judge(parent, seat, payload) {
    const context = this.#context(parent, seat);
    const duty = this.#duty;
    if (duty?.debtors.includes(seat)) {
      return payload.length === 0 ? { fault: "withheld" } : blame(duty.fault, () => duty.check(context, payload));
    }
    if (payload.length === 0) return {};
    return duty !== null || this.over ? { fault: "uncalled-for" } : this.#judgeMove(context, payload);
  }

  #judgeMove(context, payload) {
    const { game } = this.#engine;
    const { seat } = context;
    const sent = unpack(Move, payload);
    if (sent === null) return { fault: "malformed" };

    const move = { ...sent, seat, card: null };
    if (move.slot !== null) {
      if (!game.hands[seat].includes(move.slot)) return { fault: "not-held" };
      const masked = this.cards.get(move.slot);
      const shares = blame("share", () => checkShares(context, this.keys[seat], [masked], move.proof));
      if (shares.fault) return shares;
      move.card = this.cardAt(masked.B.subtract(shares.result[0]));
    }
    if (!isLegal(game, move)) return { fault: "move" };

    const claim = claimOf(game, move);
    if (claim !== null) {
      const proved = blame("could-play", () => this.checkClaim(context, claim, move.proof));
      if (proved.fault) return proved;
    } else if (move.slot === null && move.proof.length > 0) {
      return { fault: "malformed" };
    }
    return { result: move };
  }

  /** Judges every member's note: all at once if the duty can and they pass, and otherwise one by one. */
  #judgeAll(parent, notes) {
    const all = this.members.map((seat) => ({ context: this.#context(parent, seat), payload: notes.get(seat) ?? EMPTY }));
    const duty = this.#duty;
    const passed = duty?.checkAll !== undefined && !blame(duty.fault, () => duty.checkAll(all)).fault;
    return all.map(({ context: { seat }, payload }) => ({ seat, ...(!passed && this.judge(parent, seat, payload)) }));
  }

  /** Applies a Map from seats to payloads. If any note is false, gives each {seat, fault} and changes nothing. */
  applyNotes(parent, notes) {
    const judged = this.#judgeAll(parent, notes);
    const faults = judged.filter(({ fault }) => fault);
    if (faults.length > 0) return faults;

    const results = new Map(judged.filter(({ seat }) => notes.has(seat)).map(({ seat, result }) => [seat, result]));
    if (this.#duty?.falseTogether?.(results)) return this.members.map((seat) => ({ seat, fault: this.#duty.fault }));
    if (this.#duty === null) this.#engine.submit([...results.values()]);
    else this.#resume(results);
    this.#carryOn();
    return [];
  }

  applyDepartures(departures) {
    if (departures.length === 0) return;
    this.#duty = null;
    this.#engine.leave(departures);
    this.#carryOn();
  }

  #resume(results) {
    const { done, value } = this.#duties.next(results);
    this.#duty = done ? null : value;
    if (done) this.#engine.answer(value);
  }

  #carryOn() {
    while (this.#duty === null && this.#engine.need !== null) {
      const { need } = this.#engine;
      this.#duties = DUTIES[need.kind](this, need);
      this.#resume();
    }
  }

  masked(slots) {
    return slots.map((slot) => this.cards.get(slot));
  }

  checkClaim(context, { seat, slots, allowed }, proof) {
    checkWithin(context, this.keys[seat], this.masked(slots), allowed.map(cardPoint), proof);
  }

  // The two errors below are no player's fault. They take a break of the proofs, or a mistake in this program.

  fill(slots, cards) {
    if (slots.length !== cards.length) throw new Error("accepted proofs left a pile of the wrong size");
    slots.forEach((slot, i) => this.cards.set(slot, cards[i]));
  }

  cardAt(M) {
    cardsByPoint ??= new Map(range(110).map((card) => [hex(encodePoint(cardPoint(card))), card]));
    const card = cardsByPoint.get(hex(encodePoint(M)));
    if (!this.#engine.game.unseen.includes(card)) throw new Error("accepted proofs opened no unseen card");
    return card;
  }
}
