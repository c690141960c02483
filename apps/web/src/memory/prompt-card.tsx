import type { ReactNode } from "react";
import { Button, LinkButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { useReturningFocus } from "../ui/use-returning-focus.ts";
import { type FileText, useEditing } from "./editing.ts";
import { FileContent } from "./file-content.tsx";
import { LazyEditor } from "./lazy-editor.ts";
import { memoryPaths } from "./places.ts";

/** An agent's instructions or the Custom Prompt, edited in place. */
export function PromptCard({
  title,
  note,
  file,
}: {
  title: string;
  note: string;
  file: FileText;
}): ReactNode {
  const { editing, edit } = useEditing(file.path);
  const button = useReturningFocus(editing);
  return (
    <Card
      title={title}
      note={note}
      actions={
        !editing && (
          <>
            <LinkButton small look="quiet" href={memoryPaths.blame(file.path)}>
              Blame
            </LinkButton>
            {file.viewerCanEdit && (
              <Button ref={button} small aria-label={`Edit ${title}`} onClick={() => edit(file)}>
                Edit
              </Button>
            )}
          </>
        )
      }
    >
      {editing ? <LazyEditor path={file.path} file={file} label={title} /> : <FileContent {...file} />}
    </Card>
  );
}
