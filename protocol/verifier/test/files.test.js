// transcript.md: files that anybody could have made, and the command's exit status.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { anyInteger, text, unpack } from "../chain/encoding.js";
import { PREAMBLE, Table, framed, golden, read, save } from "./support.js";

const bytes = (digits) => Buffer.from(digits, "hex");
const small = readFileSync(golden("cheated-two-notes.p2puno"));
const whole = readFileSync(new Table(2).keys().regroup(2, [0, 1], []).save());
const opened = 17 + whole.readUInt32BE(13);

test("junk", () => {
  assert.equal(read(), "damaged, no-transcript");
  assert.equal(read(Buffer.alloc(1 << 20)), "damaged, no-transcript");
  assert.equal(read(PREAMBLE.subarray(0, 12), bytes("02")), "damaged, format-version");
  assert.equal(read(PREAMBLE), "damaged, no-opening");
  assert.equal(read(PREAMBLE, whole.subarray(opened)), "damaged, no-opening");
  for (const length of ["00000000", "000c0001", "ffffffff"]) assert.equal(read(PREAMBLE, bytes(length)), "damaged, record");
  assert.equal(read(whole, bytes("000c0000")), "unfinished");
  assert.equal(read(whole, whole.subarray(13)), "damaged, order");
  assert.equal(read(whole, whole.subarray(opened)), "damaged, order");
  assert.equal(read(small, bytes("00")), "cheated, 0 two-notes, after-closing");
});

test("deep nesting and huge lengths", () => {
  const records = [
    `${"91".repeat(786_431)}c0`, "dc0040".repeat(262_144), "81".repeat(786_432), "00".repeat(786_432),
    "ddffffffff", "c6ffffffff", "dbffffffff", "dfffffffff", "c9ffffffff00", "d6ff00000000", "c1",
  ];
  for (const record of records) assert.equal(read(whole, framed(bytes(record))), "damaged, record");
});

test("each value has one encoding", () => {
  for (const bad of ["cc01", "d001", "d0ff", "cf0000000000000001", "cb3ff0000000000000", "cb41f0000000000000", "0100", "c3"]) {
    assert.equal(unpack(anyInteger, bytes(bad)), null, bad);
  }
  for (const bad of ["d90161", "a1ff", "a2c080", "a3eda080", "c40161"]) assert.equal(unpack(text(), bytes(bad)), null, bad);
  assert.equal(unpack(anyInteger, bytes("cf0000000100000000")), 2 ** 32);
  assert.equal(unpack(anyInteger, bytes("d3ffffffff7fffffff")), -(2 ** 31) - 1);
  assert.equal(unpack(anyInteger, bytes("cfffffffffffffffff")), 2n ** 64n - 1n);
  assert.equal(unpack(text(), bytes("a4efbbbf61")), "\ufeffa");
  assert.equal(unpack(text(1, 1), bytes("a4f09f8382")), "\u{1f0c2}");
});

test("a cut is damage only up to the end of the opening", () => {
  for (let length = 0; length < whole.length; length += length < opened + 6 ? 1 : 17) {
    assert.equal(read(whole.subarray(0, length)).split(",")[0], length < opened ? "damaged" : "unfinished", `${length}`);
  }
});

test("a flipped bit names nobody", () => {
  const lengths = [];
  for (let at = opened; at < whole.length; at += 4 + whole.readUInt32BE(at)) lengths.push(at + 1, at + 2, at + 3);
  for (let at = 0; at < whole.length; at++) {
    const altered = Buffer.from(whole);
    altered[at] ^= 1 << at % 8;
    assert.match(read(altered), lengths.includes(at) ? /^(damaged|unfinished)/ : /^damaged/, `${at}`);
  }
});

test("the exit status is the worst", () => {
  const command = fileURLToPath(new URL("../verify.js", import.meta.url));
  const status = (...args) => spawnSync(process.execPath, [command, ...args]).status;
  const [missing, damaged, cheated, unfinished] = [golden("missing"), save(), save(small), save(whole)];
  assert.equal(status(missing, cheated), 1);
  assert.equal(status(damaged, missing), 2);
  assert.equal(status(damaged, golden("disputed-a.p2puno"), golden("disputed-b.p2puno")), 5);
  assert.equal(status(damaged, unfinished), 4);
  assert.equal(status("--expect", "c37e-5160-ec1f-f442-0697-dd79-1f34-de57", unfinished), 3);
  assert.equal(status("--expect", "0000-0000-0000-0000-0000-0000-0000-0000", cheated), 4);
});
