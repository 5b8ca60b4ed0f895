// proofs.md, "Linear relations". Each check gives the proof's result, or throws a Failure.
import { begin } from "./challenges.js";
import { G, Row, combine, demand, encodeCards, encodePoint, encodePoints, frame, join, sha512, u32 } from "./group.js";

/** image = Σ w_j·Q, over terms [j, Q]. */
export const equation = (image, ...terms) => ({ image, terms });

const encodeEquation = ({ image, terms }) =>
  join([encodePoint(image), ...terms.flatMap(([j, Q]) => [u32(j), encodePoint(Q)])]);

/** `proof` is the scalars e, s₀, s₁, … */
export function checkRelation(S, equations, proof) {
  const [e, ...s] = proof;
  const T = equations.map(({ image, terms }) => combine([...terms.map(([j, Q]) => [s[j], Q]), [-e, image]]));
  S.absorb(u32(equations.length), ...equations.map(encodeEquation), encodePoints(T));
  demand(S.challenge("e") === e);
}

export const keyCommitment = (identity, Y) =>
  sha512(frame("p2puno/1/key-commitment", identity, encodePoint(Y))).subarray(0, 32);

export function checkKey(context, data) {
  const row = new Row(data, 3);
  const Y = row.point();
  checkRelation(begin(context, "key"), [equation(Y, [0, G])], row.scalars(2));
  return Y;
}

export function checkShares(context, Y, cards, data) {
  const row = new Row(data, cards.length + 2);
  const shares = cards.map(({ A }) => row.point(A));
  const equations = [equation(Y, [0, G]), ...cards.map(({ A }, i) => equation(shares[i], [0, A]))];
  checkRelation(begin(context, "shares"), equations, row.scalars(2));
  return shares;
}

export function checkBlinding(context, cards, data) {
  const row = new Row(data, 2 * cards.length + 2);
  const blinded = cards.map(({ A, B }) => ({ A: row.point(A), B: row.point(B) }));
  const equations = cards.flatMap(({ A, B }, i) => [equation(blinded[i].A, [0, A]), equation(blinded[i].B, [0, B])]);
  checkRelation(begin(context, "blinding"), equations, row.scalars(2));
  return blinded;
}

export function checkHandOver(context, Y, cards, newY, data) {
  const N = cards.length;
  const row = new Row(data, 3 * N + 2);
  const moved = row.cards(N);
  const equations = [
    equation(Y, [0, G]),
    ...cards.flatMap(({ A, B }, i) => [
      equation(moved[i].A, [i + 1, G]),
      equation(moved[i].B.subtract(B), [0, A.negate()], [i + 1, newY]),
    ]),
  ];
  const S = begin(context, "handover", encodePoint(newY), encodeCards(cards), encodeCards(moved));
  checkRelation(S, equations, row.scalars(N + 2));
  return moved;
}
