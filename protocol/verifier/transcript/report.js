// transcript.md, "What is reported": a reading as JSON, and as text for people.

/** JSON in which nothing can steer a terminal: controls, format characters and line separators are escaped. */
export const quote = (value) =>
  JSON.stringify(value).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) =>
    character.split("").map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`).join(""));

export function summary({ file, verdict, roster, steps, events, departures, findings }) {
  return {
    file,
    verdict,
    table: steps[0]?.hash ?? null,
    players: roster.map(({ name }) => name),
    fingerprints: roster.map(({ fingerprint }) => fingerprint),
    head: steps.at(-1)?.hash ?? null,
    steps: steps.length,
    scores: events.findLast(({ scores }) => scores)?.scores ?? roster.map(() => 0),
    winner: events.find(({ event }) => event === "match_end")?.winner ?? null,
    departures,
    findings,
  };
}

const REASONS = {
  "no-transcript": "this is not a transcript",
  "format-version": "the file is either newer than this verifier, or altered",
  "no-opening": "the opening step is missing",
  opening: "the opening step is not valid",
  absent: "an expected player is not at this table",
  record: "a record is malformed",
  order: "a record is out of order",
  seal: "a step is not fully sealed",
  evidence: "a record of evidence is not sound",
  "after-closing": "something follows the closing step",
  fork: "another file of this table goes a different way",
  step: "sealed an invalid step",
  "two-notes": "signed two notes for one step",
  "two-seals": "sealed two rival steps",
  "omitted-step": "built on a step, and then sealed a chain without it",
  "uncalled-for": "sent a note that nothing called for",
  withheld: "withheld what was owed",
  key: "sent a false key",
  list: "sent a malformed list of cards",
  shuffle: "sent a false shuffle proof",
  blinding: "sent a false blinding",
  share: "sent a false share",
  within: "sent a false answer to a challenge",
  handover: "sent a false hand-over",
  malformed: "sent a malformed move",
  "not-held": "played a slot that it did not hold",
  move: "made an illegal move",
  "could-play": "drew or passed without proving that it could not play",
};

const COLUMNS = 5;
const COLUMN_WIDTH = 18;

/** A heading, and under it the cards in columns. */
function listing(heading, cards) {
  const lines = [`    ${heading}`];
  for (let i = 0; i < cards.length; i += COLUMNS) {
    lines.push(`      ${cards.slice(i, i + COLUMNS).map((card) => card.padEnd(COLUMN_WIDTH)).join("").trimEnd()}`);
  }
  return cards.length > 0 ? lines : [];
}

/** The cards that each round revealed. */
function rounds(events, who) {
  const all = [];
  for (const event of events) {
    if (event.event === "deal") all.push({ deal: event, played: [] });
    else if (event.event === "play") all.at(-1).played.push(event);
    else if (event.event === "round_end") all.at(-1).end = event;
  }
  const ending = ({ hands, winner, points }) => [
    ...hands.flatMap((hand, seat) => listing(`Left in the hand of ${who(seat)}:`, hand)),
    winner === null ? "    Nobody won the round." : `    Won by ${who(winner)}, for ${points} points.`,
  ];
  return all.flatMap(({ deal, played, end }) => [
    `  Round ${deal.round}, dealt by ${who(deal.dealer)}`,
    `    Turned up: ${deal.flipped.join(", ")}`,
    ...listing("Played, as seat:card:", played.map(({ seat, card, color }) => `${seat}:${card}${color ? ` (${color})` : ""}`)),
    ...(end ? ending(end) : ["    The round was not finished."]),
  ]);
}

export function describe(reading) {
  const { file, verdict, players, fingerprints, head, steps, scores, winner, departures, findings } = summary(reading);
  const who = (seat) => `seat ${seat} ${quote(players[seat])}`;
  return [
    `${quote(file)}: ${verdict}`,
    ...findings.map(({ seat, step, reason }) =>
      `  Step ${step}: ${seat === null ? "" : `${who(seat)} `}${REASONS[reason]} (${reason})`),
    ...players.map((_, seat) => `  ${fingerprints[seat]}  ${who(seat)}, score ${scores[seat]}`),
    ...rounds(reading.events, who),
    ...departures.map(({ seat, step, why }) => `  Step ${step}: ${who(seat)} departed (${why})`),
    ...(winner === null ? [] : [`  Winner: ${who(winner)}`]),
    ...(head === null ? [] : [`  Valid steps: ${steps}, up to ${head}`]),
  ].join("\n");
}
