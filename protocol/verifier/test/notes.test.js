// table.md: before each true step of a golden transcript, the referee is offered that step with one note spoiled.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "@msgpack/msgpack";
import { pack } from "../chain/encoding.js";
import { Referee } from "../table/referee.js";
import { readTranscript } from "../transcript/read.js";
import { golden } from "./support.js";

/** Changes the last scalar, and leaves it well formed. */
const spoil = (proof) => proof.map((byte, i) => (i === Math.max(0, proof.length - 32) ? byte ^ 1 : byte));

/** Pairs of a payload and its fault. */
function spoiledMoves([kind, color, uno, target, slot, proof]) {
  const falseProof = slot !== null ? "share" : proof.length > 0 ? "could-play" : "malformed";
  return [
    [[kind, color, uno, target, slot], "malformed"],
    [[kind, color, uno, target, 9999, proof], "not-held"],
    [["vote", color, uno, target, slot, proof], "move"],
    [[kind, color === null ? "red" : null, uno, target, slot, proof], "move"],
    [[kind, color, uno, target === null ? 0 : null, slot, proof], "move"],
    [[kind, color, uno, target, slot, proof.length > 0 ? spoil(proof) : Uint8Array.of(0)], falseProof],
  ].map(([move, fault]) => [pack(move), fault]);
}

function asMove(payload) {
  try {
    const value = decode(payload);
    return Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}

const FAULTS = {
  "valid-forced.p2puno": ["key", "list", "shuffle", "share", "malformed", "not-held", "move", "could-play"],
  "valid-challenges.p2puno": ["within"],
  "valid-party.p2puno": ["handover"],
  "valid-departures.p2puno": ["blinding"],
};

for (const [name, expected] of Object.entries(FAULTS)) {
  test(`spoiled notes in ${name}`, (t) => {
    const seen = new Set();
    const { applyNotes } = Referee.prototype;
    t.mock.method(Referee.prototype, "applyNotes", function (parent, notes) {
      const [seat, payload] = [...notes].at(-1);
      const move = asMove(payload);
      // A list has no proof, so a changed point may be as good as the true one.
      const isList = notes.size === 1 && payload.length % 64 === 0 && payload.length > 4096;
      const spoiled = move ? spoiledMoves(move) : [[isList ? payload.subarray(32) : spoil(payload)]];
      for (const [other, fault] of spoiled) {
        const faults = applyNotes.call(this, parent, new Map([...notes, [seat, other]]));
        assert.deepEqual(faults, [{ seat, fault: fault ?? faults[0]?.fault }]);
        seen.add(faults[0].fault);
      }
      return applyNotes.call(this, parent, notes);
    });
    readTranscript(golden(name));
    for (const fault of expected) assert.ok(seen.has(fault), fault);
  });
}
