import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { gunzipSync } from "node:zlib";
import {
  asRefusal,
  bearerToken,
  type Caller,
  type Core,
  permitGlobalAdmin,
  refuse,
} from "@dugout/core/kernel";
import { acceptPush, headOf, MAX_PUSH_BYTES, replicaOf } from "@dugout/core/memory";
import {
  advertisePush,
  GitFailure,
  hearsAside,
  isGitMissing,
  parsePush,
  reportPush,
  serviceHeader,
} from "@dugout/memory";
import { identifyByToken } from "./identify.ts";
import { type Route, statusFor } from "./routes.ts";

const PATH = "/memory.git";
/** Enough for the refs at a push's start, which its refusal must name. */
const COMMANDS_BYTES = 65_536;

/** Git's smart HTTP protocol. Errors are plain text, which the `git` program prints. */
export function memoryGitRoute(core: Core): Route {
  return {
    path: PATH,
    async handle(request, response) {
      response.setHeader("cache-control", "no-store").setHeader("x-content-type-options", "nosniff");
      try {
        const caller = await identifyByToken(core, tokenOf(request));
        permitGlobalAdmin(caller.viewer);
        await serve(caller, request, response);
      } catch (error) {
        if (response.headersSent || request.socket.destroyed) return void response.destroy();
        const { code, message, details } = isGitMissing(error)
          ? {
              code: "UNAVAILABLE" as const,
              details: {},
              message: "Git is not installed on the server. Install it there, and restart Dugout.",
            }
          : asRefusal(error, core.log);
        if (code === "UNAUTHENTICATED")
          response.setHeader("www-authenticate", 'Basic realm="Dugout: a token is the password"');
        response
          .writeHead(statusFor(response, { code, details }), { "content-type": "text/plain; charset=utf-8" })
          .end(`${message}\n`);
      }
    },
  };
}

/** The password, whatever the user name; or the user name, where an address holds nothing else. */
function tokenOf({ headers: { authorization = "" } }: IncomingMessage): string | undefined {
  if (!/^basic /i.test(authorization)) return bearerToken(authorization);
  const [user, ...password] = Buffer.from(authorization.slice(6), "base64").toString().split(":");
  return password.join(":").trim() || user;
}

async function serve(caller: Caller, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname, searchParams } = new URL(request.url ?? "", "http://dugout");
  const advertises = request.method === "GET" && pathname === `${PATH}/info/refs`;
  const service = advertises ? searchParams.get("service") : pathname.slice(PATH.length + 1);
  // No page can send this type to another origin, so a browser that remembers the password cannot be made to push.
  const asks =
    request.method === "POST" && request.headers["content-type"] === `application/x-${service}-request`;
  if (!(advertises || asks) || (service !== "git-upload-pack" && service !== "git-receive-pack")) {
    refuse("NOT_FOUND", "This address is for `git clone`, `git pull` and `git push`.");
  }
  response.setHeader("content-type", `application/x-${service}-${advertises ? "advertisement" : "result"}`);
  if (service === "git-upload-pack") await upload(caller.core, request, response, advertises);
  else if (advertises) response.end(serviceHeader(service) + advertisePush((await headOf(caller.core)).oid));
  else response.end(await receive(caller, request));
}

async function upload(
  core: Core,
  request: IncomingMessage,
  response: ServerResponse,
  advertises: boolean,
): Promise<void> {
  const { body } = await readBody(request);
  const replica = replicaOf(core);
  const { repository } = await replica.current();
  const version2 = /\bversion=2\b/.test(String(request.headers["git-protocol"]));
  const leaving = new AbortController();
  response.on("close", () => leaving.abort());
  const { output, done } = repository.start(
    ["upload-pack", "--stateless-rpc", ...(advertises ? ["--advertise-refs"] : []), repository.gitdir],
    { input: [body], env: { GIT_PROTOCOL: version2 ? "version=2" : "" }, signal: leaving.signal },
  );
  async function* answer(): AsyncGenerator<Buffer | string> {
    if (advertises && !version2) yield serviceHeader("git-upload-pack");
    yield* output;
  }
  try {
    await Promise.all([done, pipeline(answer, response, { end: false })]);
    response.end();
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    replica.check();
    refuse("UNAVAILABLE", "Git could not answer this request. The repository is being checked: try again.");
  }
}

async function receive(caller: Caller, request: IncomingMessage): Promise<string> {
  const { body, cut } = await readBody(request);
  const { updates, pack } =
    parsePush(body) ?? refuse("BAD_INPUT", "This is not a push. Send one with `git push`.");
  // Before a large push, Git tries its password with an empty one.
  if (updates.length === 0) return "";
  try {
    if (cut) refuse("TOO_LARGE", `A push holds at most ${MAX_PUSH_BYTES / 2 ** 20} MB. Push it in parts.`);
    await acceptPush(caller, updates, pack);
    return reportPush(updates, null, hearsAside(body));
  } catch (error) {
    if (isGitMissing(error)) throw error;
    const { code, message } = asRefusal(error, caller.core.log);
    return reportPush(updates, `${code}: ${message}`, hearsAside(body));
  }
}

/** Of a body past the limit it returns the start, at once. The rest is dropped as it comes, since Git sends it all. */
async function readBody(request: IncomingMessage): Promise<{ body: Buffer; cut: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  const wanted = Number(request.headers["content-length"]) > MAX_PUSH_BYTES ? COMMANDS_BYTES : MAX_PUSH_BYTES;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > wanted) break;
  }
  request.resume();
  const body = Buffer.concat(chunks);
  if (request.headers["content-encoding"] !== "gzip") return { body, cut: size > wanted };
  try {
    return { body: gunzipSync(body, { maxOutputLength: MAX_PUSH_BYTES }), cut: false };
  } catch {
    refuse(
      "BAD_INPUT",
      "The request is too large, or is not the gzip that it claims to be. Send it with `git`.",
    );
  }
}
