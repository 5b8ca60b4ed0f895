// The golden transcripts, alone and in pairs, against transcripts/index.json.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compare } from "../transcript/compare.js";
import { readTranscript } from "../transcript/read.js";
import { describe, summary } from "../transcript/report.js";
import { golden } from "./support.js";

const index = JSON.parse(readFileSync(golden("index.json"), "utf8"));

function agrees(reading, { about, files, ...expected }) {
  const got = summary(reading);
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, got[key]])), expected);
  assert.doesNotMatch(describe(reading), /undefined|null/);
}

for (const [name, expected] of Object.entries(index.files)) {
  test(name, () => agrees(readTranscript(golden(name)), expected));
}

for (const [name, expected] of Object.entries(index.pairs)) {
  test(`the ${name} pair, in both orders`, () => {
    for (const files of [expected.files, expected.files.toReversed()]) {
      const readings = files.map((file) => readTranscript(golden(file)));
      compare(readings);
      for (const reading of readings) agrees(reading, expected);
    }
  });
}
