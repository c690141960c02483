import { TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { FileList } from "../files/file-list.tsx";
import { Attachment } from "../files/use-uploads.ts";
import { useViewer } from "../shell/viewer.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/fields.tsx";
import { Problem } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";

const Written = graphql(
  `fragment Written on ThreadEntry {
    __typename id author { __typename id name }
    ... on Comment { body options lines { path body } attachments { ...Attachment } }
    ... on Change { field after }
    ... on Notice { text }
  }`,
  [Attachment],
);

// One query, so that the version is that of the words which are shown.
const Asked = graphql(
  `query AskedTask($id: ID!) {
    task(id: $id) {
      id title description rules summary creator { __typename id name } attachments { ...Attachment }
      runnerRequests { id version related }
      thread(last: 200) { pageInfo { hasPreviousPage startCursor } nodes { ...Written } }
    }
  }`,
  [Attachment, Written],
);

const Earlier = graphql(
  `query AskedEarlier($id: ID!, $before: String) {
    task(id: $id) {
      id thread(last: 200, before: $before) { pageInfo { hasPreviousPage startCursor } nodes { ...Written } }
    }
  }`,
  [Written],
);

const Answer = graphql(`
  mutation AnswerRunnerRequest($request: ID!, $approve: Boolean!, $version: String, $reason: String) {
    answerRunnerRequest(request: $request, approve: $approve, version: $version, reason: $reason)
  }
`);

type Task = ResultOf<typeof Asked>["task"];

/** What would run on the viewer's machine, and their answer. Only a retrospective has no task. */
export function RunnerRequest({
  request,
  task: id,
}: {
  request: string;
  task: string | undefined;
}): ReactNode {
  const { data, refusal } = useRead(
    Asked,
    { id: id ?? "" },
    { pause: !id, on: [`task:${id}`, `thread:${id}`] },
  );
  const answer = useAction(Answer);
  const [read, setRead] = useState<string>();
  const [reason, setReason] = useState<string>();
  const { version, related = [] } = data?.task.runnerRequests.find((each) => each.id === request) ?? {};
  if (read === undefined && version) setRead(version);
  if (id && !data) return <Waiting refusal={refusal} />;
  const hasGrown = version !== undefined && version !== read;
  return (
    <div className="stack">
      {data ? (
        <Words task={data.task} related={related} />
      ) : (
        <p className="muted">It reads the week's tasks, whoever wrote them.</p>
      )}
      {hasGrown && (
        <div className="notice warn" role="status">
          <TriangleAlert />
          <p className="grow">Somebody has added to this since you opened it.</p>
          <Button
            small
            onClick={() => {
              setRead(version);
              answer.reset();
            }}
          >
            I have read it
          </Button>
        </div>
      )}
      {reason !== undefined && (
        <TextField
          label="Why not?"
          hint="Optional. It goes on the thread."
          autoFocus
          value={reason}
          onChange={setReason}
        />
      )}
      <Problem refusal={hasGrown ? undefined : answer.refusal} />
      <div className="row wrap">
        {reason === undefined ? (
          <>
            <Button
              small
              look="primary"
              disabled={hasGrown || (Boolean(id) && !read)}
              pending={answer.pending}
              onClick={() => answer.run({ request, approve: true, version: read })}
            >
              Run it on my machine
            </Button>
            <Button small onClick={() => setReason("")}>
              Decline…
            </Button>
          </>
        ) : (
          <>
            <Button
              small
              look="danger"
              pending={answer.pending}
              onClick={() => answer.run({ request, approve: false, reason })}
            >
              Decline
            </Button>
            <Button small look="quiet" onClick={() => setReason(undefined)}>
              Back
            </Button>
          </>
        )}
      </div>
    </div>
  );
}

function Words({ task, related }: { task: Task; related: readonly string[] }): ReactNode {
  return (
    <section className="runner-words" aria-label="What the agent will read">
      <Said
        heading={`Filed by ${task.creator?.name ?? "Dugout"}`}
        text={`${task.title}\n\n${task.description}`}
      />
      <FileList files={task.attachments} />
      <Said heading="Rules" text={task.rules} />
      <Said heading="Summary" text={task.summary} />
      <Said heading="Related tasks" text={related.join("\n")} />
      <Entries task={task.id} thread={task.thread} />
    </section>
  );
}

/** One page of the thread, under all the pages before it. */
function Entries({ task, thread: { pageInfo, nodes } }: { task: string; thread: Task["thread"] }): ReactNode {
  const viewer = useViewer();
  const { data, refusal } = useRead(
    Earlier,
    { id: task, before: pageInfo.startCursor },
    { pause: !pageInfo.hasPreviousPage, on: [`edits:${task}`] },
  );
  return (
    <>
      {pageInfo.hasPreviousPage &&
        (data ? <Entries task={task} thread={data.task.thread} /> : <Waiting refusal={refusal} />)}
      {nodes.map((entry) => entry.author?.id !== viewer.id && <Added key={entry.id} entry={entry} />)}
    </>
  );
}

/** Without the server's own notices, and agents' changes, which the task as it stands shows. */
function Added({ entry }: { entry: Task["thread"]["nodes"][number] }): ReactNode {
  const name = entry.author?.name ?? "Dugout";
  if (entry.__typename === "Notice") return entry.author && <Said heading={name} text={entry.text} />;
  if (entry.__typename === "Change") {
    const field = entry.field.toLowerCase().replaceAll("_", " ");
    return (
      entry.author?.__typename === "Person" && (
        <Said heading={`${name} changed the ${field}`} text={entry.after ?? "(none)"} />
      )
    );
  }
  return (
    <div>
      <Said
        heading={`${name} wrote`}
        text={[entry.body, ...entry.options, ...entry.lines.map(({ path, body }) => `${path}: ${body}`)].join(
          "\n",
        )}
      />
      <FileList files={entry.attachments} />
    </div>
  );
}

/** As the agent gets it. Rendered Markdown can hide words from a person, and so can characters without a shape. */
function Said({ heading, text }: { heading: string; text: string }): ReactNode {
  const visible = text
    .trim()
    .replace(
      /(?![\u200d\ufe0f])\p{Default_Ignorable_Code_Point}/gu,
      (each) => `⟨U+${each.codePointAt(0)?.toString(16).toUpperCase()}⟩`,
    )
    .replace(/\n\s*\n\s*\n/g, "\n\n");
  return (
    visible && (
      <div>
        <p className="faint">{heading}</p>
        <p className="runner-said">{visible}</p>
      </div>
    )
  );
}
