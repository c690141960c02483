import { type Section, taskKey } from "../../board/index.ts";
import {
  type Actor,
  type Core,
  type Directory,
  idsOf,
  type Project,
  type ReviewChange,
  type Run,
  type Task,
} from "../../kernel/index.ts";
import {
  customPromptPath,
  fileAt,
  filesUnder,
  type LearnedRule,
  parseInstructions,
  projectFolder,
  promptPath,
  readRules,
  readSharedRules,
  readTexts,
  skillFiles,
} from "../../memory/index.ts";
import { memoryOfRun } from "../lessons/memory-of-run.ts";
import { partnersIn } from "../lessons/partners.ts";
import { proposedRules, rejectedRules } from "../lessons/rejected-rules.ts";
import { caughtOn, citedIn, missedOn, openMisses, ruleRecordsOf } from "../lessons/rule-record.ts";
import { clip, fitTogether, sizeOf } from "./briefing-budget.ts";
import { trialOutcomes } from "./trial-outcomes.ts";

const LIST_BYTES = 3000;
const MISSES_SHOWN = 3;

/**
 * What the agents of a review are told, and what they may not be taught, within `room` bytes. Rules come before prompts.
 * A `clean` task, which nobody corrected, seldom teaches anything, so there the prompts are only named.
 */
export async function teamMemory(
  core: Core,
  directory: Directory,
  { run, agents, section, clean }: { run: Run; agents: Actor[]; section: Section; clean: boolean },
  room: number,
): Promise<string> {
  const project = directory.project(run.projectId);
  const memoryOf = await memoryOfRun(core, run);
  const homeOf = (agent: Actor | null): Project =>
    agent ? directory.project(agent.projectId as string) : project;
  const owners = [null, ...agents];
  const paths = owners.map((agent) => (agent ? promptPath(homeOf(agent), agent) : customPromptPath(project)));
  const [prompts, rules, rejected, waiting, partners] = await Promise.all([
    readTexts(
      core,
      owners.map((agent, index) => fileAt(memoryOf(homeOf(agent)), paths[index] as string)),
    ),
    Promise.all(owners.map((agent) => readRules(core, memoryOf(homeOf(agent)), homeOf(agent), agent))),
    rejectedRules(core, project),
    proposedRules(core, project, "WAITING"),
    partnersIn(core, directory, memoryOf(project), project),
  ]);
  const ids = rules.flat().map(({ id }) => id);
  const records = await ruleRecordsOf(core, ids);
  const recordOf = (id: string): ReviewChange[] => records[ids.indexOf(id)] ?? [];
  const partnersOf = (id: string): string[] =>
    idsOf(partners.get(id) ?? []).filter((other) => ids.includes(other));

  const list = (heading: string, lines: string[]): string[] =>
    lines.length > 0
      ? [clip(section(heading, lines.map((line) => `- ${line}`).join("\n")), LIST_BYTES, "Dugout")]
      : [];
  const files = [
    ...skillFiles(memoryOf(project), project),
    ...filesUnder(memoryOf(project), `${projectFolder(project)}/docs`),
  ];
  const here = owners.filter((agent) => homeOf(agent) === project);
  const shared = await Promise.all(
    here.map((agent) => readSharedRules(core, memoryOf(project), project, agent)),
  );
  const lists = [
    ...list(
      "rules that other projects share, which you may only credit or miss",
      shared
        .flat()
        .map(
          ({ id, text, share }) =>
            `${id}${share.handle ? `, for @${share.handle}` : ""}: ${JSON.stringify(text)}`,
        ),
    ),
    ...list(
      "rules that were ignored as they read now: reword each in this review, unless no wording would have helped",
      await describeMisses(
        core,
        directory,
        project,
        rules.flat().map((rule) => ({ rule, record: recordOf(rule.id) })),
      ),
    ),
    ...list(
      "rules that people rejected, which you may not write again",
      rejected.map(({ text }) => JSON.stringify(text)),
    ),
    ...list(
      "outcomes of trials, which replay cases to measure a change",
      await trialOutcomes(core, directory, run),
    ),
    ...list(
      "rules that wait for approval",
      waiting.map(({ path, text }) => `${path}: ${JSON.stringify(text)}`),
    ),
    ...list(
      "skills and documents, which read_memory reads",
      files.map(({ path }) => path),
    ),
  ];

  const name = (agent: Actor | null): string => (agent ? `@${agent.handle}` : "the whole roster");
  const books = owners.map((agent, index) => {
    const own = rules[index] ?? [];
    const heading = `learned rules of ${name(agent)}: ${own.length} of at most ${core.settings.maxRules}`;
    return section(
      heading,
      own.map((rule) => describeRule(rule, recordOf(rule.id), partnersOf(rule.id))).join("\n"),
    );
  });
  if (clean) {
    const unread = section("what they are told: read it before you add a rule", paths.join("\n"));
    const taught = books.filter((_, index) => rules[index]?.length);
    const shown =
      taught.length > 0 ? taught : [section(`learned rules of ${owners.map(name).join(", ")}`, "None yet.")];
    const left = room - sizeOf([unread, ...lists, ...shown.map(() => "")].join("\n\n"));
    return [unread, ...fitTogether(shown, left, "read_memory"), ...lists].join("\n\n");
  }
  const told = owners.map((agent, index) =>
    section(`what ${name(agent)} is told: ${paths[index]}`, parseInstructions(prompts[index] ?? "").text),
  );
  const separators = 2 * (lists.length + owners.length * 2);
  const left = room - sizeOf(lists.join("")) - separators;
  const shownBooks = fitTogether(
    books,
    left - Math.min(sizeOf(told.join("")), Math.floor(left / 4)),
    "read_memory",
  );
  const shownPrompts = fitTogether(told, left - sizeOf(shownBooks.join("")), "read_memory");
  return [...shownPrompts.flatMap((prompt, index) => [prompt, shownBooks[index]]), ...lists].join("\n\n");
}

function describeRule(
  { id, text, cost, marked, tasks }: LearnedRule,
  record: ReviewChange[],
  partners: string[],
): string {
  const [catches, misses] = [caughtOn(record).length, missedOn(record).length];
  const notes = [
    tasks.length > 0 && `from ${tasks.slice(-3).join(", ")}`,
    cost && `costs ${JSON.stringify(cost)}`,
    catches > 0 && `catches: ${catches}`,
    misses > 0 && `misses: ${misses}`,
    marked && `marked on ${marked}`,
    partners.length > 0 && `judged with ${partners.join(" and ")}`,
  ].filter(Boolean);
  return `- ${id}: ${JSON.stringify(text)}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
}

async function describeMisses(
  core: Core,
  directory: Directory,
  project: Project,
  rules: { rule: LearnedRule; record: ReviewChange[] }[],
): Promise<string[]> {
  const ignored = rules
    .map(({ rule, record }) => ({ rule, misses: openMisses(record, rule).slice(-MISSES_SHOWN) }))
    .filter(({ misses }) => misses.length > 0);
  const tasks = await core.db.byIds(
    "Task",
    ignored.flatMap(({ misses }) => missedOn(misses)),
  );
  return ignored.map(({ rule, misses }) => {
    const places = misses.map((miss) => {
      const task = tasks.get(miss.taskId) as Task;
      if (task.projectId !== project.id) return "a task of another project";
      const evidence =
        miss.projectId === project.id ? ` (evidence ${citedIn([miss]).slice(0, 2).join(", ")})` : "";
      return taskKey(directory, task) + evidence;
    });
    return `${rule.id}: on ${places.join(" and ")}`;
  });
}
