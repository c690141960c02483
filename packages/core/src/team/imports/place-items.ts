import type { Tree } from "@dugout/memory";
import { type Draft, isFreeHandle } from "../../kernel/index.ts";
import { checkContent, faultOf, projectFolder, rulesFolder } from "../../memory/index.ts";
import type { Item } from "./item.ts";
import type { Entry } from "./source-record.ts";

export interface Placed {
  item: Item;
  /** Within the project's folder. */
  to: string;
  /** What the last import took of it. */
  entry: Entry | undefined;
}

/** Gives each item its place in the memory: the one that it had, or else one named after it. */
export function placeItems(
  draft: Draft,
  tree: Tree,
  found: Item[],
  entries: Entry[],
  into?: string,
): Placed[] {
  const { core, project } = draft;
  const byFrom = new Map(entries.map((entry) => [entry.from, entry]));
  const present = new Set(found.map(({ from }) => from));
  // An item that has moved within its source is known by its name.
  const orphans = new Map(entries.filter(({ from }) => !present.has(from)).map((entry) => [entry.to, entry]));
  const taken = new Set(entries.filter(({ from }) => present.has(from)).map(({ to }) => to));
  // Each goes on from the last one's number, since a source may hold thousands of one name.
  const tries = new Map<string, number>();
  // Half of the roster's places are left to the Coach.
  let room = Math.floor(core.settings.maxRules / 2) - tree.folder(rulesFolder(project)).fileCount;

  return found.map((given) => {
    const earlier = byFrom.get(given.from);
    const crowded = given.kind === "RULE" && (earlier ? earlier.kind !== "RULE" : room-- <= 0);
    const item = crowded ? asSkill(given) : given;
    let to = earlier?.kind === item.kind ? earlier.to : "";
    const namesakes = `${item.kind} ${item.name}`;
    while (!to) {
      const count = (tries.get(namesakes) ?? 0) + 1;
      tries.set(namesakes, count);
      const place = placeFor(draft, item, count > 1 ? `${item.name}-${count}` : item.name, into);
      if (!taken.has(place)) to = place;
    }
    taken.add(to);
    return {
      item: withoutUnfit(item, `${projectFolder(project)}/${to}`),
      to,
      entry: earlier ?? orphans.get(to),
    };
  });
}

function placeFor(draft: Draft, { kind }: Item, name: string, into?: string): string {
  if (kind === "SKILL") return `skills/${into ? `${into}/` : ""}${name}`;
  if (kind !== "AGENT") return `${kind === "RULE" ? "rules" : "docs"}/${name}.md`;
  const { directory, project } = draft;
  // A company's CEO is not this instance's, and a person's handle is no agent's.
  const usable = directory.rosterAgent(project, name) || isFreeHandle(draft, name, project);
  return `agents/${usable ? name : `${project.key.toLowerCase()}-${name}`.slice(0, 40).replace(/-$/, "")}`;
}

function asSkill(item: Item): Item {
  const notes = [...item.notes, "It becomes a skill, so that the roster has room for what it learns."];
  return { ...item, kind: "SKILL", files: item.asSkill ?? item.files, notes };
}

/** One file that the memory cannot hold does not keep a skill out. */
function withoutUnfit(item: Item, place: string): Item {
  if (item.kind !== "SKILL") return item;
  const [files, notes] = [new Map(item.files), [...item.notes]];
  for (const [path, { bytes }] of item.files) {
    const [fault] = path === "/SKILL.md" ? [] : faultOf(() => checkContent(place + path, bytes));
    if (!fault) continue;
    files.delete(path);
    notes.push(`Left out: ${fault.message.replace(`${place}/`, "")}`);
  }
  const programs = [...files].filter(
    ([path, { executable }]) => executable || /\.(sh|py|[cm]?[jt]s|rb|ps1)$/.test(path),
  );
  if (programs.length > 0)
    notes.push(
      `It has ${programs.length === 1 ? "a script" : `${programs.length} scripts`} that agents may run.`,
    );
  return { ...item, files, notes };
}
