import { type ReactNode, useEffect } from "react";
import { createStore, useStore } from "../api/store.ts";
import { Button } from "./button.tsx";
import type { FormState } from "./use-form.ts";

const unsavedForms = createStore(0);

/** In a form of settings: says that what it shows is not in force, or that earlier typing can be brought back. */
export function Unsaved({
  form,
}: {
  form: Pick<FormState<object>, "dirty" | "restore" | "reset">;
}): ReactNode {
  const { dirty, restore } = form;
  useEffect(() => {
    if (!dirty) return;
    unsavedForms.set(unsavedForms.get() + 1);
    return () => unsavedForms.set(unsavedForms.get() - 1);
  }, [dirty]);
  if (dirty) return <span className="chip warn">Not saved yet</span>;
  return (
    restore && (
      <span className="row wrap muted">
        You left changes here without saving them.
        <Button small onClick={restore}>
          Bring them back
        </Button>
        <Button small look="quiet" onClick={form.reset}>
          Forget them
        </Button>
      </span>
    )
  );
}

/** For the page's header, since the form in question may be out of sight. */
export function UnsavedOnPage(): ReactNode {
  return useStore(unsavedForms) > 0 && <span className="chip warn">Unsaved changes</span>;
}
