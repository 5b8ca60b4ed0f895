// transcript.md, "Comparing files". A chain is a list of valid steps, by height, which part at height p.

function twoSeals(a, b, p, seat) {
  const sealedBoth = (x, y) => x.epoch === y.epoch && x.members.includes(seat) && y.members.includes(seat);
  return a.findIndex((step, height) => height >= p && height < b.length && sealedBoth(step, b[height]));
}

/** The height of the lowest step X of `a` whose parent the seat declared final, and then left out of `b`; or −1. */
function omittedStep(a, b, p, seat) {
  // Epochs never fall along a chain, so the seat's last step in `b` has its highest.
  const last = b.findLast((step, height) => height >= p && step.members.includes(seat));
  return a.findIndex(
    (X, height) => height > p && X.kind === "ordinary" && X.members.includes(seat) && last?.epoch > X.epoch,
  );
}

function compareChains(a, b) {
  if (a.length === 0 || b.length === 0 || a[0].hash !== b[0].hash) return [];
  const p = a.findIndex((step, height) => height < b.length && step.hash !== b[height].hash);
  if (p < 0) return [];

  const findings = [];
  for (const seat of a[0].members) {
    const step = twoSeals(a, b, p, seat);
    if (step >= 0) findings.push({ seat, step, reason: "two-seals" });
    const heights = [omittedStep(a, b, p, seat), omittedStep(b, a, p, seat)].filter((height) => height >= 0);
    if (heights.length > 0) findings.push({ seat, step: Math.min(...heights) - 1, reason: "omitted-step" });
  }
  return findings.length > 0 ? findings : [{ seat: null, step: p, reason: "fork" }];
}

/** Adds to each reading what the others of its table show. */
export function compare(readings) {
  readings.forEach((a, i) => {
    for (const b of readings.slice(i + 1)) {
      for (const finding of compareChains(a.steps, b.steps)) {
        a.find(finding);
        b.find(finding);
      }
    }
  });
}
