import { createPatch } from "diff";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { countLines } from "../diff/count-lines.ts";
import { FileDiffs } from "../diff/file-diffs.tsx";
import { useTryEdit } from "../trials/try-it.tsx";
import { TextArea, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { counted } from "../ui/numbers.ts";
import { Warning } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { useDiscard } from "../ui/use-discard.tsx";
import { useForm } from "../ui/use-form.ts";
import {
  type Clash,
  type Conflict,
  ConflictResolver,
  clashOf,
  countOverlaps,
  type Resolution,
} from "./conflict-resolver.tsx";
import { draftOf, type Edit, type FileText, frontMatterOf } from "./editing.ts";
import { FileContent } from "./file-content.tsx";
import { innerPath } from "./places.ts";
import { writeFiles } from "./write-files.ts";

/** Past this many changed lines, comparing would hold up the page. */
const MOST_EDITS = 2000;

const BaseText = graphql(
  `query BaseText($path: String!, $base: String!) { memoryFile(path: $path, at: $base) { content } }`,
);

const views = ["Write", "Preview", "Changes"] as const;

interface EditorProps {
  path: string;
  /** As it is now. Null once someone has deleted it. */
  file: FileText | null;
  label: string;
  /** For a rule: only its text is shown, and its front matter is kept. */
  brief?: boolean;
}

/** Edits the draft that `useEditing` began. */
export function FileEditor({ path, file, label, brief }: EditorProps): ReactNode {
  const [view, setView] = useState<(typeof views)[number]>("Write");
  const [clash, setClash] = useState<Clash>();
  const usual = `Edit ${innerPath(path)}`;
  const form = useForm<Edit, unknown>({
    draft: draftOf(path),
    initial: { content: "", message: "", base: "", origin: path },
    async submit({ content, message, base, origin }) {
      const outcome = await writeFiles({
        base,
        message: message.trim() || usual,
        files: [{ path: origin, content }],
      });
      setClash(clashOf(outcome.refusal));
      return outcome;
    },
    afterSaving: (sent) => ({ ...sent, message: "" }),
  });
  const { content, base, origin } = form.values;
  const trial = useTryEdit({ path, base, content });
  const hidden = brief ? frontMatterOf(content) : "";

  const [discard, question] = useDiscard(Boolean(clash) || content !== file?.content, form.reset);

  if (clash) {
    const conflict = clash.conflicts[0] as Conflict;
    const resolve = ([file]: Resolution["files"]): void => {
      const { message } = form.values;
      form.reset();
      form.set({ content: file?.content, message, base: clash.head, origin: conflict.path });
      setClash(undefined);
    };
    return (
      <>
        <ConflictResolver
          conflicts={[{ ...conflict, parts: conflict.parts ?? [content] }]}
          notice={
            conflict.parts
              ? `Someone changed the same lines while you were editing, in ${counted(countOverlaps([conflict]), "place")}. Choose what stays. All other edits, yours and theirs, are kept.`
              : "Someone deleted or replaced this file while you were editing. Continue to write your text in its place."
          }
          words={{ yours: "Yours", theirs: "Theirs", submit: "Continue editing", cancel: "Discard my edit" }}
          onResolve={resolve}
          onCancel={discard}
        />
        {question}
      </>
    );
  }
  return (
    <Form form={form} className="form grow" label={`Edit ${label}`}>
      {!brief && (
        <div className="tabs">
          {views.map((each) => (
            <button key={each} type="button" aria-pressed={each === view} onClick={() => setView(each)}>
              {each}
            </button>
          ))}
        </div>
      )}
      {view === "Write" && (
        <TextArea
          label={label}
          hideLabel
          autoFocus
          className={brief ? "input" : "input mono memory-editor"}
          value={content.slice(hidden.length)}
          onChange={(text) => form.set({ content: hidden + text })}
        />
      )}
      {view === "Preview" && <FileContent path={path} content={content} />}
      {view === "Changes" && <Changes path={origin} base={base} after={content} />}
      {!file && (
        <Warning>This file was deleted or moved while you were editing. Your text is kept here.</Warning>
      )}
      {!brief && <TextField label="Commit message" placeholder={usual} {...form.field("message")} />}
      {trial.result}
      <FormActions form={form} submit="Commit" cancel="Discard" onCancel={discard} others={trial.button} />
      {question}
    </Form>
  );
}

/** Against the text that the edit began from: what others have changed since is merged, not undone. */
function Changes({ path, base, after }: { path: string; base: string; after: string }): ReactNode {
  const { data, refusal } = useRead(BaseText, { path, base });
  if (!data) return <Waiting refusal={refusal} />;
  const before = data.memoryFile?.content ?? "";
  const patch = createPatch(path, before, after, "", "", { maxEditLength: MOST_EDITS }) ?? null;
  return <FileDiffs files={[{ path: innerPath(path), patch, ...countLines(patch ?? ""), binary: false }]} />;
}
