import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import {
  type AttachedFile,
  contentOf,
  findAttachment,
  isPlainUtf8,
  isText,
  requireSignature,
  signedUrl,
  storedFile,
  uploadFile,
} from "@dugout/core/board";
import { type Core, refuse } from "@dugout/core/kernel";
import { identify } from "./identify.ts";
import { type Route, sendJson } from "./routes.ts";

const PDF = "application/pdf";
/** What a browser shows without running any of it. */
const PASSIVE = /^(image\/(png|jpeg|gif|webp|avif|bmp)|(audio|video)\/(mp4|mpeg|ogg|wav|webm|quicktime))$/;
const USAGE = "Upload with POST /files?project=KEY&name=NAME, or GET an attachment's `url`.";

export function filesRoute(core: Core): Route {
  return {
    path: "/files",
    async handle(request, response) {
      const { pathname, searchParams } = new URL(request.url ?? "", "http://dugout");
      const id = pathname.split("/")[2];
      // Any origin may call with a bearer token. None is ever allowed to send cookies.
      response.setHeader("access-control-allow-origin", "*");
      try {
        if (request.method === "OPTIONS") {
          response.writeHead(204, { "access-control-allow-headers": "authorization, content-type" }).end();
        } else if (request.method === "POST" && !id) await upload(core, request, response, searchParams);
        else if ((request.method === "GET" || request.method === "HEAD") && id) {
          const file = await allowedFile(core, request, id, searchParams);
          response.writeHead(200, headersOf(file, await showsAsText(core, file)));
          await pipeline(request.method === "GET" ? contentOf(core, file) : [], response);
        } else refuse("BAD_INPUT", USAGE);
      } catch (error) {
        // A client that went away is no fault of the server, and there is nobody to tell.
        if (!/^(ECONNRESET|ERR_STREAM_(PREMATURE_CLOSE|UNABLE_TO_PIPE))$/.test(codeOf(error))) throw error;
        response.destroy();
      }
    },
  };
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

async function upload(
  core: Core,
  request: IncomingMessage,
  response: ServerResponse,
  query: URLSearchParams,
): Promise<void> {
  const caller = await identify(core, request);
  const [project, name] = [query.get("project"), query.get("name")];
  const { "content-type": mediaType, "content-length": length } = request.headers;
  if (!project || !name) refuse("BAD_INPUT", USAGE);
  if (mediaType?.startsWith("multipart/form-data")) {
    refuse("BAD_INPUT", "Send the file's own bytes as the body, not a form.");
  }
  try {
    const input = { project, name, mediaType, size: Number(length ?? 0) };
    const file = await uploadFile(caller, input, request.iterator({ destroyOnReturn: false }));
    sendJson(response, 200, { ...file, url: signedUrl(core, file) });
  } finally {
    // Most clients read a refusal only once they have sent everything.
    request.resume();
  }
}

async function allowedFile(
  core: Core,
  request: IncomingMessage,
  id: string,
  query: URLSearchParams,
): Promise<AttachedFile> {
  const signature = query.get("signature");
  if (signature === null) return findAttachment(await identify(core, request), id);
  requireSignature(core, id, query.get("expires") ?? "", signature);
  return storedFile(core, id);
}

/** A browser would garble text in an older encoding, so that is sent as a download. */
async function showsAsText(core: Core, file: AttachedFile): Promise<boolean> {
  if (!isText(file.mediaType)) return false;
  for await (const start of contentOf(core, file)) return isPlainUtf8(start, start.length === file.size);
  return true;
}

/** Whatever could run as a page or a script is sent as plain text or as a download, and in a sandbox besides. */
function headersOf({ name, mediaType, size }: AttachedFile, asText: boolean): OutgoingHttpHeaders {
  const shown = mediaType === PDF || PASSIVE.test(mediaType);
  const otherwise = asText ? "text/plain; charset=utf-8" : "application/octet-stream";
  const inline = shown || (asText && !/html|xml/.test(mediaType));
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16)}`,
  );
  return {
    // An <img> shows an SVG only under its own type, and runs none of its scripts.
    "content-type": shown || mediaType === "image/svg+xml" ? mediaType : otherwise,
    "content-length": size,
    "content-disposition": `${inline ? "inline" : "attachment"}; filename*=UTF-8''${encoded}`,
    "x-content-type-options": "nosniff",
    // Browsers' PDF viewers refuse to work in a sandbox, and have their own.
    "content-security-policy": `default-src 'none'; ${mediaType === PDF ? "object-src 'self'" : "media-src 'self'; sandbox"}`,
    "cache-control": "private, max-age=600",
    "referrer-policy": "no-referrer",
  };
}
