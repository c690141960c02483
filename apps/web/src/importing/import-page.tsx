import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { Empty } from "../ui/states.tsx";
import { useTab } from "../ui/use-tab.tsx";
import { SkillImport } from "./skill-import.tsx";
import { TaskImport } from "./task-import.tsx";

export function ImportPage(): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  const [tab, tabs] = useTab("Import", paths.import(key), {
    tasks: "Tasks",
    skills: "Skills and agents",
  });
  return (
    <Page title="Import" toolbar={tabs} width="narrow">
      {viewerCanAdminister ? (
        <div className="stack">
          {tab === "tasks" && <TaskImport key={key} />}
          {tab === "skills" && <SkillImport key={key} />}
        </div>
      ) : (
        <Empty icon={Lock} title="Only admins import">
          Ask an admin of this project.
        </Empty>
      )}
    </Page>
  );
}
