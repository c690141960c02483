import { StringDecoder } from "node:string_decoder";
import {
  type AttachedFile,
  attachFile,
  findAttachment,
  isPlainUtf8,
  isText,
  readAttachment,
} from "@dugout/core/board";
import { type Caller, line, operation, refuse } from "@dugout/core/kernel";
import { z } from "zod";
import { asUtf8, markedEncoding } from "./attached-text.ts";
import { type BoardTool, operationTool } from "./operation-tool.ts";

const PAGE_BYTES = 50_000;
/** What every provider takes. */
const VIEWABLE = ["image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"];
/** 5 MB once it is in base64. */
const VIEWABLE_BYTES = 3_750_000;

/** `size` is that of the whole, as UTF-8 where it is text. */
type Page = { attachment: AttachedFile; bytes: Buffer; size: number };

const readPage = operation(
  readAttachment.input.omit({ length: true }).extend({ encoding: line(40).nullish() }),
  async (caller, input): Promise<Page> => {
    const attachment = await findAttachment(caller, input.attachment);
    const { id, name, mediaType, size } = attachment;
    if (isText(mediaType, name)) return readText(caller, attachment, input.offset ?? 0, input.encoding);
    const unreadable = !VIEWABLE.includes(mediaType)
      ? `${name} is ${mediaType}.`
      : size > VIEWABLE_BYTES && `${name} is over the ${VIEWABLE_BYTES / 1e6} MB that a model takes.`;
    if (unreadable && VIEWABLE.includes(mediaType))
      refuse("TOO_LARGE", `${unreadable} Ask for a smaller one.`, { unreadable });
    if (unreadable)
      refuse("BAD_INPUT", `${unreadable} You can read text, images and PDFs; ask for it as one of those.`, {
        unreadable,
      });
    return { ...(await readAttachment(caller, { attachment: id })), size };
  },
);

/** Only a file in another encoding than UTF-8 is read whole for each page. */
async function readText(
  caller: Caller,
  attachment: AttachedFile,
  offset: number,
  named?: string | null,
): Promise<Page> {
  const read = async (from: number, length: number): Promise<Buffer> =>
    (await readAttachment(caller, { attachment: attachment.id, offset: from, length })).bytes;
  const { name, size } = attachment;
  const bytes = await read(offset, PAGE_BYTES);
  const encoding = markedEncoding(offset === 0 ? bytes : await read(0, 4)) ?? named;
  if (!encoding && isPlainUtf8(bytes, offset + PAGE_BYTES >= size)) return { attachment, bytes, size };
  const whole = await asUtf8(name, await read(0, size), encoding);
  return { attachment, bytes: whole.subarray(offset, offset + PAGE_BYTES), size: whole.length };
}

export const readAttachmentTool: BoardTool = operationTool({
  name: "read_attachment",
  description: "Reads an attached text, image or PDF by its id.",
  readOnly: true,
  operation: readPage,
  present({ attachment, bytes, size }, { section }, { offset }) {
    const { name, mediaType } = attachment;
    if (!isText(mediaType, name))
      return { text: name, files: [{ mediaType, base64: bytes.toString("base64") }] };
    const end = (offset ?? 0) + bytes.length;
    if (end >= size) return section(name, bytes.toString());
    // The decoder holds back a character that the page cuts in two.
    const decoder = new StringDecoder();
    const text = decoder.write(bytes);
    const heldBack = decoder.end() ? bytes.length - bytes.findLastIndex((byte) => byte >= 0xc0) : 0;
    return `${section(name, text)}\n\n${section(`for the rest, pass offset: ${end - heldBack}`)}`;
  },
});

export const attachFileTool: BoardTool = operationTool({
  name: "attach_file",
  description: "Attaches a text file to a task.",
  // A model can only write text. Bytes come from a sandbox.
  operation: operation(
    attachFile.input.extend({
      content: z.any().meta({ type: "string" }).pipe(attachFile.input.shape.content),
    }),
    attachFile,
  ),
  present: ({ id }) => `Attached as ${id}.`,
});
