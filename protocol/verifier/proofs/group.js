// proofs.md, "Notation" and "The group". A verifier has no secrets, so nothing here takes constant time.
import { createHash, createPrivateKey, createPublicKey, diffieHellman } from "node:crypto";
import { mulAddUnsafe, pippenger } from "@noble/curves/abstract/curve.js";
import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, numberToBytesLE } from "@noble/curves/utils.js";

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

const tabled = new WeakSet([G]);

/** Gives a point that is multiplied again and again a table of its multiples, which is built at its first use. */
export function precompute(P) {
  if (!tabled.has(P)) tabled.add(P.precompute(5));
  return P;
}

/** Σ s·P over terms [s, P] of the subgroup: from tables, or by Straus's method for few terms and Pippenger's for many. */
export function combine(terms) {
  const merged = new Map();
  for (const [s, P] of terms) merged.set(P, mod((merged.get(P) ?? 0n) + s));
  const points = [...merged.keys()];
  if (points.every((P) => tabled.has(P))) return sum(points.map((P) => P.multiplyUnsafe(merged.get(P))));
  return (points.length < 200 ? mulAddUnsafe : pippenger)(Point, points, [...merged.values()]);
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
    const P = Point.fromBytes(bytes, /* zip215: */ false);
    encodings.set(P, Buffer.from(bytes));
    return P;
  } catch {
    return null;
  }
}

const SUBGROUP_PROBE = createPrivateKey({
  key: join([Buffer.from("302e020100300506032b656e04220420", "hex"), numberToBytesLE(5n * L - 1n, 32)]),
  format: "der",
  type: "pkcs8",
});

/**
 * Whether L·P = O. The test is exact, and uses Node's native X25519 in place of a multiplication in JavaScript.
 *
 * Write P = Q + T, with Q in the subgroup and 8·T = O. The scalar 5L − 1 is −1 modulo L and 0 modulo 8, and
 * X25519's clamping leaves it as it is, so the product is −Q. Two points have the same Montgomery u only if they are
 * equal or opposite, and Q + T = ±Q only if T = O.
 */
export function inSubgroup(P) {
  // X25519 refuses these points.
  if (P.isSmallOrder()) return P.is0();
  const { Fp } = Point;
  const u = Buffer.from(Fp.toBytes(Fp.div(Fp.add(P.Z, P.Y), Fp.sub(P.Z, P.Y))));
  const publicKey = createPublicKey({ key: { kty: "OKP", crv: "X25519", x: u.toString("base64url") }, format: "jwk" });
  return diffieHellman({ privateKey: SUBGROUP_PROBE, publicKey }).equals(u);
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
    demand(P !== null && inSubgroup(P) && (!P.is0() || multiplied.is0()), "bad point");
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
