import { type Draft, idsOf, quoted, refuse } from "../kernel/index.ts";
import { starterText } from "../memory/index.ts";
import { fold } from "./fold.ts";
import { hiddenSources } from "./sql.ts";
import { updateIndex } from "./update-index.ts";

/** A shorter sentence is as likely to be a common phrase. */
const LEAST_WORDS = 8;
const PROBE_WORDS = 12;

/**
 * The CEO and the Coach know HQ's prompts, and in a run of HQ every project. What they write in one project must
 * not repeat a sentence that its readers may not see. It catches copying, not retelling.
 */
export function refuseQuotations(draft: Draft): Promise<void> | undefined {
  const { viewer, directory, project } = draft;
  const fromHq = viewer?.run && viewer.actor.projectId === directory.hq.id;
  return fromHq && project.id !== directory.hq.id
    ? check(draft, viewer.actor.id, viewer.run?.projectId === directory.hq.id)
    : undefined;
}

async function check(draft: Draft, authorId: string, seesAll: boolean): Promise<void> {
  const { core, directory, project } = draft;
  const sentences = probesOf(textsWritten(draft, authorId));
  if (sentences.size === 0) return;
  const starters = await Promise.all(
    (["ceo", "coach"] as const).map((agent) => starterText(core, `hq/agents/${agent}/prompt.md`)),
  );
  const published = fold(starters.join("\n"));
  const probes = [...sentences.keys()].filter((probe) => !published.includes(probe));
  const others = seesAll
    ? idsOf(directory.rows.projects).filter((id) => id !== project.id && id !== directory.hq.id)
    : [];
  await updateIndex(core, [project.id, directory.hq.id, ...others]);

  const patterns = probes.map((probe) => `%${probe.replace(/[\\%_]/g, "\\$&")}%`);
  const hidden = await core.db.first(
    hiddenSources({ patterns, own: project.id, hq: directory.hq.id, others, authorId }),
  );
  if (!hidden) return;
  const source = hidden.projectId === directory.hq.id ? "HQ's prompts" : "another project";
  const sentence = quoted(sentences.get(probes[hidden.index] as string) as string);
  refuse(
    "FORBIDDEN",
    `${sentence} is from ${source}, which the readers of ${project.key} may not see. Leave it out.`,
  );
}

function textsWritten(draft: Draft, authorId: string): string[] {
  const comments = draft.findAdded("Entry", { kind: "COMMENT", authorId }).map(({ body }) => body);
  const changes = draft.findAdded("Entry", { kind: "CHANGE", authorId }).map(({ taskId }) => taskId);
  const tasks = draft.effects
    .changedIn("Task")
    .filter(
      (task) =>
        changes.includes(task.id as string) ||
        (task.creatorId === authorId && draft.effects.inserts("Task", task)),
    )
    .flatMap(({ title, description, rules, summary }) => [title, description, rules, summary]);
  const files = draft.effects.changedIn("MemoryFile").map(({ text }) => text);
  return [...comments, ...tasks, ...files].filter((text) => typeof text === "string");
}

/** The first and the last words of each sentence, as the index holds them, and the sentence. */
function probesOf(texts: string[]): Map<string, string> {
  const probes = new Map<string, string>();
  for (const sentence of texts.flatMap((text) => text.split(/\n|[.!?:;。！？](?:\s|$)|["“”«»]/))) {
    const words = fold(sentence.replace(/^[^\p{L}]+/u, ""))
      .trim()
      .split(" ");
    if (words.filter((word) => /\p{L}/u.test(word)).length < LEAST_WORDS) continue;
    for (const part of [words.slice(0, PROBE_WORDS), words.slice(-PROBE_WORDS)])
      probes.set(part.join(" "), sentence.trim());
  }
  return probes;
}
