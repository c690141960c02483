import { stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import { gzipSync } from "node:zlib";
import { graphql, type ResultOf } from "@dugout/client/graphql";
import { SetupError } from "../../setup-error.ts";
import { oneLine, printable, printableJson } from "../printable.ts";
import type { Connection } from "../remote/connect.ts";
import { type Listing, listFolder, readFiles } from "./read-folder.ts";

const GIT_URL = /^([a-z+]+:\/\/|[\w.-]+@[\w.-]+:)/i;
/** The server may fetch a repository for each of a package's pointers. */
const TIMEOUT_MS = 15 * 60_000;

const Importable = graphql(`query Importable($paths: [String!]!) { importablePaths(paths: $paths) }`);
const Import = graphql(`
  mutation Import($input: ImportMemoryInput!, $diff: Boolean!) {
    importMemory(input: $input) {
      source sourceCommit commit { oid } skipped { path reason }
      items { kind state from to description notes chosen files @include(if: $diff) { patch } }
    }
  }
`);

type Report = ResultOf<typeof Import>["importMemory"];
type Item = Report["items"][number];

const HEADINGS: Record<Item["state"], string> = {
  NEW: "New",
  UPDATED: "Changed at the source",
  UNCHANGED: "Unchanged",
  CONFLICT: "Written here, and kept unless you name them after --replace",
  DECLINED: "Left out, unless you name them after --only",
  GONE: "Gone from the source, and kept unless you name them after --replace",
  REFUSED: "Cannot be imported",
};

export interface SkillFlags {
  preview?: boolean;
  yes?: boolean;
  json?: boolean;
  diff?: boolean;
  ref?: string;
  name?: string;
  into?: string;
  only?: string[];
  replace?: string[];
}

export async function isSkillSource(source: string): Promise<boolean> {
  return GIT_URL.test(source) || Boolean((await stat(source).catch(() => null))?.isDirectory());
}

/** On a terminal it shows what it found and asks. In a script it imports. */
export async function importSkills(
  server: Connection,
  project: string,
  source: string,
  flags: SkillFlags,
): Promise<void> {
  const { ref, into, only, replace, diff = false } = flags;
  const listing = GIT_URL.test(source) ? null : await listFolder(source).catch(unreadable);
  const from = listing
    ? { name: flags.name ?? basename(resolve(source)), upload: await upload(server, project, listing) }
    : { url: source, ref };
  const send = async (preview: boolean, sourceCommit: string | null = null): Promise<Report> => {
    const input = { project, ...from, into, only, replace, preview, sourceCommit };
    const report = (await server.dugout.request(Import, { input, diff }, { timeoutMs: TIMEOUT_MS }))
      .importMemory;
    return { ...report, skipped: [...(listing?.skipped ?? []), ...report.skipped] };
  };

  const asks = Boolean(
    !flags.preview && !flags.yes && !flags.json && process.stdin.isTTY && process.stdout.isTTY,
  );
  const first = await send(asks || Boolean(flags.preview));
  if (flags.json) return console.log(printableJson(first));
  console.log(describe(first));
  const chosen = first.items.filter((item) => item.chosen);
  const what = countsOf(chosen);
  if (!what) return console.log("There is nothing to import.");
  if (flags.preview) return console.log(`Would import ${what}. Nothing has changed.`);
  if (asks && !(await confirm(`Import ${what} into ${project.toUpperCase()}?`)))
    return console.log("Nothing has changed.");
  const { commit, items } = asks ? await send(false, first.sourceCommit) : first;
  const done = countsOf(items.filter((item) => item.chosen)) || "nothing";
  console.log(`Imported ${done}${commit ? ` as commit ${commit.oid.slice(0, 7)}` : ""}.`);
}

/** Sends only the files that an import looks at, and answers with the upload's id. */
async function upload(
  { dugout, url, token }: Connection,
  project: string,
  listing: Listing,
): Promise<string> {
  const { importablePaths } = await dugout.request(Importable, { paths: [...listing.files.keys()] });
  const body = gzipSync(JSON.stringify(await readFiles(listing, importablePaths).catch(unreadable)));
  const response = await fetch(`${url}/files?${new URLSearchParams({ project, name: "import.json.gz" })}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body,
  }).catch(() => null);
  const answer = (await response?.json().catch(() => null)) as {
    id?: string;
    errors?: { message: string }[];
  } | null;
  if (answer?.id) return answer.id;
  throw new SetupError(
    answer?.errors?.[0]?.message ??
      `The folder could not be sent to ${url}. Check any proxy's limit on size.`,
  );
}

function unreadable(error: NodeJS.ErrnoException): never {
  throw error.path
    ? new SetupError(`${oneLine(error.path)} cannot be read (${error.code}). Check its permissions.`)
    : error;
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^\s*y(es)?\s*$/i.test(answer);
}

function describe({ source, sourceCommit, items, skipped }: Report): string {
  const lines = [oneLine(`${source}${sourceCommit ? ` at ${sourceCommit.slice(0, 7)}` : ""}`)];
  for (const [state, heading] of Object.entries(HEADINGS)) {
    const group = items.filter((item) => item.state === state);
    if (group.length === 0) continue;
    lines.push("", `${heading}: ${group.length}`);
    for (const { to, from, notes, chosen, files } of group) {
      if (state === "UNCHANGED" && !chosen) continue;
      lines.push(
        oneLine(`${chosen ? "+" : " "} ${state === "REFUSED" ? from : to}`),
        ...notes.map((note) => `    ${oneLine(note)}`),
      );
      for (const { patch } of files ?? []) lines.push(printable(patch));
    }
  }
  if (skipped.length > 0)
    lines.push(
      "",
      "Files that are passed over:",
      ...skipped.map(({ path, reason }) => oneLine(`  ${path}: ${reason}`)),
    );
  return `${lines.join("\n")}\n`;
}

function countsOf(items: Item[]): string {
  return [...new Set(items.map(({ kind }) => kind))]
    .map((kind) => {
      const { length } = items.filter((item) => item.kind === kind);
      return `${length.toLocaleString("en")} ${kind.toLowerCase()}${length > 1 ? "s" : ""}`;
    })
    .join(", ");
}
