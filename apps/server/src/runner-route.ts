import { authenticateRunner, bearerToken, type Core, notFound, refuse } from "@dugout/core/kernel";
import { limitRequests } from "./rate-limits.ts";
import { readJson } from "./read-json.ts";
import { type Route, sendJson } from "./routes.ts";

const PATH = "/runner-calls";
const MAX_JSON_BYTES = 10 * 2 ** 20;

/** A runner's way to its tasks' code. It takes a runner's token only, and the repository's token never leaves the server. */
export function runnerRoute(core: Core): Route {
  return {
    path: PATH,
    async handle(request, response) {
      const token = bearerToken(request.headers.authorization);
      const call = { core, runnerId: (await authenticateRunner(core, token)).viewer.runner.id };
      await limitRequests(core, token as string);
      const { pathname, searchParams } = new URL(request.url ?? "", "http://dugout");
      const name = request.method === "POST" ? pathname.slice(PATH.length + 1) : "";
      const calls = await import("@dugout/runtime/runner-calls");
      const json = (): Promise<unknown> => readJson(request, MAX_JSON_BYTES);
      const upload = Object.entries({
        receive: calls.receiveWork,
        "receive-large-file": calls.receiveLargeFile,
      });
      const download = Object.entries({
        code: calls.sendCode,
        "large-file": calls.sendLargeFile,
        skills: calls.sendSkills,
      });
      const plain = Object.entries({
        begin: calls.beginWork,
        conclude: calls.concludeWork,
        usage: calls.settleUsage,
        closed: calls.closedTasks,
      });
      const named = <T>(entries: [string, T][]): T | undefined => new Map(entries).get(name);
      const [receive, send] = [named(upload), named(download)];
      try {
        if (send) await send(call, await json(), response).then(() => response.end());
        else if (receive)
          sendJson(response, 200, await receive(call, parsed(searchParams.get("input")), request));
        else sendJson(response, 200, await (named(plain) ?? notFound("page", pathname))(call, await json()));
      } catch (error) {
        // A laptop that went away is no fault of the server, and there is nobody to tell.
        if (!request.socket.destroyed) throw error;
      } finally {
        request.resume();
      }
    },
  };
}

function parsed(input: string | null): unknown {
  try {
    return JSON.parse(input ?? "");
  } catch {
    refuse("BAD_INPUT", "Send `input` as JSON.");
  }
}
