// agreement.md, "Encoding" and "Hashes", with the means to write down its types.
//
// A type is a function that gives a decoded value its names, or throws Malformed.
import { createHash } from "node:crypto";
import { decode, encode } from "@msgpack/msgpack";

export class Malformed extends Error {}

const MAX_DEPTH = 8;
const LIMITS = { useBigInt64: true, maxArrayLength: 64, maxMapLength: 0, maxExtLength: 0 };
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const same = (a, b) => Buffer.compare(a, b) === 0;
export const hex = (bytes) => Buffer.from(bytes).toString("hex");

/** The library writes eight-byte integers only from BigInts. */
function widen(value) {
  if (Array.isArray(value)) return value.map(widen);
  return typeof value === "number" && (value >= 2 ** 32 || value < -(2 ** 31)) ? BigInt(value) : value;
}

export const pack = (value) => encode(widen(value), { useBigInt64: true });

export const digest = (label, ...values) =>
  createHash("sha256").update(pack([`p2puno/1/${label}`, ...values])).digest();

/** The library repairs bad UTF-8, so text is taken from `raw`: the same value, decoded with its text left as bytes. */
function strict(value, raw, depth) {
  if (typeof value === "string") return utf8.decode(raw);
  if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
  if (!Array.isArray(value)) return value;
  if (depth > MAX_DEPTH) throw new Malformed();
  return value.map((item, i) => strict(item, raw[i], depth + 1));
}

/** The value of `type` whose one accepted encoding is `bytes`, or null if they are malformed. */
export function unpack(type, bytes) {
  let value;
  try {
    value = strict(decode(bytes, LIMITS), decode(bytes, { ...LIMITS, rawStrings: true }), 1);
  } catch {
    return null;
  }
  const named = attempt(type, value);
  return named !== undefined && same(pack(value), bytes) ? named : null;
}

function attempt(type, value) {
  try {
    return type(value);
  } catch (error) {
    if (error instanceof Malformed) return undefined;
    throw error;
  }
}

const where = (test) => (value) => {
  if (!test(value)) throw new Malformed();
  return value;
};

export const nil = where((v) => v === null);
export const boolean = where((v) => typeof v === "boolean");
export const anyInteger = where((v) => Number.isSafeInteger(v) || typeof v === "bigint");
export const integer = (max) => where((v) => Number.isSafeInteger(v) && v >= 0 && v <= max);
export const word = (...words) => where((v) => words.includes(v));
export const bytes = (min, max = min) => where((v) => v instanceof Uint8Array && v.length >= min && v.length <= max);
export const text = (min = 0, max = Infinity) =>
  where((v) => typeof v === "string" && [...v].length >= min && [...v].length <= max);

export const list = (type, max, min = 0) => (value) =>
  where((v) => Array.isArray(v) && v.length >= min && v.length <= max)(value).map((item) => type(item));

export const either = (...types) => (value) => {
  for (const type of types) {
    const named = attempt(type, value);
    if (named !== undefined) return named;
  }
  throw new Malformed();
};

/** An array of exactly these fields. `raw` keeps the array itself, for hashing. */
export function fields(types) {
  const entries = Object.entries(types);
  const shape = where((v) => Array.isArray(v) && v.length === entries.length);
  return (value) => ({
    raw: shape(value),
    ...Object.fromEntries(entries.map(([name, type], i) => [name, type(value[i])])),
  });
}

export const tagged = (kind, types) => fields({ kind: word(kind), ...types });
