// proofs.md, "Challenges": the growing string S, of which only the running hash is kept.
import { createHash } from "node:crypto";
import { bytesToNumberLE } from "@noble/curves/utils.js";
import { frame, mod, u32 } from "./group.js";

export function begin({ table, seat, step }, label, ...parts) {
  const hash = createHash("sha512");
  const S = {
    absorb(...more) {
      hash.update(frame(...more));
    },
    challenge(name) {
      S.absorb(name);
      return mod(bytesToNumberLE(hash.copy().digest()));
    },
  };
  S.absorb(`p2puno/1/${label}`, table, u32(seat), step, ...parts);
  return S;
}
