import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { clashOf, ResolveAndRetry } from "../memory/conflict-resolver.tsx";
import { frontMatterOf } from "../memory/editing.ts";
import { innerPath } from "../memory/places.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { CheckField, TextArea } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Waiting } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";

const ProposedFiles = graphql(`
  query ProposedFiles($id: ID!) { proposal(id: $id) { id files { path before after binary } } }
`);

const ApproveEdited = graphql(`
  mutation ApproveEdited($proposal: ID!, $edits: [FileInput!], $resolution: ResolutionInput) {
    decideProposal(proposal: $proposal, approve: true, edits: $edits, resolution: $resolution) { id status }
  }
`);

type File = ResultOf<typeof ProposedFiles>["proposal"]["files"][number];

export function EditProposalButton({ id }: { id: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>Edit</Button>
      {open && <EditDialog id={id} onClose={() => setOpen(false)} />}
    </>
  );
}

function EditDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const { data, refusal } = useRead(ProposedFiles, { id });
  return (
    <Dialog
      size="wide"
      title="Edit and approve"
      description="Your version is committed in place of the proposed one."
      onClose={onClose}
    >
      {data ? (
        <EditForm id={id} files={data.proposal.files} onClose={onClose} />
      ) : (
        <Waiting refusal={refusal} />
      )}
    </Dialog>
  );
}

function EditForm({
  id,
  files,
  onClose,
}: {
  id: string;
  files: readonly File[];
  onClose(): void;
}): ReactNode {
  const form = useForm({
    draft: `proposal:${id}`,
    initial: { texts: {} as Record<string, string>, leftOut: [] as string[] },
    submit: ({ texts, leftOut }) =>
      act(ApproveEdited, { proposal: id, edits: editsOf(files, texts, leftOut) }),
    onDone: onClose,
  });
  const { texts, leftOut } = form.values;
  const [dismissed, setDismissed] = useState<unknown>();
  const clash = form.refusal !== dismissed && clashOf(form.refusal);
  if (clash) {
    const edits = editsOf(files, texts, leftOut);
    return (
      <ResolveAndRetry
        clash={clash}
        yours="Your version"
        submit="Approve"
        run={(resolution) => act(ApproveEdited, { proposal: id, edits, resolution })}
        onDone={() => {
          form.reset();
          onClose();
        }}
        onCancel={() => setDismissed(form.refusal)}
      />
    );
  }
  return (
    <Form form={form}>
      {files.map((file) => {
        const { path, before, after, binary } = file;
        const included = !leftOut.includes(path);
        // A rule's front matter is the Coach's record, which an edit of the wording leaves as it is.
        const record = /^(agents\/[^/]+\/)?rules\//.test(innerPath(path)) ? frontMatterOf(after ?? "") : "";
        return (
          <div key={path} className="stack tight">
            {(files.length > 1 || after === null || binary) && (
              <CheckField
                label={`${after === null ? "Delete" : "Write"} ${innerPath(path)}`}
                value={included}
                disabled={files.length === 1 || (binary && before !== null)}
                onChange={(on) =>
                  form.set({ leftOut: on ? leftOut.filter((each) => each !== path) : [...leftOut, path] })
                }
              />
            )}
            {included && after !== null && !binary && (
              <TextArea
                label={innerPath(path)}
                hideLabel={files.length > 1}
                value={(texts[path] ?? after).slice(record.length)}
                onChange={(text) => form.set({ texts: { ...texts, [path]: record + text } })}
              />
            )}
          </div>
        );
      })}
      <FormActions
        form={form}
        submit="Approve"
        disabled={leftOut.length === files.length}
        onCancel={onClose}
      />
    </Form>
  );
}

/** A file is left out by giving it its earlier content. */
function editsOf(
  files: readonly File[],
  texts: Record<string, string>,
  leftOut: string[],
): { path: string; content: string | null }[] {
  return files.flatMap(({ path, before }) => {
    const content = leftOut.includes(path) ? before : texts[path];
    return content === undefined ? [] : [{ path, content }];
  });
}
