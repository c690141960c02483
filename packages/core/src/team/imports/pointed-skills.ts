import { hash } from "node:crypto";
import { posix } from "node:path";
import { readText } from "@dugout/memory";
import { giveWay, Refusal, refuse } from "../../kernel/index.ts";
import { type Fields, folderOf, sourcesOf, splitLoosely, textOf } from "../../memory/index.ts";
import type { SourceFiles } from "../../workspaces/index.ts";
import { skillOf } from "./find-items.ts";
import { type FetchPlace, type GitPlace, parsePlace } from "./git-source.ts";
import type { Item } from "./item.ts";
import { importablePaths, isSkillFile, SOURCE_LIMITS } from "./source-files.ts";

const MAX_REPOSITORIES = 20;
/** A longer text is the skill itself, which names a source only to give credit. */
const MAX_STUB = 1000;

interface Pointer {
  item: Item;
  fields: Fields;
  /** Null where it points within the source. */
  place: GitPlace | null;
  /** Of the file that is the skill's text. */
  path: string;
}

/**
 * A Paperclip package's skill is often a line or two, and a pointer to where the skill is. This puts the skill in the
 * pointer's place. One that cannot be had gets a fault, since the pointer alone would teach an agent nothing.
 */
export async function fetchPointed(items: Item[], own: SourceFiles, fetch: FetchPlace): Promise<void> {
  const groups = new Map<string, Pointer[]>();
  for (const item of items) {
    await giveWay();
    await noting([item], () => {
      const pointer = pointerOf(item);
      const key = `${pointer?.place?.url} ${pointer?.place?.ref}`;
      if (pointer) groups.set(key, [...(groups.get(key) ?? []), pointer]);
    });
  }
  let [asked, bytes] = [0, 0];
  for (const pointers of groups.values()) {
    const { place } = pointers[0] as Pointer;
    await noting(
      pointers.map(({ item }) => item),
      async () => {
        if (place && (++asked > MAX_REPOSITORIES || bytes > SOURCE_LIMITS.bytes))
          refuse(
            "TOO_LARGE",
            "The source points to more than one import fetches. Import its folders one at a time.",
          );
        const pick = (paths: string[]): string[] =>
          importablePaths(paths).filter((path) => pointers.some((pointer) => innerPath(pointer, path)));
        const fetched = place && (await fetch(place, pick));
        for (const file of fetched?.files.values() ?? []) bytes += file.bytes.length;
        own.skipped.push(
          ...(fetched?.skipped ?? []).map(({ path, reason }) => ({ path: `${place?.url}: ${path}`, reason })),
        );
        for (const pointer of pointers)
          await noting([pointer.item], () => replace(pointer, fetched ?? own, fetched?.commit));
      },
    );
  }
}

function pointerOf(item: Item): Pointer | null {
  const file = item.files.get("/SKILL.md");
  if (!file?.bytes.includes("sources")) return null;
  const { fields: all, body } = splitLoosely(readText(file.bytes) ?? "");
  const fields = sourcesOf(all).find(({ usage }) => usage === "referenced" || !body);
  if (!fields || body.length > MAX_STUB) return null;
  const [kind, repo, url, ref] = [fields.kind, fields.repo, fields.url, fields.commit ?? fields.ref].map(
    textOf,
  ) as [string, string, string, string];
  const address = /^[\w.-]+\/[\w.-]+$/.test(repo) ? `https://github.com/${repo}` : repo || url;
  const local = kind.startsWith("local");
  if (!local && !address) refuse("BAD_INPUT", "It points elsewhere, and names no repository.");
  const place = local ? null : parsePlace(address);
  const named = (local ? textOf(fields.path) : textOf(fields.path).replace(/^\/+/, "")) || place?.path || ".";
  const within = posix
    .normalize(local && named.startsWith(".") ? `${item.from}/${named}` : named)
    .replace(/\/$/, "");
  if (/^(\/|\.\.(\/|$))/.test(within))
    refuse("BAD_INPUT", `It points to ${named}, which is outside its source.`);
  const path = /\.mdc?$/i.test(within) ? within : posix.join(within, "SKILL.md");
  return { item, fields, path, place: place && { ...place, ref: ref || place.ref } };
}

/** Where a file goes within the skill. Undefined for one that is no part of it. */
function innerPath({ path }: Pointer, other: string): string | undefined {
  if (other === path) return "/SKILL.md";
  if (!isSkillFile(path)) return undefined;
  const folder = folderOf(path);
  // At the top of a repository, a skill's own files cannot be told from the rest but by these names.
  if (!folder) return /^(scripts|references|assets)\//.test(other) ? `/${other}` : undefined;
  return other.startsWith(`${folder}/`) ? other.slice(folder.length) : undefined;
}

function replace(pointer: Pointer, source: SourceFiles, commit?: string): void {
  const { item, fields, place, path } = pointer;
  const where = place ? `${path} in ${place.url} at ${commit}` : path;
  const main = source.files.get(path) ?? refuse("NOT_FOUND", `It points to ${where}, which is not there.`);
  const [sha256, blob] = [fields.sha256, fields.blob].map((value) => textOf(value).toLowerCase());
  if ((sha256 && sha256 !== hash("sha256", main.bytes)) || (blob && blob !== main.oid))
    refuse("CONFLICT", `It points to ${where}, which is not the file that its checksum names.`);
  const files = new Map(item.files);
  for (const [other, file] of source.files) {
    const inner = innerPath(pointer, other);
    if (inner) files.set(inner, file);
  }
  const skill = skillOf(files);
  const credit = [textOf(fields.attribution), textOf(fields.license) || "no licence named"]
    .filter(Boolean)
    .join(", ");
  Object.assign(item, { files: skill.files, description: skill.description, via: `${where} (${credit})` });
  item.notes.push(`Fetched from ${item.via}.`);
  if (place && place.ref !== commit) item.notes.push("It names no commit, so it may change at each import.");
}

async function noting(items: Item[], step: () => unknown): Promise<void> {
  try {
    await step();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    for (const item of items) item.fault = error.message;
  }
}
