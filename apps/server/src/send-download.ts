import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Options } from "csv-stringify";

/** Streams a file to save. If its source fails, the connection is cut, so that no client takes a part for the whole. */
export async function sendDownload(
  response: ServerResponse,
  { name, type }: { name: string; type: string },
  content: AsyncIterable<unknown>,
  ...through: NodeJS.ReadWriteStream[]
): Promise<void> {
  response.writeHead(200, {
    "content-type": type,
    "content-disposition": `attachment; filename="${name}"`,
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
  });
  await pipeline([content, ...through, response] as NodeJS.ReadWriteStream[]).catch(
    (error: NodeJS.ErrnoException) => {
      if (!/^ERR_STREAM_(PREMATURE_CLOSE|UNABLE_TO_PIPE)$/.test(error.code ?? "")) throw error;
    },
  );
}

/** With the byte order mark by which Excel knows UTF-8. */
export async function sendCsv(
  response: ServerResponse,
  name: string,
  rows: AsyncIterable<unknown>,
  options: Options,
): Promise<void> {
  const { stringify } = await import("csv-stringify");
  await sendDownload(
    response,
    { name, type: "text/csv; charset=utf-8" },
    rows,
    stringify({ bom: true, ...options }),
  );
}
