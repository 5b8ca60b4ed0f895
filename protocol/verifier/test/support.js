// Transcripts for tests: files from bytes, and a table whose every key is known, so that any step can be sealed.
import { createPrivateKey, createPublicKey, sign } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join as joinPath } from "node:path";
import { fileURLToPath } from "node:url";
import { numberToBytesLE } from "@noble/curves/utils.js";
import { digest, pack } from "../chain/encoding.js";
import { range } from "../engine/cards.js";
import { begin } from "../proofs/challenges.js";
import { G, encodePoint, encodePoints, join, mod, u32 } from "../proofs/group.js";
import { keyCommitment } from "../proofs/relations.js";
import { readTranscript } from "../transcript/read.js";

export const PREAMBLE = Buffer.from("89703270756e6f0d0a1a0a0001", "hex");
export const golden = (name) => fileURLToPath(new URL(`../../transcripts/${name}`, import.meta.url));
export const framed = (bytes) => join([u32(bytes.length), bytes]);

const folder = mkdtempSync(joinPath(tmpdir(), "p2puno-verifier-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let saved = 0;

export function save(...parts) {
  const file = joinPath(folder, `${saved++}.p2puno`);
  writeFileSync(file, join(parts));
  return file;
}

/** The verdict, then "seat reason" for each finding, or the reason alone where it names no seat. */
export const brief = ({ verdict, findings }) =>
  [verdict, ...findings.map(({ seat, reason }) => (seat === null ? reason : `${seat} ${reason}`))].join(", ");

export const read = (...parts) => brief(readTranscript(save(...parts)));

/** The seat's seed is 32 bytes of seat + 1, as in agreement.md's example. */
export function player(seat) {
  const der = join([Buffer.from("302e020100300506032b657004220420", "hex"), Buffer.alloc(32, seat + 1)]);
  const key = createPrivateKey({ key: der, format: "der", type: "pkcs8" });
  const identity = Buffer.from(createPublicKey(key).export({ format: "jwk" }).x, "base64url");
  return { key, identity, x: BigInt(seat + 2), Y: G.multiplyUnsafe(BigInt(seat + 2)) };
}

export class Table {
  epoch = 0;
  height = 0;

  /** `alter(opening)` may change the opening before it is sealed. */
  constructor(n, alter = () => {}) {
    this.members = range(n);
    this.players = this.members.map(player);
    const roster = this.players.map(({ identity, Y }) => [identity, "name", true, null, keyCommitment(identity, Y)]);
    const opening = [1, roster, []];
    alter(opening);
    this.tip = this.id = digest("opening", opening);
    this.records = [["opened", opening, this.#seals([0, 0, Buffer.alloc(32), this.members], this.id)]];
  }

  get next() {
    return [this.epoch, this.height + 1, this.tip, this.members];
  }

  #sign(kind, seat, ...values) {
    return sign(null, digest(kind, this.id, seat, ...values), this.players[seat].key);
  }

  #seals(header, hash) {
    return header[3].map((seat) => this.#sign("seal", seat, header, hash));
  }

  /** A signed note or seal. */
  item(kind, seat, content, header = this.next) {
    return [kind, header, seat, content, this.#sign(kind, seat, header, content)];
  }

  goodbye(seat, tip = this.tip) {
    return ["goodbye", seat, tip, this.#sign("goodbye", seat, tip)];
  }

  add(record) {
    this.records.push(record);
    return this;
  }

  seal(step) {
    this.tip = digest("step", step);
    [this.epoch, this.height, , this.members] = step[1];
    return this.add(["sealed", step, this.#seals(step[1], this.tip)]);
  }

  notes(notes, header = this.next) {
    return this.seal(["ordinary", header, notes]);
  }

  regroup(epoch, members, departures) {
    return this.seal(["regroup", [epoch, this.height + 1, this.tip, members], departures]);
  }

  /** The payload that reveals the key x·G. */
  key(seat, x = this.players[seat].x) {
    const Y = encodePoint(G.multiplyUnsafe(x));
    const S = begin({ table: this.id, seat, step: this.tip }, "key");
    S.absorb(u32(1), join([Y, u32(0), encodePoint(G)]), encodePoints([G]));
    const e = S.challenge("e");
    return join([Y, numberToBytesLE(e, 32), numberToBytesLE(mod(1n + e * x), 32)]);
  }

  keys() {
    return this.notes(this.members.map((seat) => [seat, this.key(seat)]));
  }

  save() {
    return save(PREAMBLE, ...this.records.map((record) => framed(pack(record))));
  }

  read() {
    return brief(readTranscript(this.save()));
  }
}
