// The two checks that Node's own cryptography makes, against their definitions computed from points.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ED25519_TORSION_SUBGROUP } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, numberToBytesLE } from "@noble/curves/utils.js";
import { signatureTest } from "../chain/signatures.js";
import { range } from "../engine/cards.js";
import { G, L, O, cardPoint, decodePoint, encodePoint, inSubgroup, join, mod, sha512 } from "../proofs/group.js";

const TORSION = ED25519_TORSION_SUBGROUP.map((digits) => decodePoint(Buffer.from(digits, "hex")));

test("the subgroup, in each of its eight cosets", () => {
  for (const Q of [O, G, ...range(20).map(cardPoint)]) {
    for (const T of TORSION) assert.equal(inSubgroup(Q.add(T)), T.is0());
  }
});

/** Signs with A = a·G + torsion and R = r·G + torsion. Gives whether agreement.md accepts that, and whether we do. */
function attempt(a, torsionA, r, torsionR, excess = 0n) {
  const [A, R] = [G.multiplyUnsafe(a).add(torsionA), G.multiplyUnsafe(r).add(torsionR)];
  const message = Buffer.alloc(32);
  const k = mod(bytesToNumberLE(sha512(join([encodePoint(R), encodePoint(A), message]))));
  const S = mod(r + k * a) + excess;
  const accepted =
    S < L && !A.isSmallOrder() && !R.isSmallOrder() && G.multiplyUnsafe(S).equals(R.add(A.multiplyUnsafe(k)));
  return [accepted, signatureTest(encodePoint(A))(message, join([encodePoint(R), numberToBytesLE(S, 32)]))];
}

test("signatures with torsion, of small order, or with S above L", () => {
  let accepted = 0;
  for (const [a, r] of [[5n, 7n], [0n, 7n], [5n, 0n]]) {
    for (const torsionA of TORSION) {
      for (const torsionR of TORSION) {
        const [expected, got] = attempt(a, torsionA, r, torsionR);
        assert.equal(got, expected);
        accepted += got;
      }
    }
  }
  assert.ok(accepted > 1, "some signatures outside the subgroup hold");
  assert.deepEqual(attempt(5n, O, 7n, O, L), [false, false]);
});
