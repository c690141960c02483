import { hostname } from "node:os";
import { Dugout, DugoutError, pair } from "@dugout/client";
import { graphql } from "@dugout/client/graphql";
import { SetupError } from "../../setup-error.ts";
import { printJson, remark } from "../board/output.ts";
import { printable } from "../printable.ts";
import { readText } from "../read-text.ts";
import { defaultPort } from "../settings.ts";
import { connect, isExposed, serverAddress } from "./connect.ts";
import { type Login, readLogins, writeLogins } from "./logins.ts";

const identity = graphql(
  "{ viewer { handle name } viewerToken { id expiresAt readOnly project { key } } projects { key } }",
);
const revokeToken = graphql("mutation ($id: ID!) { revokeToken(id: $id) }");

export async function login(
  given: string | undefined,
  flags: { withToken?: boolean; project?: string },
): Promise<void> {
  const url = chosenServer(given) ?? `http://127.0.0.1:${defaultPort}`;
  if (isExposed(url)) remark("This address is not https, so anybody on the way can read your token.");
  const earlier = readLogins().find((each) => each.url === url);
  const fresh = flags.withToken
    ? { url, token: await tokenFromInput() }
    : earlier && (await isAccepted(earlier))
      ? earlier
      : { url, token: await pairedToken(url), paired: true };

  const { viewer, projects } = await new Dugout(fresh).request(identity);
  const keys = projects.map(({ key }) => key);
  const wanted = flags.project?.trim().toUpperCase();
  const project = [wanted, earlier?.project].find((key) => key && keys.includes(key));
  // A token that was made must be kept, whatever is wrong with `--project`.
  writeLogins([{ ...fresh, project }, ...readLogins().filter((each) => each.url !== url)]);
  if (earlier?.paired && flags.withToken && earlier.token !== fresh.token) await revoke(earlier);
  remark(`Signed in to ${url} as @${viewer.handle}.${project ? ` Your default project is ${project}.` : ""}`);
  if (process.env.DUGOUT_TOKEN?.trim()) remark("While DUGOUT_TOKEN is set, commands use that instead.");
  if (wanted && wanted !== project)
    throw new SetupError(`You have no project ${wanted}. Yours are: ${keys.join(", ") || "none"}.`);
}

export async function logout(given: string | undefined): Promise<void> {
  const url = chosenServer(given);
  const stored = readLogins().find((each) => each.url === url);
  if (!stored) throw new SetupError(`You are not signed in${url ? ` to ${url}` : ""}.`);
  writeLogins(readLogins().filter((each) => each.url !== url));
  if (stored.paired) await revoke(stored);
  remark(
    `Signed out of ${url}.${stored.paired ? "" : " The token that you gave is forgotten here, and not revoked."}`,
  );
}

export async function whoami({ json }: { json?: boolean }): Promise<void> {
  const { dugout, url, project = null } = connect();
  const { viewer, viewerToken: token, projects } = await dugout.request(identity);
  const keys = projects.map(({ key }) => key);
  if (json) return printJson({ url, ...viewer, token, project, projects: keys });
  const limits = [
    token?.readOnly && "only reads",
    token?.project && `reaches only ${token.project.key}`,
    token?.expiresAt && `expires at ${token.expiresAt}`,
  ].filter(Boolean);
  const lines = [
    `@${viewer.handle} (${viewer.name}) on ${url}`,
    `Projects: ${keys.map((key) => (key === project ? `${key} (default)` : key)).join(", ") || "none"}`,
    limits.length > 0 && `The token ${limits.join(", and ")}.`,
  ];
  console.log(printable(lines.filter(Boolean).join("\n")));
}

function chosenServer(given: string | undefined): string | undefined {
  if (given !== undefined) return serverAddress(given, "That");
  const variable = process.env.DUGOUT_URL?.trim();
  return variable ? serverAddress(variable, "DUGOUT_URL") : readLogins()[0]?.url;
}

async function tokenFromInput(): Promise<string> {
  if (process.stdin.isTTY) remark("Paste the token, then press Enter and Ctrl-D.");
  const token = (await readText("-")).trim();
  if (/^[!-~]+$/.test(token)) return token;
  throw new SetupError("Standard input holds no token. Make one on your account page, and pipe it in.");
}

function pairedToken(url: string): Promise<string> {
  return pair({
    url,
    name: `Command line on ${hostname()}`.slice(0, 100),
    onCode: ({ code, url: link }) =>
      remark(`Open this link, and confirm that it shows the code ${code}:\n\n  ${link}\n\nWaiting for you…`),
  });
}

const isRefusedToken = (error: unknown): boolean =>
  error instanceof DugoutError && error.code === "UNAUTHENTICATED";

async function isAccepted(stored: Login): Promise<boolean> {
  try {
    return Boolean(await new Dugout(stored).request(identity));
  } catch (error) {
    if (isRefusedToken(error)) return false;
    throw error;
  }
}

async function revoke(stored: Login): Promise<void> {
  const dugout = new Dugout(stored);
  try {
    const { viewerToken } = await dugout.request(identity);
    if (viewerToken) await dugout.request(revokeToken, { id: viewerToken.id });
  } catch (error) {
    if (!(error instanceof DugoutError)) throw error;
    if (!isRefusedToken(error))
      throw new SetupError(
        `The earlier token is forgotten here, but still works: revoke it at ${stored.url}/account. ${error.message}`,
      );
  }
}
