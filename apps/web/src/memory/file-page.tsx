import { Clock, FileX } from "lucide-react";
import Link from "next/link";
import Router from "next/router";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useParam } from "../shell/use-param.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { bytes } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { Empty } from "../ui/states.tsx";
import { useReturningFocus } from "../ui/use-returning-focus.ts";
import { useTab } from "../ui/use-tab.tsx";
import { Blame } from "./blame.tsx";
import { Byline } from "./commit-line.tsx";
import { useEditing } from "./editing.ts";
import { FileContent } from "./file-content.tsx";
import { FileMenu } from "./file-menu.tsx";
import { History } from "./history.tsx";
import { LazyEditor } from "./lazy-editor.ts";
import type { PlaceProps } from "./memory-page.tsx";
import { PresentPath } from "./moved-drafts.tsx";
import { memoryPaths, shortOid } from "./places.ts";
import { SharedFrom, SharedWith } from "./sharing.tsx";
import { Change, told } from "./write-files.ts";

const Restore = graphql(
  `mutation Restore($path: String!, $from: String!, $base: String!) {
    change: restoreFile(path: $path, from: $from, base: $base) { ...MemoryChange }
  }`,
  [Change],
);

export function FilePage({ path, data, heading }: PlaceProps): ReactNode {
  const file = data.memoryFile;
  const at = useParam("at") || undefined;
  const { editing, edit } = useEditing(path);
  const button = useReturningFocus(editing);
  const isText = Boolean(file && !file.binary && !file.share);
  const [tab, tabs] = useTab("File", at ? memoryPaths.version(path, at) : paths.file(path), {
    text: "File",
    blame: isText && "Blame",
    history: "History",
  });
  return (
    <Page
      {...heading}
      toolbar={tabs}
      actions={
        file && (
          <>
            {isText && file.viewerCanEdit && !at && !editing && tab === "text" && (
              <Button ref={button} small onClick={() => edit(file)}>
                Edit
              </Button>
            )}
            <FileMenu file={file} at={at} />
          </>
        )
      }
    >
      {at && (
        <OldVersion path={path} from={at} base={data.memoryHead} restorable={Boolean(file?.viewerCanEdit)} />
      )}
      {file && !at && tab === "text" && <SharedWith file={file} />}
      {tab === "history" ? (
        <History filter={{ path }} />
      ) : tab === "blame" ? (
        <Blame path={path} at={at} />
      ) : editing && !at ? (
        <LazyEditor path={path} file={file} label="Text" />
      ) : file?.share && !at ? (
        <SharedFrom share={file.share} />
      ) : file ? (
        <>
          <div className="row wrap">
            <Link className="truncate" href={paths.commit(file.commit.project.key, file.commit.oid)}>
              {file.commit.subject}
            </Link>
            <Byline commit={file.commit} />
            <span className="grow" />
            <span className="faint">{bytes(file.size)}</span>
          </div>
          <div className="card memory-sheet">
            {file.binary ? (
              <p className="muted">This file is not text. Download it from the menu above.</p>
            ) : (
              <FileContent {...file} />
            )}
          </div>
        </>
      ) : (
        <Empty
          icon={FileX}
          title="No such file"
          action={<LinkButton href={memoryPaths.fileHistory(path)}>See its history</LinkButton>}
        >
          If it was deleted or moved, its history has every version, and can bring one back.
        </Empty>
      )}
    </Page>
  );
}

function OldVersion({
  restorable,
  ...version
}: {
  path: string;
  from: string;
  base: string;
  restorable: boolean;
}): ReactNode {
  const restore = useAction(Restore);
  const moved = useRead(PresentPath, { path: version.path, at: version.from }, { on: ["memory"] });
  const present = paths.file(moved.data?.presentPath ?? version.path);
  const run = async (): Promise<void> => {
    if (told(await restore.run(version), "Restored.").data) void Router.push(present);
  };
  return (
    <>
      <div className="notice warn memory-version">
        <Clock />
        <span className="grow">This is the file as it was at {shortOid(version.from)}.</span>
        <LinkButton small look="quiet" href={present}>
          View the newest
        </LinkButton>
        {restorable && (
          <Button small look="primary" pending={restore.pending} onClick={run}>
            Restore this version
          </Button>
        )}
      </div>
      <Problem refusal={restore.refusal} />
    </>
  );
}
