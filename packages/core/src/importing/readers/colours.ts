import type { Label } from "../../kernel/index.ts";

type Colour = Label["colour"];

/** Each colour, and the hue at which the next one begins. */
const HUES: [Colour, number][] = [
  ["RED", 15],
  ["ORANGE", 40],
  ["YELLOW", 70],
  ["GREEN", 160],
  ["TEAL", 195],
  ["BLUE", 245],
  ["PURPLE", 295],
  ["PINK", 345],
];
const TRELLO = new Map<string, Colour>([
  ["sky", "TEAL"],
  ["lime", "GREEN"],
  ["black", "GREY"],
]);

/** From six hexadecimal digits or one of Trello's names, such as `green_dark`. */
export function nearestColour(given: string | null | undefined): { colour?: Colour } {
  const [name = ""] = (given ?? "").split("_");
  const named = TRELLO.get(name) ?? HUES.find(([colour]) => colour.toLowerCase() === name)?.[0];
  if (named) return { colour: named };
  if (!/^[0-9a-f]{6}$/i.test(name)) return {};
  const [red = 0, green = 0, blue = 0] = Buffer.from(name, "hex");
  if (Math.max(red, green, blue) - Math.min(red, green, blue) < 24) return { colour: "GREY" };
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  const hue = ((angle * 180) / Math.PI + 360) % 360;
  return { colour: HUES.find(([, end]) => hue < end)?.[0] ?? "RED" };
}
