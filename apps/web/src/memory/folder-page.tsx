import { FilePlus, FileText, Folder, Plus } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Copyable } from "../ui/copyable.tsx";
import { counted } from "../ui/numbers.ts";
import { Empty } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import type { PlaceProps } from "./memory-page.tsx";
import { MemoryTabs } from "./memory-tabs.tsx";
import { NewFile } from "./new-file.tsx";
import { innerPath } from "./places.ts";

const purposes: Record<string, string> = {
  agents: "Each agent's instructions and learned rules",
  cases: "Mistakes that trials replay. Agents cannot read them",
  docs: "What the team knows and has decided",
  rules: "Learned rules of the whole team",
  shared: "What other projects share with this one",
  sources: "Where imported skills, agents and rules came from",
  skills: "Procedures that agents read when they need them",
  "custom-prompt.md": "What every agent of the project is told",
};

export function FolderPage({ path, data, heading }: PlaceProps): ReactNode {
  const [adding, setAdding] = useState(false);
  const { memoryFolder: entries, project } = data;
  const inner = innerPath(path);
  const add = project.viewerCanWriteDocuments && (() => setAdding(true));
  return (
    <Page
      {...heading}
      toolbar={<MemoryTabs />}
      actions={
        add && (
          <Button small look="primary" icon={Plus} onClick={add}>
            New file
          </Button>
        )
      }
    >
      <div className="card rows memory-entries">
        {entries.map(({ name, path, file, fileCount }) => (
          <Link key={path} href={paths.file(path)} prefetch={false}>
            {file ? <FileText className="faint" /> : <Folder className="good" />}
            <span className="truncate">{name}</span>
            <span className="grow truncate faint">{purposes[innerPath(path)] ?? file?.commit.subject}</span>
            <span className="task-time faint">
              {file ? <Time at={file.commit.committedAt} /> : counted(fileCount, "file")}
            </span>
          </Link>
        ))}
      </div>
      {!inner && !entries.some(({ name }) => name === "docs" || name === "skills") && (
        <Empty
          icon={FilePlus}
          title="No documents or skills yet"
          action={add && <Button onClick={add}>Write the first</Button>}
        >
          Write down what the team should know. Every agent sees the list, and reads what it needs.
        </Empty>
      )}
      {!inner && project.memory.viewerCanClone && (
        <Card title="Use it with Git">
          <div className="stack">
            <Copyable label="Clone command" text={`git clone ${location.origin}/memory.git`} />
            <p className="muted">
              The password is a token from{" "}
              <Link className="link" href={paths.account}>
                your account
              </Link>
              . A push passes the same checks as an edit here.
            </p>
          </div>
        </Card>
      )}
      {adding && <NewFile folder={inner} onClose={() => setAdding(false)} />}
    </Page>
  );
}
