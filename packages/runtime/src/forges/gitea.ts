import { setTimeout as pause } from "node:timers/promises";
import type { ForgeApi, Pull } from "@dugout/core/workspaces";
import { z } from "zod";
import { type ForgeAccess, networkCause, REQUEST_MILLISECONDS, refuseForForge } from "./forge-fault.ts";

const PAGE = 50;
const MERGE_TRIES = 20;

const side = z.object({ ref: z.string(), label: z.string(), sha: z.string(), repo_id: z.number() });
const pullShape = z.object({
  number: z.int(),
  html_url: z.url({ protocol: /^https?$/ }),
  state: z.string(),
  merged: z.boolean(),
  head: side,
  base: side,
});

/**
 * Gitea and Forgejo. For a merged pull request they report the head that its branch has now,
 * so `mergedHead` reads the one that was merged from the pull request's own ref.
 */
export function gitea(access: ForgeAccess, mergedHead: (number: number) => Promise<string | null>): ForgeApi {
  const send = async (
    doing: string,
    method: string,
    path: string,
    body?: object,
  ): Promise<{ status: number; data: unknown; said: string }> => {
    try {
      const response = await fetch(`${access.apiUrl}/repos/${access.owner}/${access.repo}${path}`, {
        method,
        headers: { authorization: `token ${access.token}`, "content-type": "application/json" },
        body: body ? JSON.stringify(body) : null,
        signal: AbortSignal.any([access.signal, AbortSignal.timeout(REQUEST_MILLISECONDS)]),
      });
      const data = (await response.json().catch(() => null)) as { message?: string } | null;
      return { status: response.status, data, said: String(data?.message ?? response.statusText) };
    } catch (error) {
      refuseForForge(access, doing, undefined, networkCause(error));
    }
  };
  const call = async <T>(shape: z.ZodType<T>, ...request: Parameters<typeof send>): Promise<T> => {
    const { status, data, said } = await send(...request);
    if (status >= 300) refuseForForge(access, request[0], status, said);
    return (
      shape.safeParse(data).data ?? refuseForForge(access, request[0], status, "its answer is not Gitea's")
    );
  };

  return {
    async listOpen() {
      const pulls: z.infer<typeof pullShape>[] = [];
      // An instance may cap its pages below what is asked for, so only a page shorter than the first is the last.
      for (let page = 1, size = 0; ; page++) {
        const listed = await call(
          z.array(pullShape),
          "list pull requests",
          "GET",
          `/pulls?state=open&limit=${PAGE}&page=${page}`,
        );
        pulls.push(...listed);
        if (listed.length === 0 || listed.length < size) break;
        size = listed.length;
      }
      return pulls.filter((pull) => pull.head.repo_id === pull.base.repo_id).map(asPull);
    },
    async read(number) {
      const pull = asPull(await call(pullShape, `show pull request ${number}`, "GET", `/pulls/${number}`));
      return pull.state === "MERGED" ? { ...pull, head: (await mergedHead(number)) ?? pull.head } : pull;
    },
    open: async ({ branch, ...fields }) =>
      asPull(await call(pullShape, "open the pull request", "POST", "/pulls", { head: branch, ...fields })),
    edit: async (number, fields) =>
      void (await call(pullShape, "change the pull request", "PATCH", `/pulls/${number}`, fields)),
    close: async (number) =>
      void (await call(pullShape, "close the pull request", "PATCH", `/pulls/${number}`, {
        state: "closed",
      })),
    async merge(number, head) {
      const settings = await call(
        z.object({ default_merge_style: z.string().optional() }),
        "show the repository",
        "GET",
        "",
      );
      const body = { Do: settings.default_merge_style || "merge", head_commit_id: head };
      for (let tried = 1; ; tried++) {
        const { status, said } = await send("merge", "POST", `/pulls/${number}/merge`, body);
        if (status < 300) return;
        // It checks a pull request in the background after each push, and says this until it has.
        if (status !== 405 || !/try again later/i.test(said) || tried === MERGE_TRIES)
          refuseForForge(access, "merge", status, said);
        await pause(100 * tried);
      }
    },
  };
}

function asPull({ number, html_url, state, merged, head, base }: z.infer<typeof pullShape>): Pull {
  const shown = merged ? "MERGED" : state === "open" ? "OPEN" : "CLOSED";
  return { number, url: html_url, state: shown, branch: head.label, base: base.label, head: head.sha };
}
