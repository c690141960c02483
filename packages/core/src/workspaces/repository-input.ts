import { z } from "zod";
import { type Forge, refuse, text } from "../kernel/index.ts";

export const token = text(4000)
  .trim()
  .regex(/^[!-~]*$/, "holds spaces or characters that no token has. Copy it again");

export const branchName = text(200)
  .trim()
  .regex(
    /^(?![-/.])(?!.*(\.\.|\/\/|\/\.|@\{))[^\p{Cc} ~^:?*[\\]+(?<![/.]|\.lock)$/u,
    "is no name for a Git branch",
  );

export interface RepositoryAddress {
  /** Without a password. */
  url: string;
  username: string | null;
  password: string | null;
  /** Where the forge's pages would be. Null for a folder. */
  site: URL | null;
}

/** An http, https or ssh URL, `user@host:path`, or an absolute path. */
export function parseAddress(written: string): RepositoryAddress {
  if (/^(\/|file:\/\/\/)\P{Cc}+$/u.test(written))
    return { url: written, username: null, password: null, site: null };
  if (/^(~|\.\.?(\/|$))/.test(written))
    refuse("BAD_INPUT", "A folder's `url` is its whole path on the server, like /home/me/app.");
  const [, host, path] = /^(?:\w[\w.-]*@)?(\w[\w.-]*):(?!\/\/|:)(\S+)$/.exec(written) ?? [];
  const full = host ? `ssh://${host}/${path}` : written;
  const url = /^(https?|ssh):\/\/\w\S*$/i.test(full) && URL.canParse(full) ? new URL(full) : null;
  if (!url || url.search || url.hash || (url.protocol === "ssh:" && url.password))
    refuse("BAD_INPUT", "The `url` is no Git address. Give one like https://github.com/team/app.git.");
  const pages = url.pathname.replace(/(\.git)?\/*$/, "");
  if (url.protocol === "ssh:")
    return { url: written, username: null, password: null, site: new URL(`https://${url.hostname}${pages}`) };
  // A lone user name is how a token is usually pasted into a URL.
  const [username, password] = url.password ? [url.username, url.password] : ["", url.username];
  const decoded = (part: string): string | null =>
    new URLSearchParams(`v=${part.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("v") || null;
  return {
    url: url.origin + url.pathname.replace(/\/+$/, ""),
    username: decoded(username),
    password: decoded(password),
    site: new URL(url.origin + pages),
  };
}

/** Whether two addresses name one repository, by whichever protocol. */
export function isSamePlace(a: string, b: string): boolean {
  const [first, second] = [a, b].map((url) => {
    const { site } = parseAddress(url);
    return site
      ? (site.hostname + site.pathname).toLowerCase()
      : url.replace(/^file:\/\/|(\/\.git)?\/*$/g, "");
  });
  return first === second;
}

export function forgeAt(site: URL | null): Forge {
  if (site?.hostname === "github.com") return "GITHUB";
  if (site?.hostname === "gitlab.com") return "GITLAB";
  return ["codeberg.org", "gitea.com"].includes(site?.hostname ?? "") ? "GITEA" : "PLAIN";
}

/** The owner and name in a forge's address, and the root of its API unless an admin has `given` another. */
export function locateOnForge(
  url: string,
  forge: Forge,
  given: string | null = null,
): { owner: string; repo: string; apiUrl: string } {
  const { site } = parseAddress(url);
  const [, root, owner, repo] = /^(.*)\/([^/]+)\/([^/]+)$/.exec(site?.pathname ?? "") ?? [];
  if (!site || !owner || !repo)
    refuse(
      "BAD_INPUT",
      "On a forge the `url` ends in an owner and a name, like https://github.com/team/app.git.",
    );
  if (forge === "GITLAB") {
    // Its groups nest, so only the API's own address can tell that the site lies under a path.
    const prefix = given ? new URL(given).pathname.replace(/\/api\/v4$/, "") : "";
    const path = `${root}/${owner}`;
    const groups = path.startsWith(`${prefix}/`) ? path.slice(prefix.length) : path;
    return { owner: groups.slice(1), repo, apiUrl: given ?? `${site.origin}/api/v4` };
  }
  const own = `${site.origin}${root}/api/${forge === "GITHUB" ? "v3" : "v1"}`;
  return { owner, repo, apiUrl: given ?? (site.hostname === "github.com" ? "https://api.github.com" : own) };
}

/** The last part of an address, as a name for its repository. */
export function nameFrom(url: string): string {
  const last = /([^/:]*?)(\/?\.git)?\/*$/.exec(url.toLowerCase())?.[1] ?? "";
  return last.replace(/[^a-z0-9._-]+/g, "-").slice(0, 100) || "code";
}

export const repositoryFields = {
  name: text(100)
    .trim()
    .toLowerCase()
    .regex(/^[a-z0-9._-]+$/, "may hold only letters, digits, dots, - and _")
    .nullish(),
  url: text(2000).trim(),
  forge: z.enum(["GITHUB", "GITLAB", "GITEA", "PLAIN"]).nullish(),
  apiUrl: z
    .url({ protocol: /^https?$/, error: "is not an http or https address" })
    .refine((url) => !url.includes("@"), "holds a credential. Take it out, and give it as `token`")
    .nullish(),
  username: token.nullish(),
  token: token.nullish(),
  defaultBranch: branchName.nullish(),
};
