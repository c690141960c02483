import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { CheckField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { counted } from "../ui/numbers.ts";
import { Waiting } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import type { CommitRow } from "./commit-line.tsx";
import { clashOf, type Resolution, ResolveAndRetry } from "./conflict-resolver.tsx";
import { innerPath, isWithin } from "./places.ts";
import { Change, told } from "./write-files.ts";

const Revert = graphql(
  `mutation Revert($oid: String!, $paths: [String!], $resolution: ResolutionInput) {
    change: revertCommit(oid: $oid, paths: $paths, resolution: $resolution) { ...MemoryChange }
  }`,
  [Change],
);

const ChangedFiles = graphql(`
  query ChangedFiles($oid: String!) { commit(oid: $oid) { oid changedFiles { path movedFrom presentPath } } }
`);

interface RevertProps {
  commit: CommitRow;
  /** The file or folder whose part of the commit is chosen to begin with. */
  scope?: string;
  label?: string;
}

export function RevertButton({ label = "Revert", ...props }: RevertProps): ReactNode {
  const [open, setOpen] = useState(false);
  if (!props.commit.viewerCanRevert) return null;
  return (
    <>
      <Button small onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && <RevertDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function RevertDialog({
  commit: { oid, subject },
  scope,
  onClose,
}: RevertProps & { onClose(): void }): ReactNode {
  const { data, refusal } = useRead(ChangedFiles, { oid });
  const files = data?.commit.changedFiles ?? [];
  const inScope = files.filter(
    ({ path, movedFrom, presentPath }) =>
      !scope ||
      files.length === 1 ||
      [path, movedFrom, presentPath].some((each) => each && isWithin(each, scope)),
  );
  const form = useForm({
    initial: { chosen: inScope.map(({ path }) => path) },
    submit: (): Promise<Outcome> => revert(),
    onDone: onClose,
  });
  const { chosen } = form.values;
  const revert = async (resolution?: Resolution): Promise<Outcome> =>
    told(
      await act(Revert, { oid, paths: chosen.length < files.length ? chosen : undefined, resolution }),
      "Reverted.",
    );
  const clash = clashOf(form.refusal);
  const submit = `Revert ${counted(chosen.length, "file")}`;
  return (
    <Dialog
      size="wide"
      title="Revert this change?"
      description={`A new commit undoes “${subject}” in the chosen files. Later edits are kept.`}
      onClose={onClose}
    >
      {!data ? (
        <Waiting refusal={refusal} />
      ) : clash ? (
        <ResolveAndRetry
          clash={clash}
          yours="Reverted"
          submit={submit}
          run={revert}
          onDone={onClose}
          onCancel={onClose}
        />
      ) : (
        <Form form={form} className="form memory-revert" held={chosen.length === 0}>
          <div className="stack tight">
            {files.map(({ path, movedFrom }) => (
              <CheckField
                key={path}
                label={
                  movedFrom ? `Move ${innerPath(path)} back to ${innerPath(movedFrom)}` : innerPath(path)
                }
                value={chosen.includes(path)}
                onChange={(on) =>
                  form.set({ chosen: on ? [...chosen, path] : chosen.filter((each) => each !== path) })
                }
              />
            ))}
          </div>
          <FormActions form={form} submit={submit} disabled={chosen.length === 0} onCancel={onClose} />
        </Form>
      )}
    </Dialog>
  );
}
