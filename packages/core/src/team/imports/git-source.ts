import { unescape as percentDecoded } from "node:querystring";
import { type Caller, type Project, refuse } from "../../kernel/index.ts";
import {
  type FetchedSource,
  machineOf,
  parseAddress,
  refName,
  repositoriesOf,
} from "../../workspaces/index.ts";
import { SOURCE_LIMITS } from "./source-files.ts";

const LONGEST_ADDRESS = 2000;
/** The page of a folder or a file on GitHub, GitLab or Gitea. */
const PAGE =
  /^(https?:\/\/[^/]+\/[^/]+\/.+?)\/(?:(?:-\/)?(?:tree|blob)|src\/(?:branch|tag|commit))\/([^/]+)(?:\/(.*))?$/i;

export interface GitPlace {
  /** Without a password. */
  url: string;
  username: string | null;
  token: string | null;
  /** Null for the default branch. */
  ref: string | null;
  /** Within the repository. */
  path: string;
}

export type FetchPlace = (place: GitPlace, pick: (paths: string[]) => string[]) => Promise<FetchedSource>;

/** A repository's address, or that of a page in it. */
export function parsePlace(written: string): GitPlace {
  if (!/^https?:\/\//i.test(written))
    refuse(
      "BAD_INPUT",
      "The server fetches only http and https addresses. Clone any other, and import the folder.",
    );
  if (written.length > LONGEST_ADDRESS)
    refuse("BAD_INPUT", `An address has at most ${LONGEST_ADDRESS} characters. Check it.`);
  const bare = written.replace(/[?#].*$/, "");
  const [, repository = bare, ref = null, path = ""] = PAGE.exec(bare) ?? [];
  const { url, username, password } = parseAddress(repository);
  return {
    url,
    username,
    token: password,
    ref: ref && percentDecoded(ref),
    path: percentDecoded(path).replace(/\/+$/, ""),
  };
}

/**
 * Fetches from public hosts. A private one is reached only where a global admin has named it: in `typed`, or as the
 * host of one of the project's repositories. An address in a fetched file names nothing.
 */
export function fetcherFor({ core, viewer }: Caller, project: Project, typed: GitPlace | null): FetchPlace {
  return async ({ url, username, token, ref }, pick) => {
    if (ref !== null && !refName.safeParse(ref).success)
      refuse("BAD_INPUT", "The `ref` is no name of a branch, a tag or a commit. Check it.");
    const named = [
      ...(await repositoriesOf(core, [project.id])).map((repository) => repository.url),
      ...(typed && viewer.actor.globalAdmin ? [typed.url] : []),
    ];
    const { origin } = new URL(url);
    const mayBePrivate = named.some((each) => parseAddress(each).site?.origin === origin);
    const request = { url, username, token, ref, mayBePrivate, pick, limits: SOURCE_LIMITS };
    return (await machineOf(core)).fetchSource(request);
  };
}
