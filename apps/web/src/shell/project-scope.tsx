import { type ReactNode, useEffect, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { announce } from "../api/topics.ts";
import { ask } from "../api/use-action.ts";
import { useLive } from "../api/use-live.ts";
import { useRead } from "../api/use-read.ts";
import { TaskRow } from "../tasks/task-row.ts";
import { Waiting } from "../ui/states.tsx";
import { ArchivedBanner } from "./archived.tsx";
import { Page } from "./page.tsx";
import { ProjectContext, ProjectQuery, rememberProject } from "./project.ts";

const Cursors = graphql(`
  query Cursors($key: String!) { project(key: $key) { id eventCursor } }
`);

const Events = graphql(
  `subscription Events($project: String!, $after: String) {
    taskEvents(project: $project, after: $after) {
      cursor type
      task { ...TaskRow parent { id subtaskCount openSubtaskCount waitingOn } }
      entry { __typename id ... on Change { field } }
    }
  }`,
  [TaskRow],
);

const Commits = graphql(`
  subscription Commits($project: String!) { memoryCommits(project: $project) { oid } }
`);

const listedBy = [
  "STATUS",
  "PRIORITY",
  "ASSIGNEE",
  "PARENT",
  "CADENCE",
  "REVIEWER",
  "LABELS",
  "DUE_DATE",
  "TAKER",
];

/** Keeps one project live for the pages inside it. They start reading after its cursor, so they miss nothing. */
export function ProjectScope({
  projectKey,
  children,
}: {
  projectKey: string;
  children: ReactNode;
}): ReactNode {
  const { data, refusal } = useRead(ProjectQuery, { key: projectKey }, { on: ["memory", "inbox"] });
  const [start, setStart] = useState<{ after?: string }>();
  const project = data?.project;
  const pause = !start || !project;

  useEffect(() => {
    void cursorOf(projectKey).then((cursor) => setStart(cursor ?? {}));
  }, [projectKey]);
  useEffect(() => {
    if (project) rememberProject(project.key);
  }, [project]);

  useLive(
    Events,
    { project: projectKey, after: start?.after },
    {
      pause,
      onData: spread,
      resume: ({ taskEvents }) => ({ after: taskEvents.cursor }),
      restart: () => cursorOf(projectKey),
    },
  );
  useLive(Commits, { project: projectKey }, { pause, onData: () => announce("memory") });

  if (pause) {
    return (
      <Page title={projectKey}>
        <Waiting refusal={refusal} />
      </Page>
    );
  }
  return (
    <ProjectContext value={project}>
      {project.archived && <ArchivedBanner />}
      {children}
    </ProjectContext>
  );
}

async function cursorOf(key: string): Promise<{ after: string } | undefined> {
  const { data } = await ask(Cursors, { key });
  return data && { after: data.project.eventCursor };
}

function spread({ taskEvents: { type, task, entry } }: ResultOf<typeof Events>): void {
  announce(`task:${task.id}`);
  if (task.parent) announce(`task:${task.parent.id}`);
  if (entry) announce(`thread:${task.id}`);
  if (type === "COMMENT_EDITED" || type === "COMMENT_DELETED") announce(`edits:${task.id}`);
  if (type === "CREATED" || (entry?.__typename === "Change" && entry.field === "BLOCKERS"))
    announce("blockers");
  if (type === "DELETED") announce("everything");
  // A change without an entry may be one of the order by hand.
  if (type === "CHANGED") announce(entry ? "updates" : "tasks");
  if (type === "RUN") announce("runs");
  if (type === "CREATED" || (entry?.__typename === "Change" && listedBy.includes(entry.field)))
    announce("tasks");
}
