import { Download, Ellipsis, FolderInput, Share2, Trash2 } from "lucide-react";
import Router from "next/router";
import { type ReactNode, useState } from "react";
import type { Refusal } from "../api/refusal.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { IconButton } from "../ui/button.tsx";
import { Confirm, FormDialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { HeaderProblem } from "../ui/header-problem.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { useForm } from "../ui/use-form.ts";
import type { FileText } from "./editing.ts";
import { typedPath } from "./new-file.tsx";
import { innerPath } from "./places.ts";
import { ShareDialog, type SharedFile } from "./sharing.tsx";
import { deleteFile, moveFile, readBytes } from "./write-files.ts";

export function FileMenu({ file, at }: { file: FileText & SharedFile; at?: string }): ReactNode {
  const [moving, setMoving] = useState(false);
  const [sharing, setSharing] = useState(false);
  // The version that was on screen: an edit made since is a conflict, and is not deleted unseen.
  const [doomed, setDoomed] = useState<FileText>();
  const [refusal, setRefusal] = useState<Refusal>();
  const download = async (): Promise<void> => {
    const outcome = await readBytes(file.path, at);
    setRefusal(outcome.refusal);
    if (!outcome.data) return;
    const href = `data:application/octet-stream;base64,${outcome.data.base64}`;
    Object.assign(document.createElement("a"), { href, download: file.path.split("/").at(-1) }).click();
  };
  return (
    <>
      <Menu align="end" trigger={<IconButton label="More" icon={Ellipsis} />}>
        <MenuItem icon={Download} onClick={download}>
          Download
        </MenuItem>
        {file.viewerCanShare && !at && (
          <MenuItem icon={Share2} onClick={() => setSharing(true)}>
            Share with another project
          </MenuItem>
        )}
        {file.viewerCanEdit && !at && !file.share && (
          <>
            <MenuItem icon={FolderInput} onClick={() => setMoving(true)}>
              Rename or move
            </MenuItem>
            <MenuItem danger icon={Trash2} onClick={() => setDoomed(file)}>
              Delete
            </MenuItem>
          </>
        )}
      </Menu>
      <HeaderProblem action={{ refusal, reset: () => setRefusal(undefined) }} />
      {moving && <Move from={file.path} onClose={() => setMoving(false)} />}
      {sharing && (
        <ShareDialog path={file.path} isRule={file.kind === "RULE"} onClose={() => setSharing(false)} />
      )}
      {doomed && (
        <Confirm
          danger
          title={`Delete ${innerPath(doomed.path)}?`}
          description="Its history stays, and can bring it back."
          action="Delete"
          onConfirm={() => deleteFile(doomed)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}

function Move({ from, onClose }: { from: string; onClose(): void }): ReactNode {
  const { key } = useProject();
  const form = useForm({
    initial: { path: innerPath(from) },
    submit: ({ path }) => moveFile(from, typedPath(key, path)),
    onDone: (): void => void Router.replace(paths.file(typedPath(key, form.values.path))),
  });
  return (
    <FormDialog
      title="Rename or move"
      description="Its history goes with it."
      form={form}
      submit="Move"
      onClose={onClose}
    >
      <TextField label="Path" {...form.field("path")} />
    </FormDialog>
  );
}
