import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { FileList } from "../files/file-list.tsx";
import { Attachment } from "../files/use-uploads.ts";
import { LineNote, LineNotes } from "../review/line-notes.tsx";
import { RunnerRequest } from "../runners/runner-request.tsx";
import { paths } from "../shell/paths.ts";
import { useViewer } from "../shell/viewer.ts";
import { BranchCard } from "../task-page/branch-card.tsx";
import { Branch } from "../tasks/branch.ts";
import { HandBackActions, HandedBack } from "../tasks/hand-back-actions.tsx";
import { RunNow } from "../tasks/run-now.ts";
import { TaskLink } from "../tasks/task-link.tsx";
import { Composer } from "../threads/composer.tsx";
import { QuestionOptions } from "../threads/question-options.tsx";
import { Button, LinkButton } from "../ui/button.tsx";
import { useDraft } from "../ui/drafts.ts";
import { Markdown } from "../ui/markdown.tsx";
import { Problem, Sentence } from "../ui/problem.tsx";
import { Time } from "../ui/time.tsx";
import { GatheredLessons } from "./gathered-lessons.tsx";
import { inboxKinds } from "./inbox-kinds.ts";
import { ProposalCard } from "./proposal.tsx";

export const Item = graphql(
  `fragment Item on InboxItem {
    id kind text open read createdAt
    project { id key name }
    agent { __typename id handle name }
    run { id }
    proposal { id }
    trial { id }
    runnerRequest { id }
    entry { __typename id ... on Comment { body mentions options lines { ...LineNote } attachments { ...Attachment } } }
    task {
      ...HandedBack summary waitingOn
      viewerCanComment viewerCanEdit viewerCanReopen viewerCanReleaseHold
      project { id key }
      branch { ...Branch }
    }
  }`,
  [HandedBack, Attachment, Branch, LineNote],
);

export const MarkRead = graphql(
  `mutation MarkRead($items: [ID!]!) { markInboxRead(items: $items) { id read open } }`,
);

export function InboxItem({ item }: { item: ResultOf<typeof Item> }): ReactNode {
  const { id, task, entry, open, read } = item;
  const { name, icon: Icon, tone = "", answer } = inboxKinds[item.kind];
  const { globalAdmin } = useViewer();
  const markRead = useAction(MarkRead);
  const release = useAction(RunNow);
  const draft = `inbox:${id}`;
  const typed = useDraft(draft);
  const hasDraft = typed.value !== undefined;
  const [replying, setReplying] = useState(false);
  const writing = task?.viewerCanComment && (replying || hasDraft || (open && answer));
  const comment = entry?.__typename === "Comment" ? entry : undefined;
  const dismiss = (): void => void (read || markRead.run({ items: [id] }));

  return (
    <article
      className="inbox-item card"
      aria-label={`${name}: ${task?.key ?? item.project.name}`}
      tabIndex={-1}
    >
      <header>
        <span className={`chip ${open ? tone : ""}`}>
          <Icon />
          {name}
        </span>
        <span className="grow truncate task-title">
          {task ? <TaskLink task={task} entry={entry?.id} onClick={dismiss} /> : item.project.name}
        </span>
        <span className="faint">
          <Time at={item.createdAt} />
        </span>
        {open && !read && <span className="dot" role="img" aria-label="Unread" />}
      </header>
      <div className="card-body stack">
        {!item.proposal && (
          <p className={comment ? "faint" : undefined}>
            <Sentence text={item.text} />
          </p>
        )}
        {comment && <Markdown text={comment.body} mentions={comment.mentions} />}
        {open && item.kind === "REVIEW" && task?.summary && <Markdown text={task.summary} />}
        {open && (item.kind === "REVIEW" || item.kind === "CHECKS") && task?.branch && (
          <BranchCard task={task} branch={task.branch} withoutMerge />
        )}
        {comment && <LineNotes lines={comment.lines} mentions={comment.mentions} />}
        {comment && <FileList files={comment.attachments} />}
        {comment && task && (
          <QuestionOptions
            task={task.id}
            question={comment}
            open={open && item.kind === "QUESTION" && task.viewerCanComment}
          />
        )}
        {item.proposal && <ProposalCard id={item.proposal.id} />}
        {item.runnerRequest && <RunnerRequest request={item.runnerRequest.id} task={task?.id} />}
        {item.kind === "LESSON" && <GatheredLessons item={id} />}
        {!open && answer && hasDraft && (
          <div className="notice muted" role="status">
            <p className="grow">This has been settled meanwhile. You can still send what you wrote.</p>
            <Button small onClick={() => typed.set(undefined)}>
              Discard it
            </Button>
          </div>
        )}
        {writing && (
          <Composer
            task={task}
            draft={draft}
            submit={answer ?? "Reply"}
            replyTo={comment && { id: comment.id, isQuestion: answer === "Answer" }}
            onReplyEnd={() => {
              setReplying(false);
              dismiss();
            }}
          />
        )}
        <Problem refusal={release.refusal ?? markRead.refusal} />
        <div className="row wrap inbox-actions">
          {open && item.kind === "HAND_BACK" && task && <HandBackActions task={task} />}
          {open && item.kind !== "HAND_BACK" && task?.hold && task.viewerCanReleaseHold && (
            <Button small pending={release.pending} onClick={() => release.run({ task: task.id })}>
              Release the hold
            </Button>
          )}
          {item.run && (
            <LinkButton small href={paths.run(item.project.key, item.run.id)}>
              View the failed run
            </LinkButton>
          )}
          {open && item.kind.startsWith("BUDGET") && (
            <LinkButton small href={paths.budget(item.project.key)}>
              Change the budget
            </LinkButton>
          )}
          {open && item.agent && (
            <LinkButton small href={paths.agentAt(item.project.key, item.agent.handle)}>
              Open {item.agent.name}
            </LinkButton>
          )}
          {item.trial && (
            <LinkButton small href={paths.trial(item.project.key, item.trial.id)}>
              View the trial
            </LinkButton>
          )}
          {open && item.kind === "PROBLEM" && !task && !item.trial && globalAdmin && (
            <LinkButton small href={paths.settings}>
              Open settings
            </LinkButton>
          )}
          {task?.viewerCanComment && !writing && !item.proposal && !item.runnerRequest && (
            <Button small onClick={() => setReplying(true)}>
              Reply
            </Button>
          )}
          {open &&
            !read &&
            !answer &&
            !item.proposal &&
            !item.runnerRequest &&
            item.kind !== "HOLD" &&
            item.kind !== "HAND_BACK" && (
              <Button small onClick={dismiss}>
                Mark as read
              </Button>
            )}
        </div>
      </div>
    </article>
  );
}
