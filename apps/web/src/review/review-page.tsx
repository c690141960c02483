import { GitBranch, ListTree, RefreshCw } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import { graphql } from "../api/graphql.ts";
import type { Refusal } from "../api/refusal.ts";
import { act, ask } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { LayoutTabs, useSplit } from "../diff/layout.tsx";
import { Page, Tabs } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { useParam, useSetParams } from "../shell/use-param.ts";
import { BranchState } from "../task-page/branch-card.tsx";
import { isAtWork } from "../tasks/branch.ts";
import { Button, IconButton, LinkButton } from "../ui/button.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { counted } from "../ui/numbers.ts";
import { Empty, Waiting } from "../ui/states.tsx";
import { ChangedFiles } from "./changed-files.tsx";
import { sentNotes } from "./notes.ts";
import {
  type Changes,
  ChangesQuery,
  type Reading,
  type ReviewedBranch,
  type ReviewedTask,
  ReviewQuery,
} from "./review-query.ts";
import { VerdictBar } from "./verdict-bar.tsx";

const MarkViewed = graphql(
  `mutation MarkBranchViewed($task: ID!, $head: String!) { markBranchViewed(task: $task, head: $head) { id } }`,
);

/** Beside the navigation and the tree, a narrower window leaves too little of each side. */
const SPLIT_FROM_WIDTH = 1500;
/** The server lists no more than this. */
const MOST_FILES = 3000;

export function ReviewPage(): ReactNode {
  const key = useParam("task").toUpperCase();
  const { data, refusal } = useRead(ReviewQuery, { key }, { on: (data) => [`task:${data?.task.id}`] });
  const task = data?.task;
  if (task?.branch) return <Review key={task.id} task={task} branch={task.branch} />;
  return (
    <Frame task={task}>
      {task ? (
        <Empty
          icon={GitBranch}
          title="No branch yet"
          action={<LinkButton href={paths.task(key)}>Open the task</LinkButton>}
        >
          The task gets a branch when an agent with a workspace first works on it.
        </Empty>
      ) : (
        <Waiting refusal={refusal} />
      )}
    </Frame>
  );
}

function Frame({
  task,
  toolbar,
  children,
}: {
  task: ReviewedTask | undefined;
  toolbar?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const project = useProject();
  const key = useParam("task").toUpperCase();
  const crumbs = [
    { label: project.name, href: paths.board(project.key) },
    { label: key, href: paths.task(key) },
  ];
  return (
    <Page
      title="Review"
      tabTitle={task && `Review ${key} ${task.title}`}
      crumbs={crumbs}
      toolbar={toolbar}
      width="full"
    >
      {children}
    </Page>
  );
}

function Review({ task, branch }: { task: ReviewedTask; branch: ReviewedBranch }): ReactNode {
  const setParams = useSetParams();
  const since = useParam("since") || null;
  const [head, setHead] = useState(branch.head);
  const [tries, setTries] = useState(0);
  const [listing, setListing] = useState(false);
  const stopListing = useCallback(() => setListing(false), []);
  const split = useSplit(SPLIT_FROM_WIDTH);
  const sent = useMemo(() => sentNotes(branch), [branch.comments]);
  const reading: Reading = useMemo(
    () => ({ task: task.id, project: task.project.key, head, since, canComment: task.viewerCanComment }),
    [task.id, task.project.key, head, since, task.viewerCanComment],
  );
  const [answer, setAnswer] = useState<{ of: Reading; changes?: Changes; refusal?: Refusal }>();
  useEffect(() => {
    let showing = true;
    void ask(ChangesQuery, { task: task.id, head, since }).then(({ data, refusal }) => {
      if (!showing) return;
      setAnswer({ of: reading, changes: data?.task.branch?.diff, refusal });
      if (data && task.viewerCanEdit) void act(MarkViewed, { task: task.id, head });
    });
    return () => {
      showing = false;
    };
  }, [reading, tries]);
  const { changes, refusal } = (answer?.of === reading && answer) || {};
  const files = changes?.files ?? [];
  const total = (name: "additions" | "deletions"): string =>
    files.reduce((sum, file) => sum + file[name], 0).toLocaleString("en");
  const lastLook = since ?? (head === branch.head ? branch.lastLook : null);

  const toolbar = (
    <>
      <IconButton
        small
        className="review-list-button"
        label="List the files"
        icon={ListTree}
        aria-pressed={listing}
        onClick={() => setListing(!listing)}
      />
      <Tabs
        label="Which changes"
        tabs={[
          { label: "All changes", href: paths.review(task.key), current: !since },
          ...(lastLook
            ? [
                {
                  label: "Since you last looked",
                  href: paths.review(task.key, { since: lastLook }),
                  current: Boolean(since),
                },
              ]
            : []),
        ]}
      />
      {head !== branch.head && (
        <Button
          small
          look="primary"
          icon={RefreshCw}
          onClick={() => {
            setHead(branch.head);
            setParams({ since: since ?? head });
          }}
        >
          Show the new commits
        </Button>
      )}
      <span className="grow" />
      {changes && (
        <span className="row faint wide-only">
          {counted(files.length, "file")} <span className="good">+{total("additions")}</span>
          <span className="bad">−{total("deletions")}</span>
        </span>
      )}
      <LayoutTabs split={split} />
    </>
  );
  return (
    <Frame task={task} toolbar={toolbar}>
      <div className="review">
        {changes ? (
          <ChangedFiles
            key={`${head} ${since}`}
            files={files}
            reading={reading}
            sent={sent}
            split={split}
            listing={listing}
            onPicked={stopListing}
          >
            <h2 className="review-title">{task.title}</h2>
            {task.summary && <Markdown text={task.summary} />}
            <BranchState task={task} branch={branch} reviewing />
            {isAtWork(task) && (
              <p className="notice warn">
                {task.assignee.name} is still working on this task, so more commits may come.
              </p>
            )}
            {changes.truncated && files.length >= MOST_FILES && (
              <p className="notice warn">
                Only the first {counted(files.length, "file")} are listed. Check the branch out to see the
                rest.
              </p>
            )}
            {files.length === 0 && (
              <p className="notice">
                {since ? "No file has changed since you last looked." : "The branch changes no file."}
              </p>
            )}
          </ChangedFiles>
        ) : (
          <Waiting refusal={refusal} retry={() => setTries(tries + 1)} />
        )}
        {changes && task.viewerCanComment && <VerdictBar task={task} branch={branch} head={head} />}
      </div>
    </Frame>
  );
}
