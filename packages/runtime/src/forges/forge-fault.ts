import { refuse } from "@dugout/core/kernel";

/** What every forge's client is made from. */
export interface ForgeAccess {
  apiUrl: string;
  owner: string;
  repo: string;
  token: string;
  now(): Date;
  signal: AbortSignal;
}

/** Puts a forge's error into words with a fix. `status` is missing where there was no answer. */
export function refuseForForge(
  access: ForgeAccess,
  doing: string,
  status: number | undefined,
  said: string,
): never {
  const words = (access.token ? said.replaceAll(access.token, "***") : said)
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, 300)
    .replace(/\.$/, "");
  const { host } = new URL(access.apiUrl);
  if (!status)
    refuse(
      "UNAVAILABLE",
      `The forge at ${host} cannot be reached (${words}). Check that it is up, and the project's repository settings.`,
    );
  const name = `${access.owner}/${access.repo}`;
  const fix =
    status === 401
      ? "A global admin must give the project a valid token."
      : status === 403 || status === 404
        ? `Check that the project's token may ${/\bissue/.test(doing) ? `read and write the issues of ${name}` : `write to ${name} and its pull requests, and read its checks`}.`
        : status >= 500
          ? "Try again later."
          : "Mend that on the forge, then try again.";
  refuse(
    "UNAVAILABLE",
    `The forge at ${host} would not ${doing}: ${words || "no reason given"} (${status}). ${fix}`,
  );
}

/** The system's word for why a request got no answer. */
export function networkCause(error: unknown): string {
  const { cause, code, message } = error as NodeJS.ErrnoException;
  return cause ? networkCause(cause) : typeof code === "string" ? code : message;
}
