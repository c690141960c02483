import { refuse } from "@dugout/core/kernel";
import { Octokit } from "@octokit/core";
import { type PaginateInterface, paginateRest } from "@octokit/plugin-paginate-rest";
import { type ForgeAccess, networkCause, refuseForForge } from "./forge-fault.ts";
import { ForgeFetch } from "./forge-fetch.ts";

interface RequestError {
  message: string;
  response?: { status: number; headers: Record<string, string | undefined> };
  /** Of GraphQL, whose errors come with the status 200. */
  errors?: { message: string }[];
}

/** GitHub and GitHub Enterprise Server. Once told of a rate limit, it sends nothing until that has passed. */
export class GitHubClient {
  readonly http: ForgeFetch;
  readonly octokit: Octokit & { paginate: PaginateInterface };
  /** The parameters that name the repository. */
  readonly at: { owner: string; repo: string };
  private limitedUntil = new Date(0);

  constructor(readonly access: ForgeAccess) {
    const silent = (): void => {};
    this.at = { owner: access.owner, repo: access.repo };
    this.http = new ForgeFetch(access);
    this.octokit = new (Octokit.plugin(paginateRest))({
      auth: access.token,
      baseUrl: access.apiUrl,
      userAgent: "dugout",
      log: { debug: silent, info: silent, warn: silent, error: silent },
      request: { fetch: this.http.fetch },
    });
  }

  /** `doing` ends the sentence "The forge would not…". Give no request that calls this in its turn. */
  async call<T>(doing: string, request: () => Promise<T>): Promise<T> {
    const outcome = await this.attempt(doing, [], request);
    return outcome as T;
  }

  /** An error with one of these statuses is returned, unless it is a rate limit. */
  async attempt<T>(doing: string, tolerated: number[], request: () => Promise<T>): Promise<T | Declined> {
    const { access } = this;
    try {
      if (access.now() >= this.limitedUntil) return await request();
    } catch (error) {
      const { response, message, errors } = error as RequestError;
      if (errors) refuseForForge(access, doing, 422, errors.map((each) => each.message).join(" "));
      if (!response) refuseForForge(access, doing, undefined, networkCause(error));
      const until = rateLimitEnd(response, message, access.now());
      const said = message.replace(/ - https?:\S+$/, "");
      if (!until && tolerated.includes(response.status)) return new Declined(response.status, said);
      if (!until) refuseForForge(access, doing, response.status, said);
      this.limitedUntil = until;
    }
    refuse(
      "UNAVAILABLE",
      `The project's token has reached GitHub's rate limit. Try again after ${this.limitedUntil.toISOString()}.`,
    );
  }
}

export class Declined {
  constructor(
    readonly status: number,
    readonly said: string,
  ) {}
}

/** As GitHub documents it: `retry-after`, else the reset of a spent allowance, else a minute for a secondary limit. */
function rateLimitEnd(
  { status, headers }: NonNullable<RequestError["response"]>,
  message: string,
  now: Date,
): Date | null {
  if (status !== 403 && status !== 429) return null;
  const inSeconds = (seconds: number): Date => new Date(now.getTime() + seconds * 1000);
  if (Number(headers["retry-after"]) > 0) return inSeconds(Number(headers["retry-after"]));
  const reset = Number(headers["x-ratelimit-reset"]);
  if (headers["x-ratelimit-remaining"] === "0" && reset > 0) return new Date(reset * 1000);
  return status === 429 || /rate limit/i.test(message) ? inSeconds(60) : null;
}
