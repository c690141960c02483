import Router from "next/router";
import type { ReactNode } from "react";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { TextArea, TextField } from "../ui/fields.tsx";
import { useForm } from "../ui/use-form.ts";
import { folderOfProject } from "./places.ts";
import { createFile } from "./write-files.ts";

/** The whole path for what was typed. A document's name needs no ending, and may have dots of its own. */
export function typedPath(project: string, typed: string): string {
  const inner = typed.trim().replace(/^\/+/, "");
  return `${folderOfProject(project)}/${/^docs\/.*[^/]$/.test(inner) && !/\.md$/i.test(inner) ? `${inner}.md` : inner}`;
}

export function NewFile({ folder, onClose }: { folder: string; onClose(): void }): ReactNode {
  const { key } = useProject();
  const form = useForm({
    draft: `new-file:${key}`,
    initial: { path: `${folder || "docs"}/`, content: "" },
    submit: ({ path, content }) => createFile(typedPath(key, path), content),
    onDone: (): void => void Router.push(paths.file(typedPath(key, form.values.path))),
  });
  return (
    <FormDialog title="New file" size="wide" form={form} submit="Commit" onClose={onClose}>
      <TextField
        label="Path"
        hint="A document is docs/name.md. A skill is skills/name/SKILL.md, and begins by saying when to use it."
        {...form.field("path")}
      />
      <TextArea label="Text" className="input mono memory-editor" {...form.field("content")} />
    </FormDialog>
  );
}
