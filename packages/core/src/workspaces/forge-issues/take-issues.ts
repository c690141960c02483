import {
  type CodeRepository,
  type Core,
  idsOf,
  isDue,
  perNode,
  secondsAfter,
  storableDeep,
  write,
} from "../../kernel/index.ts";
import { causeOf } from "../cause-of.ts";
import type { Issue, Writers } from "../forge.ts";
import { machineOf } from "../machine.ts";
import { locateOnForge } from "../repository-input.ts";
import { fileIssue } from "./file-issue.ts";
import { changeIssueWatch, defaultIssueWatch } from "./issue-watch.ts";

const LOOK_SECONDS = 60;
const LONGEST_PAUSE_SECONDS = 3600;
/** Each costs a few requests, so labelling hundreds at once is spread over the looks that follow. */
const ISSUES_AT_A_LOOK = 10;

interface Looks {
  /** The repository's row and label. When those change, it starts afresh. */
  settings: string;
  next: Date;
  failures: number;
  cursor: string | null;
  /** Issues whose label is not a writer's, as they stood when that was found, and whether it was found twice. */
  passedOver: Map<string, { activity: string; sure: boolean }>;
}

const looksOf = perNode(() => new Map<string, Looks>());

export function issueId({ url, forge, apiUrl }: CodeRepository, issue: Issue): string {
  return `${new URL(locateOnForge(url, forge, apiUrl).apiUrl).host} ${issue.id}`;
}

/** Makes tasks of the issues that somebody with write access has labelled. A look that finds none is one request. */
export async function takeIssues(core: Core, stopping: AbortSignal): Promise<void> {
  const repositories = await core.db.prisma.codeRepository.findMany({
    where: { forge: { not: "PLAIN" } },
    orderBy: { id: "asc" },
  });
  if (repositories.length === 0) return;
  const watches = await core.db.byIds("IssueWatch", idsOf(repositories));
  const directory = await core.directories.known();
  for (const repository of repositories) {
    const { id, projectId } = repository;
    const { label, problem } = watches.get(id) ?? defaultIssueWatch(id);
    if (stopping.aborted || !label || directory.projects.get(projectId)?.archived !== false) continue;
    const [now, settings] = [core.clock.now(), JSON.stringify([repository, label])];
    if (looksOf(core).get(id)?.settings !== settings)
      looksOf(core).set(id, { settings, next: now, failures: 0, cursor: null, passedOver: new Map() });
    const looks = looksOf(core).get(id) as Looks;
    // Saving the label clears the problem, and so asks for a look now.
    if (!isDue(looks.next, now, LONGEST_PAUSE_SECONDS) && (problem || looks.failures === 0)) continue;

    const cause = await look(core, repository, label, looks).then(() => null, causeOf);
    looks.failures = cause ? looks.failures + 1 : 0;
    looks.next = secondsAfter(now, Math.min(LOOK_SECONDS * 2 ** looks.failures, LONGEST_PAUSE_SECONDS));
    if (cause === problem || stopping.aborted) continue;
    await write(core, projectId, async (draft) => {
      if (await draft.row("CodeRepository", id)) await changeIssueWatch(draft, id, { problem: cause });
    });
  }
}

async function look(core: Core, repository: CodeRepository, label: string, looks: Looks): Promise<void> {
  const forge = (await machineOf(core)).remote(repository).forge?.issues;
  if (!forge) return;
  const { issues, cursor } = storableDeep(await forge.labelled(label, looks.cursor));
  const taken = await core.db.byIds(
    "ForgeIssue",
    issues.map((issue) => issueId(repository, issue)),
  );
  const isNews = (issue: Issue): boolean => {
    const passed = looks.passedOver.get(issue.id);
    return !taken.has(issueId(repository, issue)) && !(passed?.sure && passed.activity === issue.activity);
  };
  // Those never seen come first, so that strangers who keep stirring their own issues hold up no other.
  const seen = ({ id }: Issue): number => Number(looks.passedOver.has(id));
  const news = issues.filter(isNews).sort((a, b) => seen(a) - seen(b));
  const writers: Writers = new Map();
  for (const issue of news.slice(0, ISSUES_AT_A_LOOK)) {
    const labeller = await forge.labeller(issue.number, label, writers);
    if (labeller) {
      const notes = storableDeep(await forge.notes(issue, writers));
      const labelled = { ...issue, id: issueId(repository, issue), labeller, notes };
      await write(core, repository.projectId, (draft) => fileIssue(draft, repository, labelled));
      continue;
    }
    // Forges count in seconds, so a writer's label in the same second as a stranger's shows only on a second reading.
    const sure = looks.passedOver.get(issue.id)?.activity === issue.activity;
    looks.passedOver.set(issue.id, { activity: issue.activity, sure });
  }
  if (news.length <= ISSUES_AT_A_LOOK) looks.cursor = cursor;
}
