import { fairShare } from "../../runs/index.ts";

/** The most that a briefing of the Coach takes. */
export const BRIEFING_TOKENS = 32_000;
/** Tokens are reckoned from UTF-8 bytes. English prose takes about four a token, and code and other scripts fewer. */
export const BYTES_PER_TOKEN = 3;
export const BRIEFING_BYTES = BRIEFING_TOKENS * BYTES_PER_TOKEN;

export function sizeOf(text: string): number {
  return Buffer.byteLength(text);
}

/** At most `bytes`. A text that is too long keeps its start and its end, where a verdict usually stands. */
export function clip(text: string, bytes: number, tool: string): string {
  const whole = Buffer.from(text);
  if (whole.length <= bytes) return text;
  const gap = `\n[… cut here; ${tool} has the rest …]\n`;
  const room = bytes - sizeOf(gap);
  if (room <= 0) return "";
  const tail = Math.floor(room / 4);
  const [start, end] = [whole.subarray(0, room - tail), whole.subarray(whole.length - tail)];
  return start.toString().replace(/\uFFFD+$/, "") + gap + end.toString().replace(/^\uFFFD+/, "");
}

/** Fits texts into `bytes` together. Short ones stay whole, and the long ones share what is left evenly. */
export function fitTogether(texts: string[], bytes: number, tool: string): string[] {
  const most = fairShare(texts.map(sizeOf), bytes);
  return texts.map((text) => clip(text, most, tool));
}
