// The chart of scores. It shares one module with cards.js, which comes before it, and replay.js, after it.

const SEAT_COLORS = [
  "#ffc21f", "#5cb3ff", "#ff7a80", "#4fd68f", "#c9a2ff", "#ff9d4d", "#4fe0dc", "#ff9fd6", "#c3dc55", "#d9d4c7",
];

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A step of 1, 2 or 5 times a power of ten that cuts `span` into `parts` at most. */
function niceStep(span, parts) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(span / parts)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => span / step <= parts);
}

/** `totals[r][seat]` is a score after r rounds. Rounds after `reached` are faint, and a click picks one. */
function scoreChart({ totals, reached, names, target, label, targetLabel, pick }) {
  const [width, height, left, right, top, bottom] = [340, 180, 34, 82, 12, 22];
  const rounds = Math.max(1, totals.length - 1);
  const best = Math.max(...totals.at(-1));
  const ceiling = Math.max(10, best, target <= 3 * best ? target : 0);
  const x = (round) => left + ((width - left - right) * round) / rounds;
  const y = (score) => height - bottom - ((height - top - bottom) * score) / ceiling;
  const rule = (kind, score) => svgElement("path", { class: kind, d: `M${left} ${y(score)}H${x(rounds)}` });
  const text = (kind, atX, atY, words) => svgElement("text", { class: kind, x: atX, y: atY }, words);
  const chart = svgElement("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label });

  for (let score = 0; score <= ceiling; score += niceStep(ceiling, 5)) {
    chart.append(rule("grid", score), text("score", left - 6, y(score) + 3, score));
  }
  if (target <= ceiling) chart.append(rule("target", target), text("aim", left + 4, y(target) - 4, targetLabel));
  const every = niceStep(rounds, 10);
  for (let round = every; round < totals.length; round += every) {
    chart.append(text("round", x(round), height - 6, round));
  }

  // Names stand at their lines' ends, pushed apart where the scores are close.
  const ranked = names.map((_name, seat) => seat).sort((a, b) => totals.at(-1)[a] - totals.at(-1)[b] || b - a);
  let floor = height - bottom + 16;
  ranked.forEach((seat, rank) => {
    const color = SEAT_COLORS[seat];
    const points = totals.map((scores, round) => `${x(round)},${y(scores[seat])}`);
    floor = Math.max(Math.min(y(totals.at(-1)[seat]) + 4, floor - 12), top + 12 * (names.length - 1 - rank));
    const letters = [...names[seat]];
    const name = text("name", x(rounds) + 8, floor, letters.length > 11 ? `${letters.slice(0, 10).join("")}…` : names[seat]);
    name.setAttribute("fill", color);
    chart.append(
      svgElement("polyline", { class: "ahead", stroke: color, points: points.join(" ") }),
      svgElement("polyline", { stroke: color, points: points.slice(0, reached + 1).join(" ") }),
      svgElement("circle", { cx: x(reached), cy: y(totals[reached][seat]), r: 3.5, fill: color }),
      name,
    );
  });

  for (let round = 1; round < totals.length; round++) {
    const area = { class: "pick", x: x(round - 1), y: top, width: x(1) - x(0), height: height - top };
    chart.appendChild(svgElement("rect", area)).addEventListener("click", () => pick(round));
  }
  return chart;
}
