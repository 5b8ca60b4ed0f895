// proofs.md, "Notation" and "The group". A verifier has no secrets, so nothing here takes constant time.
import { createHash } from "node:crypto";
import { mulAddUnsafe, pippenger } from "@noble/curves/abstract/curve.js";
import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE } from "@noble/curves/utils.js";

const { Point } = ed25519;
export const G = Point.BASE;
export const O = Point.ZERO;
export const L = 2n ** 252n + 27742317777372353535851937790883648493n;
export const ELEMENT = 32;

/** Data that is refused. The message is one of the four failures. */
export class Failure extends Error {}

export function demand(condition, failure = "false proof") {
  if (!condition) throw new Failure(failure);
}

export const join = (parts) => Buffer.concat(parts);
export const sha512 = (bytes) => createHash("sha512").update(bytes).digest();
export const mod = (n) => ((n % L) + L) % L;

export function u32(n) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(n);
  return bytes;
}

/** Each part is bytes or ASCII text. */
export const frame = (...parts) => join(parts.flatMap((part) => [u32(part.length), Buffer.from(part)]));

/** Σ s·P over terms [s, P], as one multi-scalar multiplication: Straus's for few terms, Pippenger's for many. */
export function combine(terms) {
  const scalars = terms.map(([s]) => mod(s));
  const points = terms.map(([, P]) => P);
  return (terms.length < 200 ? mulAddUnsafe : pippenger)(Point, points, scalars);
}

export const sum = (points) => points.reduce((total, P) => total.add(P), O);

// Encoding costs an inversion, and most points are hashed more than once.
const encodings = new WeakMap();

export function encodePoint(P) {
  if (!encodings.has(P)) encodings.set(P, Buffer.from(P.toBytes()));
  return encodings.get(P);
}

export const encodePoints = (points) => join(points.map(encodePoint));

/** A masked card is {A, B}. */
export const encodeCards = (cards) => encodePoints(cards.flatMap(({ A, B }) => [A, B]));

/** A point of the whole curve, by the strict rules of RFC 8032, or null. */
export function decodePoint(bytes) {
  try {
    return Point.fromBytes(bytes, /* zip215: */ false);
  } catch {
    return null;
  }
}

/** Reads received elements, in order, from data that must hold exactly `count` of them. */
export class Row {
  #data;
  #at = 0;

  constructor(data, count) {
    demand(data.length === count * ELEMENT, "wrong length");
    this.#data = data;
  }

  bytes(count) {
    return this.#data.subarray(this.#at, (this.#at += count * ELEMENT));
  }

  scalar() {
    const s = bytesToNumberLE(this.bytes(1));
    demand(s < L, "bad scalar");
    return s;
  }

  /** For a share or a blinded point, `multiplied` is the point that it is a multiple of. */
  point(multiplied = G) {
    const P = decodePoint(this.bytes(1));
    demand(P !== null && P.isTorsionFree() && (!P.is0() || multiplied.is0()), "bad point");
    return P;
  }

  scalars(count) {
    return Array.from({ length: count }, () => this.scalar());
  }

  points(count) {
    return Array.from({ length: count }, () => this.point());
  }

  cards(count) {
    return Array.from({ length: count }, () => ({ A: this.point(), B: this.point() }));
  }
}

export const receiveCards = (data, count) => new Row(data, 2 * count).cards(count);

const hashed = new Map();

export function hashToPoint(label, index) {
  const name = `${label} ${index}`;
  for (let attempt = 0; !hashed.has(name); attempt++) {
    const P = decodePoint(sha512(frame(`p2puno/1/${label}`, u32(index), u32(attempt))).subarray(0, 32));
    if (P !== null && !P.isSmallOrder()) hashed.set(name, P.clearCofactor());
  }
  return hashed.get(name);
}

export const cardPoint = (card) => hashToPoint("card", card);

/** The known point M as a masked card under the key Y. */
export const enter = (M, Y) => ({ A: G, B: M.add(Y) });
