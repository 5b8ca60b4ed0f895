// rules.md, "Cards".
export const COLORS = ["red", "green", "blue", "yellow"];
export const ACTIONS = ["skip", "reverse", "draw2"];

export const range = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i);
export const sorted = (numbers) => numbers.toSorted((a, b) => a - b);

export const deck = (rules) => range(rules.blanks === "wild" ? 110 : 108);
export const isWild = (card) => card >= 100;
export const colorOf = (card) => (isWild(card) ? null : COLORS[Math.floor(card / 25)]);

export function symbolOf(card) {
  if (isWild(card)) return ["wild", "wild4", "blank"][Math.floor((card - 100) / 4)];
  const k = Math.ceil((card % 25) / 2);
  return k <= 9 ? String(k) : ACTIONS[k - 10];
}

export const faceOf = (card) => (isWild(card) ? symbolOf(card) : `${colorOf(card)}-${symbolOf(card)}`);

export function pointsOf(card, scoring) {
  if (isWild(card)) return scoring === "high" ? 50 : 20;
  if (ACTIONS.includes(symbolOf(card))) return scoring === "high" ? 20 : 10;
  return Number(symbolOf(card));
}
