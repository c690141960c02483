// An answer may have 24 MB, and JSON.stringify cannot be paused. So a large one is measured and written in pieces.
import type { ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { giveWay, ReadMeter, type Work } from "@dugout/core/kernel";
import { type Plugin, processRegularResult } from "graphql-yoga";

/** About so many characters are written at one go. */
const PIECE = 500_000;
/** What a value adds to its text: its name, and the work of visiting it. */
const PER_VALUE = 20;

/** A reader who takes nothing for so long is cut off, since their answer keeps others' waiting. */
const STALLED_MS = 30_000;

const lengths = new WeakMap<object, number>();

/** The length of all the texts in an answer. */
export function* textLengthOf(data: unknown): Work<number> {
  let length = 0;
  for (const piece of piecesOf(data)) {
    if (typeof piece === "string") continue;
    length += piece.textLength;
    if (piece.value !== data) yield;
  }
  if (data && typeof data === "object") lengths.set(data, length);
  return length;
}

export const streamLargeAnswers: Plugin<object, { res: ServerResponse }> = {
  onResultProcess({ result, request, resultProcessor, setResultProcessor, serverContext: { res } }) {
    if (resultProcessor !== processRegularResult || !("data" in result)) return;
    const { data, errors } = result;
    if (errors || fits(data, { values: 0, textLength: 0 })) return;
    if (!res.destroyed) {
      res.once("close", ReadMeter.keep(lengths.get(data as object) ?? 0));
      res.setTimeout(STALLED_MS, () => res.destroy());
    }
    const newer = "application/graphql-response+json";
    const type = request.headers.get("accept")?.includes(newer) ? newer : "application/json";
    const headers = { "content-type": `${type}; charset=utf-8` };
    setResultProcessor(
      (_, { Response }) => new Response(Readable.from(written({ data })) as never, { headers }),
      type,
    );
  },
};

async function* written(answer: object): AsyncGenerator<Buffer> {
  let text = "";
  for (const piece of piecesOf(answer)) {
    text += typeof piece === "string" ? piece : JSON.stringify(piece.value);
    if (text.length < PIECE) continue;
    yield Buffer.from(text);
    text = "";
    await giveWay();
  }
  yield Buffer.from(text);
}

/** Values that are small enough to take whole, and the JSON that stands between them. */
function* piecesOf(value: unknown): Generator<string | { value: unknown; textLength: number }> {
  const size = { values: 0, textLength: 0 };
  if (fits(value, size) || typeof value !== "object") return yield { value, textLength: size.textLength };
  const isList = Array.isArray(value);
  let separator = isList ? "[" : "{";
  for (const [key, each] of Object.entries(value as object)) {
    yield isList ? separator : `${separator}${JSON.stringify(key)}:`;
    yield* piecesOf(each);
    separator = ",";
  }
  yield isList ? "]" : "}";
}

/** Adds to `size`, and stops as soon as that is more than a piece. */
function fits(value: unknown, size: { values: number; textLength: number }): boolean {
  size.values++;
  if (typeof value === "string") size.textLength += value.length;
  else if (Array.isArray(value)) return value.every((each) => fits(each, size));
  else if (typeof value === "object") {
    for (const key in value) if (!fits(value[key as keyof object], size)) return false;
  }
  return size.textLength + size.values * PER_VALUE <= PIECE;
}
