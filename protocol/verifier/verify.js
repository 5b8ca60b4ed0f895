// The command: reads each transcript, compares those of one table, and reports.
import { parseArgs } from "node:util";
import { compare } from "./transcript/compare.js";
import { describe, quote, summary } from "./transcript/report.js";

// A static import that fails exits with 1, which accuses a player.
const { CannotFollow, readTranscript } = await import("./transcript/read.js").catch((error) => {
  console.error(`The verifier can't start: ${quote(error.message)}\nRun "npm install" in its folder.`);
  process.exit(2);
});

const USAGE = `Usage: node verify.js [--json] [--events] [--expect FINGERPRINT]... FILE...

  --json     Print one JSON object for each file.
  --events   Print the public events, one JSON object a line. With --json, list them in each file's object.
  --expect   Require this player at each table.

Exit status: 0 valid, 1 cheated, 2 no verdict, 3 unfinished, 4 damaged, 5 disputed.`;

const OPTIONS = {
  json: { type: "boolean" },
  events: { type: "boolean" },
  expect: { type: "string", multiple: true, default: [] },
  help: { type: "boolean", short: "h" },
};

/** Exit statuses, the worst first. */
const STATUSES = { cheated: 1, none: 2, disputed: 5, damaged: 4, unfinished: 3, valid: 0 };

function wrongUsage(cause) {
  console.error(`${cause}\n\n${USAGE}`);
  return STATUSES.none;
}

function whyNoVerdict(error) {
  if (error instanceof CannotFollow) return `can't follow this match: ${error.message}`;
  if (error.syscall) return `can't be read (${error.code})`;
  // Left uncaught, this would exit with 1, which accuses a player.
  return `no verdict, as the verifier itself failed: ${error.stack}`;
}

function main() {
  let options, files;
  try {
    ({ values: options, positionals: files } = parseArgs({ options: OPTIONS, allowPositionals: true }));
  } catch (error) {
    return wrongUsage(quote(error.message));
  }
  if (options.help) {
    console.log(USAGE);
    return 0;
  }
  if (files.length === 0) return wrongUsage("Name at least one transcript.");
  const expected = options.expect.map((given) => given.toLowerCase());
  if (!expected.every((given) => /^[0-9a-f]{4}(-[0-9a-f]{4}){7}$/.test(given))) {
    return wrongUsage("A fingerprint is 8 groups of 4 hexadecimal digits, joined by hyphens.");
  }

  const readings = [];
  const verdicts = new Set();
  for (const file of files) {
    try {
      readings.push(readTranscript(file, expected));
    } catch (error) {
      console.error(`${quote(file)}: ${whyNoVerdict(error)}`);
      verdicts.add("none");
    }
  }
  compare(readings);

  for (const reading of readings) {
    const { events } = reading;
    verdicts.add(reading.verdict);
    if (options.json) console.log(quote({ ...summary(reading), ...(options.events && { events }) }));
    else if (options.events) for (const event of events) console.log(quote(event));
    else console.log(describe(reading));
  }
  return STATUSES[Object.keys(STATUSES).find((verdict) => verdicts.has(verdict))];
}

process.exitCode = main();
