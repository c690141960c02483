import { FolderLock } from "lucide-react";
import Router from "next/router";
import { type ReactNode, useEffect } from "react";
import { HomePage } from "../home/home-page.tsx";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useViewer } from "../shell/viewer.ts";
import { Empty } from "../ui/states.tsx";

export default function Start(): ReactNode {
  const { projects, globalAdmin } = useViewer();
  const firstRun = globalAdmin && projects.every(({ key }) => key === "HQ");
  useEffect(() => {
    if (firstRun) void Router.replace(paths.welcome);
  }, [firstRun]);

  if (projects.length > 0) return !firstRun && <HomePage />;
  return (
    <Page title="Welcome">
      <Empty icon={FolderLock} title="You are in no project yet">
        Ask an admin to give you a role in one. It then appears here.
      </Empty>
    </Page>
  );
}
