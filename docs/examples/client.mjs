// Plays one match through `p2puno node --stdio`. Its arguments go to the node:
//   node client.mjs --join 7-tiger-lemon --name Ada
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const peer = spawn("p2puno", ["node", "--stdio", ...process.argv.slice(2)], {
  stdio: ["pipe", "pipe", "inherit"],
});
peer.on("close", (status) => (process.exitCode = status ?? 1));
peer.stdin.on("error", () => {}); // the node may exit with a line still on its way
const send = (move) => peer.stdin.write(JSON.stringify(move) + "\n");

// Any coloured card; else a wild, naming the colour held most; else whatever is allowed.
function choose({ view, legal }) {
  const held = (color) => view.hand.filter((card) => card.startsWith(color)).length;
  const worth = (move) => (move.move === "play" ? 100 : 0) + (move.color ? held(move.color) - 50 : 0);
  return legal.reduce((best, move) => (worth(move) > worth(best) ? move : best));
}

let seat;
for await (const line of createInterface({ input: peer.stdout })) {
  const event = JSON.parse(line);
  switch (event.event) {
    case "listening":
      console.log(`Table ${event.code} at ${event.address}`);
      break;
    case "seated":
      seat = event.seat;
      break;
    case "turn":
      // "uno" counts only on a play that leaves one card, so it can always be there.
      send({ ...choose(event), uno: true, id: event.id });
      break;
    case "chance": // to catch somebody, or to jump in
      send({ ...event.legal[0], uno: true });
      break;
    case "refused": // another move came first; a new `turn` follows if one is due
      console.log(`Refused: ${event.code}`);
      break;
    case "match_end":
      console.log(`${event.winner === seat ? "Won" : "Did not win"}: ${event.scores.join(" to ")}`);
      break;
    case "done":
      console.log(`Transcript: ${event.transcript}`);
  }
}
