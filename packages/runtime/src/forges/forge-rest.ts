import { refuse } from "@dugout/core/kernel";
import type { z } from "zod";
import { failingPartOf } from "./failing-part.ts";
import { type ForgeAccess, networkCause, refuseForForge } from "./forge-fault.ts";
import { ForgeFetch } from "./forge-fetch.ts";

const PAGE = 100;
const MAX_PAGES = 500;

/** `doing` ends the sentence "The forge would not…". */
export type Request = [doing: string, method: string, path: string, body?: object];

export interface Answer {
  status: number;
  headers: Headers;
  data: unknown;
  said: string;
}

/** The REST API of Gitea or of GitLab. Once told of a rate limit, it sends nothing until that has passed. */
export class ForgeRest {
  readonly http: ForgeFetch;
  private limitedUntil = new Date(0);

  constructor(
    readonly access: ForgeAccess,
    private readonly dialect: { name: string; authorization: string; pageSize: string },
  ) {
    this.http = new ForgeFetch(access);
  }

  /** Refuses only where no answer comes. */
  send(...request: Request): Promise<Answer> {
    return this.exchange(request, async (response) => {
      const { status, headers, statusText } = response;
      const data = (await response.json().catch(() => null)) as { message?: unknown; error?: unknown } | null;
      const said = data?.message ?? data?.error ?? statusText;
      return { status, headers, data, said: typeof said === "string" ? said : JSON.stringify(said) };
    });
  }

  async call<T>(shape: z.ZodType<T>, ...request: Request): Promise<T> {
    return this.parse(shape, request[0], await this.send(...request));
  }

  parse<T>(shape: z.ZodType<T>, doing: string, { status, data, said }: Answer): T {
    if (status >= 300) refuseForForge(this.access, doing, status, said);
    const parsed = shape.safeParse(data);
    return parsed.success
      ? parsed.data
      : refuseForForge(this.access, doing, status, `its answer is not ${this.dialect.name}'s`);
  }

  /** An instance may cap its pages below what is asked for, so the headers say which is the last, or else a short page. */
  async pages<T>(
    shape: z.ZodType<T[]>,
    doing: string,
    path: string,
    enough?: (all: T[]) => boolean,
  ): Promise<T[]> {
    const all: T[] = [];
    for (let page = 1, size = 0; page <= MAX_PAGES; page++) {
      const query = `${path.includes("?") ? "&" : "?"}${this.dialect.pageSize}=${PAGE}&page=${page}`;
      const answer = await this.send(doing, "GET", path + query);
      const listed = this.parse(shape, doing, answer);
      all.push(...listed);
      const total = answer.headers.get("x-total-count");
      const last =
        answer.headers.get("x-next-page") === "" || (total !== null && all.length >= Number(total));
      if (last || listed.length === 0 || listed.length < size || enough?.(all)) return all;
      size = listed.length;
    }
    refuseForForge(this.access, doing, 200, `it has more than ${MAX_PAGES} pages`);
  }

  /** Null where there is no such log. */
  async failingPart(path: string): Promise<string | null> {
    const doing = "show the log";
    const { status, part } = await this.exchange([doing, "GET", path], async (response) => ({
      status: response.status,
      part: await failingPartOf(response.body),
    }));
    if (status === 404) return null;
    return status === 200 ? part : refuseForForge(this.access, doing, status, "");
  }

  private async exchange<T>(
    [doing, method, path, body]: Request,
    read: (response: Response) => Promise<T>,
  ): Promise<T> {
    const { access } = this;
    try {
      if (access.now() >= this.limitedUntil) {
        const response = await this.http.fetch(access.apiUrl + path, {
          method,
          headers: {
            authorization: `${this.dialect.authorization} ${access.token}`,
            "content-type": "application/json",
          },
          body: body ? JSON.stringify(body) : null,
        });
        if (response.status !== 429) return await read(response);
        await response.body?.cancel();
        const seconds = Number(response.headers.get("retry-after")) || 60;
        this.limitedUntil = new Date(access.now().getTime() + seconds * 1000);
      }
    } catch (error) {
      refuseForForge(access, doing, undefined, networkCause(error));
    }
    refuse(
      "UNAVAILABLE",
      `The project's token has reached ${this.dialect.name}'s rate limit. Try again after ${this.limitedUntil.toISOString()}.`,
    );
  }
}
