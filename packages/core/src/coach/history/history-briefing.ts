import { type Section, sectionsFor } from "../../board/index.ts";
import type { Actor, Core, Directory, Project, Run } from "../../kernel/index.ts";
import { BRIEFING_BYTES, sizeOf } from "../briefing/briefing-budget.ts";
import { teamMemory } from "../briefing/team-memory.ts";
import { commentsOf, type PastComment, studyOfRun } from "./study.ts";

/** The rest of the briefing is for what the agents are told already. */
export const COMMENTS_BYTES = (BRIEFING_BYTES * 3) / 4;

/** Whom a study may teach. The CEO's rules reach every project, so one repository's reviews do not decide them. */
export function learnersIn(directory: Directory, project: Project): Actor[] {
  return directory.roster(project).filter((agent) => agent !== directory.coach && agent !== directory.ceo);
}

export async function historyBriefing(core: Core, directory: Directory, run: Run): Promise<string> {
  const { section, legend } = sectionsFor(core, run);
  const study = await studyOfRun(core, run);
  const project = directory.project(run.projectId);
  const start = `You are @coach, and this run is a study of ${study.pulls} merged pull requests of ${study.repository}, for ${project.key}. End with submit_lessons.\n\n${legend}`;
  const comments = commentsOf(study)
    .map((comment) => describeComment(comment, section))
    .join("\n\n");
  const team = { run, agents: learnersIn(directory, project), section, clean: false };
  const told = await teamMemory(core, directory, team, BRIEFING_BYTES - sizeOf(start + comments) - 4);
  return [start, told, comments].join("\n\n");
}

/** A pull request's title and code may be a stranger's, so they are quoted, and the title is given once. */
export function describeComment(
  { id, title, login, path, code, body }: PastComment,
  section: Section,
): string {
  const about = [
    `comment ${id} by ${login}`,
    id.endsWith(".1") && `in ${JSON.stringify(title)}`,
    path && `on ${JSON.stringify(path)}`,
    code && `at ${JSON.stringify(code)}`,
  ];
  return section(about.filter(Boolean).join(", "), body);
}
