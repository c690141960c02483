import { StringDecoder } from "node:string_decoder";
import { attachFile, findAttachment, isText, readAttachment } from "@dugout/core/board";
import { operation, refuse } from "@dugout/core/kernel";
import { z } from "zod";
import { type BoardTool, operationTool } from "./operation-tool.ts";

const PAGE_BYTES = 50_000;
/** What every provider takes. */
const VIEWABLE = ["image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"];
/** 5 MB once it is in base64. */
const VIEWABLE_BYTES = 3_750_000;

const readPage = operation(readAttachment.input.omit({ length: true }), async (caller, input) => {
  const { name, mediaType, size } = await findAttachment(caller, input.attachment);
  if (isText(mediaType)) return readAttachment(caller, { ...input, length: PAGE_BYTES });
  if (!VIEWABLE.includes(mediaType))
    refuse(
      "BAD_INPUT",
      `${name} is ${mediaType}. You can read text, images and PDFs; ask for it as one of those.`,
    );
  if (size > VIEWABLE_BYTES)
    refuse(
      "TOO_LARGE",
      `${name} is over the ${VIEWABLE_BYTES / 1e6} MB that a model takes. Ask for a smaller one.`,
    );
  return readAttachment(caller, { attachment: input.attachment });
});

export const readAttachmentTool: BoardTool = operationTool({
  name: "read_attachment",
  description: "Reads an attached text, image or PDF by its id.",
  readOnly: true,
  operation: readPage,
  present({ attachment: { name, mediaType, size }, bytes }, { section }, { offset }) {
    if (!isText(mediaType)) return { text: name, files: [{ mediaType, base64: bytes.toString("base64") }] };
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
  operation: operation(attachFile.input.extend({ content: z.string() }), attachFile),
  present: ({ id }) => `Attached as ${id}.`,
});
