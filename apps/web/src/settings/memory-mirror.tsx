import { GitBranch } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { announce } from "../api/topics.ts";
import { act, useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { counted } from "../ui/numbers.ts";
import { Problem, Warning } from "../ui/problem.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { useForm } from "../ui/use-form.ts";

const LOOK_MILLISECONDS = 3000;

const MirrorQuery = graphql(`
  query MemoryMirror { memoryMirror { id url branch username hasToken pushedOid pushedAt commitsBehind problem retryAt } }
`);
const Save = graphql(
  "mutation SetMemoryMirror($input: SetMemoryMirrorInput!) { setMemoryMirror(input: $input) { id } }",
);
const Push = graphql("mutation PushMemoryMirror { pushMemoryMirror { id } }");
const Remove = graphql("mutation RemoveMemoryMirror { removeMemoryMirror }");

type Mirror = NonNullable<ResultOf<typeof MirrorQuery>["memoryMirror"]>;

export function MemoryMirror(): ReactNode {
  const { data, refusal } = useRead(MirrorQuery, {}, { on: ["memory"] });
  const [editing, setEditing] = useState(false);
  const mirror = data?.memoryMirror;
  const behind = Boolean(mirror?.commitsBehind);
  // No event tells of a push, so the page asks while one is owed.
  useEffect(() => {
    if (!behind) return;
    const timer = setInterval(() => announce("memory"), LOOK_MILLISECONDS);
    return () => clearInterval(timer);
  }, [behind]);
  if (!data) return <Waiting refusal={refusal} />;
  const actions = mirror && (
    <>
      <Button small aria-label="Edit the mirror" onClick={() => setEditing(true)}>
        Edit
      </Button>
      <ConfirmButton
        action="Stop"
        subject="mirroring"
        title="Stop mirroring?"
        description="Dugout forgets the token. Nothing is deleted on the remote."
        onConfirm={() => act(Remove, {})}
      />
    </>
  );
  return (
    <Card title="The memory's mirror" actions={actions}>
      {mirror ? (
        <State mirror={mirror} />
      ) : (
        <Empty
          icon={GitBranch}
          title="No mirror"
          action={
            <Button look="primary" onClick={() => setEditing(true)}>
              Set up a mirror
            </Button>
          }
        >
          Dugout can push every commit of prompts, rules and documents to a Git repository, so that you can
          read their history on your forge.
        </Empty>
      )}
      {editing && (
        <Dialog
          title="The memory's mirror"
          description="Whoever can read this repository can read the prompts and documents of every project, HQ included. Use an empty, private one."
          onClose={() => setEditing(false)}
        >
          <MirrorForm mirror={mirror} onClose={() => setEditing(false)} />
        </Dialog>
      )}
    </Card>
  );
}

function State({ mirror }: { mirror: Mirror }): ReactNode {
  const { url, branch, pushedOid, pushedAt, commitsBehind, problem, retryAt } = mirror;
  const push = useAction(Push);
  return (
    <div className="stack">
      <div>
        <strong className="mono">{url}</strong>
        <p className="faint">
          Branch {branch}
          {pushedOid && pushedAt && (
            <>
              {" "}
              · pushed {pushedOid.slice(0, 7)} <Time at={pushedAt} />
            </>
          )}
        </p>
      </div>
      {problem && (
        <Warning>
          {problem} Dugout tries again {retryAt && <Time coming at={retryAt} />}.
        </Warning>
      )}
      <Problem refusal={push.refusal} />
      <div className="row">
        <span className={problem ? "chip warn" : commitsBehind ? "chip" : "chip good"}>
          {commitsBehind ? `${counted(commitsBehind, "commit")} behind` : problem ? "Failing" : "Up to date"}
        </span>
        <span className="grow" />
        <Button pending={push.pending} onClick={() => push.run({})}>
          Push now
        </Button>
      </div>
    </div>
  );
}

function MirrorForm({ mirror, onClose }: { mirror: Mirror | null | undefined; onClose(): void }): ReactNode {
  const form = useForm({
    initial: {
      url: mirror?.url ?? "",
      branch: mirror?.branch ?? "main",
      username: mirror?.username ?? "",
      token: "",
    },
    submit: ({ url, branch, username, token }) =>
      act(Save, {
        input: {
          url,
          branch: branch.trim() || null,
          username: username.trim() || null,
          ...(token && { token }),
        },
      }),
    onDone: onClose,
  });
  return (
    <Form form={form}>
      <TextField
        label="Address"
        placeholder="https://github.com/team/dugout-memory.git"
        required
        {...form.field("url")}
      />
      <TextField
        label="Token"
        type="password"
        hint={mirror?.hasToken ? "Leave it empty to keep the present one." : "It must be allowed to push."}
        {...form.field("token")}
      />
      <div className="form-row">
        <TextField label="Branch" {...form.field("branch")} />
        <TextField label="User name" hint="Only if the remote wants one." {...form.field("username")} />
      </div>
      <FormActions form={form} submit="Save" onCancel={onClose} />
    </Form>
  );
}
