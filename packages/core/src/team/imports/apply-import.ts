import { type FileChange, sameFile } from "@dugout/memory";
import { addActor, type Draft, refuse, requireFreeHandle, textLimits } from "../../kernel/index.ts";
import { type Commit, commitChanges, MAX_FILE_BYTES, pendingOf, readContents } from "../../memory/index.ts";
import { commitRoster } from "../agents/commit-roster.ts";
import { itemKinds } from "./item.ts";
import { handleOf, type Planned } from "./plan-import.ts";
import { printRecord, type SourceRecord } from "./source-record.ts";

/** Hires the new agents, and commits everything else with the source's record. Null where nothing changes. */
export async function applyImport(
  draft: Draft,
  plan: Planned[],
  path: string,
  source: Omit<SourceRecord, "items" | "declined">,
): Promise<Commit | null> {
  const { core, directory, project } = draft;
  const chosen = plan.filter((item) => item.chosen);
  const hires = chosen.filter(
    ({ kind, to, changes }) =>
      kind === "AGENT" && changes.length > 0 && !directory.rosterAgent(project, handleOf(to)),
  );
  await hire(draft, hires, plan);

  const isAsAtSource = ({ state, changes }: Planned): boolean =>
    state === "UNCHANGED" && changes.length === 0;
  const items = plan.flatMap((item) => (item.chosen || isAsAtSource(item) ? item.taken : item.entry) ?? []);
  const declined = plan.filter(
    (item) => !item.chosen && !item.entry && ["NEW", "DECLINED"].includes(item.state),
  );
  const after = printRecord({ ...source, declined: declined.map(({ from }) => from), items });
  if (after.bytes.length > MAX_FILE_BYTES)
    refuse("TOO_LARGE", "The source has too many files for one record. Import one of its folders at a time.");
  const stored = (await pendingOf(draft)).tip.tree.file(path);
  const changes: FileChange[] = chosen
    .filter((item) => !hires.includes(item))
    .flatMap((item) => item.changes);
  if (!sameFile(stored, after) && (stored || items.length > 0))
    changes.push({ path, before: (await readContents(core, [stored]))(stored), after });

  const counts = itemKinds.flatMap((kind) => {
    const { length } = chosen.filter((item) => item.kind === kind);
    return length > 0 ? `${length} ${kind.toLowerCase()}${length > 1 ? "s" : ""}` : [];
  });
  const where = source.folder ? `${source.folder} in ${source.source}` : source.source;
  const subject =
    counts.length > 0
      ? `${stored ? "Update" : "Import"} ${counts.join(", ")} from ${where}`
      : `Note the state of ${where}`;
  return commitChanges(draft, changes, {
    message: source.commit ? `${subject}\n\nAt its commit ${source.commit}.` : subject,
  });
}

/** Managers first. One who is not hired, or is part of a circle, leaves its reports to the Captain. */
async function hire(draft: Draft, hires: Planned[], plan: Planned[]): Promise<void> {
  const { directory, project } = draft;
  if (hires.length > 0 && project.id === directory.hq.id)
    refuse(
      "BAD_INPUT",
      "HQ has only the CEO and the Coach. Leave the agents out, or import into another project.",
    );
  const ids = new Map(
    directory.roster(project).map(({ handle, id }) => [handle, handle === "captain" ? null : id]),
  );
  const waiting = new Set(hires);
  const take = async (item: Planned): Promise<void> => {
    if (!waiting.delete(item)) return;
    const manager = plan.find(({ agent }) => agent && agent.slug === item.agent?.reportsTo);
    if (manager) await take(manager);
    const handle = handleOf(item.to);
    requireFreeHandle(draft, handle, project);
    const agent = addActor(draft, {
      kind: "AGENT",
      projectId: project.id,
      handle,
      name: [...(item.agent?.name || handle)].slice(0, textLimits.name).join(""),
      managerId: (manager && ids.get(handleOf(manager.to))) ?? null,
    });
    ids.set(handle, agent.id);
    const files = item.changes.map(({ path, after }) => ({ path, content: after?.bytes ?? null }));
    await commitRoster(draft, agent, { message: `Hire @${handle}`, joins: { handle, files } });
  };
  for (const item of hires) await take(item);
}
