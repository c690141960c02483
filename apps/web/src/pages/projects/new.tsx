import { Lock } from "lucide-react";
import Router from "next/router";
import type { ReactNode } from "react";
import { ProjectForm } from "../../first-run/project-form.tsx";
import { Page } from "../../shell/page.tsx";
import { paths } from "../../shell/paths.ts";
import { useViewer } from "../../shell/viewer.ts";
import { Empty } from "../../ui/states.tsx";

export default function NewProjectPage(): ReactNode {
  const { globalAdmin } = useViewer();
  return (
    <Page title="New project" width="narrow">
      {globalAdmin ? (
        <ProjectForm onDone={(key) => Router.push(paths.board(key))} />
      ) : (
        <Empty icon={Lock} title="For global admins">
          Ask one to make the project, and to give you a role in it.
        </Empty>
      )}
    </Page>
  );
}
