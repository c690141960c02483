import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useViewer } from "../shell/viewer.ts";
import { LinkButton } from "../ui/button.tsx";
import { Empty } from "../ui/states.tsx";
import { useTab } from "../ui/use-tab.tsx";
import { AuditLog } from "./audit-log.tsx";
import { Credentials } from "./credentials.tsx";
import { MemoryMirror } from "./memory-mirror.tsx";
import { People } from "./people.tsx";
import { Storage } from "./storage.tsx";
import { Webhooks } from "./webhooks.tsx";

export function SettingsPage(): ReactNode {
  const { globalAdmin } = useViewer();
  const [tab, tabs] = useTab("Settings", paths.settings, {
    credentials: "Credentials",
    people: "People",
    webhooks: "Webhooks",
    audit: "Audit log",
    storage: "Storage",
    mirror: "Mirror",
  });
  if (!globalAdmin) {
    return (
      <Page title="Settings">
        <Empty
          icon={Lock}
          title="For global admins"
          action={<LinkButton href={paths.account}>Your account</LinkButton>}
        >
          Ask one to connect a provider, invite someone or add a webhook.
        </Empty>
      </Page>
    );
  }
  return (
    <Page title="Settings" toolbar={tabs} width="narrow">
      {tab === "credentials" && <Credentials />}
      {tab === "people" && <People />}
      {tab === "webhooks" && <Webhooks />}
      {tab === "audit" && <AuditLog />}
      {tab === "storage" && <Storage />}
      {tab === "mirror" && <MemoryMirror />}
    </Page>
  );
}
