import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Outcome } from "../api/refusal.ts";
import { Button } from "../ui/button.tsx";
import { type FormState, useForm } from "../ui/use-form.ts";

interface TextEditOptions {
  draft?: string;
  /** The field's present value, and a version that was read together with it. */
  saved: string;
  version: number;
  /** `base` is the value that the edit began from. */
  save(text: string, version: number, base: string): Promise<Outcome>;
  onDone?(): void;
}

export interface TextEdit {
  form: FormState<{ text: string; base: string; version: number }>;
  saved: string;
  /** Somebody has saved something else since the edit began. */
  overtaken: boolean;
  /** Starts from the present value, with `text` in the editor if it is given. */
  begin(text?: string): void;
}

/** An edit of one of a task's fields. It remembers what it began from, so that it cannot overwrite a change unseen. */
export function useTextEdit({ draft, saved, version, save, onDone }: TextEditOptions): TextEdit {
  const form = useForm({
    draft,
    initial: { text: saved, base: saved, version },
    // A value that was changed and changed back is no conflict.
    submit: (began) => save(began.text, began.base === saved ? version : began.version, began.base),
    afterSaving: (sent) => ({ base: sent.text, version: sent.version }),
    onDone,
  });
  const { text, base } = form.values;
  return {
    form,
    saved,
    overtaken: base !== saved && text !== saved && !form.pending,
    begin(text = saved) {
      form.reset();
      form.set({ text, base: saved, version });
    },
  };
}

export function Overtaken({ edit, shown = edit.saved }: { edit: TextEdit; shown?: string }): ReactNode {
  if (!edit.overtaken) return null;
  return (
    <div className="stack tight overtaken">
      <div className="notice warn">
        <TriangleAlert />
        <p className="grow">
          Someone changed this while you were editing. It now reads as below. Take over what you need.
        </p>
        <Button small onClick={() => edit.begin(edit.form.values.text)}>
          Keep my text
        </Button>
      </div>
      <pre className="plain-text">{shown}</pre>
    </div>
  );
}
