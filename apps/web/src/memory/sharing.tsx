import { Share2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { SelectField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { counted } from "../ui/numbers.ts";
import { Waiting } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { FileContent } from "./file-content.tsx";
import { Change, told } from "./write-files.ts";

const Share = graphql(
  `fragment Share on Share { id source kind from to handle content catches misses viewerCanOpenSource viewerCanStop }`,
);

export const Sharing = graphql(
  `fragment Sharing on MemoryFile { path kind viewerCanShare shareCount sharedWith { id source to handle viewerCanStop } share { ...Share } }`,
  [Share],
);

const Shares = graphql(`query Shares($key: String!) { project(key: $key) { id shares { ...Share } } }`, [
  Share,
]);
const Takers = graphql(
  `query ShareTakers { projects { id key name viewerCanAdminister agents { id handle name } } }`,
);
const Stop = graphql(`mutation StopSharing($share: ID!) { stopSharing(share: $share) }`);
const Start = graphql(
  `mutation ShareMemory($path: String!, $project: String!, $agent: String) {
    change: shareMemory(path: $path, project: $project, agent: $agent) { ...MemoryChange }
  }`,
  [Change],
);

type Share = ResultOf<typeof Share>;
export type SharedFile = ResultOf<typeof Sharing>;

const takerOf = ({ to, handle }: Pick<Share, "to" | "handle">): string =>
  handle ? `@${handle} in ${to}` : to;

export function ShareRule({ path }: { path: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button small look="quiet" aria-label="Share rule" onClick={() => setOpen(true)}>
        Share
      </Button>
      {open && <ShareDialog isRule path={path} onClose={() => setOpen(false)} />}
    </>
  );
}

export function ShareDialog({
  path,
  isRule,
  onClose,
}: {
  path: string;
  isRule: boolean;
  onClose(): void;
}): ReactNode {
  const { key } = useProject();
  const { data, refusal } = useRead(Takers, {});
  const projects = data?.projects.filter((each) => each.key !== key && each.viewerCanAdminister) ?? [];
  const form = useForm({
    initial: { project: (projects.find((each) => each.key !== "HQ") ?? projects[0])?.key ?? "", agent: "" },
    submit: async ({ project, agent }) =>
      told(await act(Start, { path, project, agent: agent || null }), "Shared."),
    onDone: onClose,
  });
  const agents = projects.find((each) => each.key === form.values.project)?.agents ?? [];
  return (
    <Dialog
      title="Share with another project"
      description={`It stays one file, which is changed in ${key}. Everyone in the other project can read it, and gets each later change.`}
      onClose={onClose}
    >
      {!data ? (
        <Waiting refusal={refusal} />
      ) : projects.length === 0 ? (
        <p className="muted">Sharing takes an admin of both projects, and you are an admin of no other.</p>
      ) : (
        <Form form={form}>
          <SelectField
            label="Project"
            options={projects.map(({ key, name }) => ({ value: key, label: `${name} (${key})` }))}
            {...form.field("project")}
            onChange={(project) => form.set({ project, agent: "" })}
          />
          {isRule && (
            <SelectField
              label="Who gets it"
              options={[
                { value: "", label: "The whole team" },
                ...agents.map(({ handle, name }) => ({ value: handle, label: name })),
              ]}
              {...form.field("agent")}
            />
          )}
          <FormActions form={form} submit="Share" onCancel={onClose} />
        </Form>
      )}
    </Dialog>
  );
}

function StopButton({ share }: { share: Pick<Share, "id" | "to" | "handle" | "viewerCanStop"> }): ReactNode {
  return (
    share.viewerCanStop && (
      <ConfirmButton
        action="Stop sharing"
        subject={`with ${takerOf(share)}`}
        title={`Stop sharing with ${takerOf(share)}?`}
        description="It applies from the next run on. The file stays in its own project."
        onConfirm={() => act(Stop, { share: share.id })}
      />
    )
  );
}

/** Above a file: who else gets it, so that whoever edits it knows how far that reaches. */
export function SharedWith({ file: { sharedWith, shareCount } }: { file: SharedFile }): ReactNode {
  const unseen = shareCount - sharedWith.length;
  return (
    <>
      {sharedWith.map((share) => (
        <div key={share.id} className="notice">
          <Share2 />
          <span className="grow">Shared with {takerOf(share)}, where each change applies too.</span>
          <StopButton share={share} />
        </div>
      ))}
      {unseen > 0 && (
        <p className="notice">
          <Share2 />
          Shared outside your projects, where each change applies too.
        </p>
      )}
    </>
  );
}

/** In the place of a pointer: the file that it stands for. */
export function SharedFrom({ share }: { share: Share }): ReactNode {
  return (
    <>
      <div className="notice">
        <Share2 />
        <span className="grow">
          <Origin share={share} />
        </span>
        <StopButton share={share} />
      </div>
      <div className="card memory-sheet">
        <FileContent path={share.source} content={share.content} />
      </div>
    </>
  );
}

/** `owner` is the folder of the agent or the project that gets them. */
export function SharedRules({ owner }: { owner: string }): ReactNode {
  const shares = useRead(Shares, { key: useProject().key }, { on: ["memory"] }).data?.project.shares ?? [];
  const rules = shares.filter(({ id, kind }) => kind === "RULE" && id.startsWith(`${owner}/shared/`));
  return (
    rules.length > 0 && (
      <Card flush title="Shared rules" note="From other projects">
        <ul className="rows">
          {rules.map((share) => (
            <li key={share.id} className="rule">
              <div className="stack tight grow">
                <p className="rule-text" dir="auto">
                  {share.content}
                </p>
                <p className="faint">
                  <Origin share={share} /> In all projects: {counted(share.catches ?? 0, "catch", "catches")},{" "}
                  {counted(share.misses ?? 0, "miss", "misses")}.
                </p>
              </div>
              <StopButton share={share} />
            </li>
          ))}
        </ul>
      </Card>
    )
  );
}

function Origin({ share: { from, source, viewerCanOpenSource } }: { share: Share }): ReactNode {
  return (
    <>
      Shared by {from}, and{" "}
      {viewerCanOpenSource ? (
        <Link className="link" prefetch={false} href={paths.file(source)}>
          changed there
        </Link>
      ) : (
        "changed there"
      )}
      .
    </>
  );
}
