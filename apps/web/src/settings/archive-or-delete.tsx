import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useProject } from "../shell/project.ts";
import { useViewer } from "../shell/viewer.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmByKey } from "../ui/confirm-by-key.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { UpdateProject } from "./project-query.ts";

const DeleteProject = graphql(
  "mutation DeleteProject($project: String!, $confirm: String!) { deleteProject(project: $project, confirm: $confirm) }",
);

export function ArchiveOrDelete(): ReactNode {
  const { key, name, archived, viewerCanAdminister } = useProject();
  const { globalAdmin } = useViewer();
  const [dialog, setDialog] = useState<"archive" | "delete">();
  const close = (): void => setDialog(undefined);
  if (key === "HQ" || !viewerCanAdminister) return null;
  const action = archived ? "Bring back" : "Archive";
  const effect = archived
    ? "Its agents go on with the work that was waiting, and its standing tasks open rounds again."
    : "Its runs stop, and it leaves the sidebar and inboxes. It can still be read and searched, and brought back.";
  return (
    <Card title="Archive or delete" flush>
      <div className="rows">
        <div className="row">
          <p className="grow muted">{effect}</p>
          <Button onClick={() => setDialog("archive")}>{action}…</Button>
        </div>
        {globalAdmin && (
          <div className="row">
            <p className="grow muted">Deleting takes its tasks, threads, files, runs and agents, for good.</p>
            <Button look="danger" onClick={() => setDialog("delete")}>
              Delete…
            </Button>
          </div>
        )}
      </div>
      {dialog === "archive" && (
        <Confirm
          title={`${action} ${name}?`}
          description={effect}
          action={action}
          onConfirm={() => act(UpdateProject, { input: { project: key, archived: !archived } })}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <ConfirmByKey
          title={`Delete ${name}?`}
          description={`This cannot be undone, and the key ${key} cannot be used again. The memory's Git history keeps the project's documents and prompts, and its code repository is left as it is.`}
          action="Delete project"
          expected={key}
          onClose={close}
          onConfirm={async (confirm) => {
            const outcome = await act(DeleteProject, { project: key, confirm });
            // A full load, so that nothing of it stays in the cache.
            if (outcome.data) location.replace("/");
            return outcome;
          }}
        />
      )}
    </Card>
  );
}
