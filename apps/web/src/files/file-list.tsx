import { Download, FileText, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { type Outcome, unanswered } from "../api/refusal.ts";
import { IconButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { bytes } from "../ui/numbers.ts";
import { Waiting } from "../ui/states.tsx";
import type { Attachment } from "./use-uploads.ts";

const PREVIEWED_CHARACTERS = 200_000;

/** The session's cookie opens it, so this address does not expire as a signed one does. */
const addressOf = (file: Attachment): string => `/files/${file.id}`;
const isImage = (file: Attachment): boolean =>
  /^image\/(png|jpeg|gif|webp|avif|bmp|svg\+xml)$/.test(file.mediaType);

export function FileList({
  files,
  onRemove,
}: {
  files: readonly Attachment[];
  onRemove?(file: Attachment): void;
}): ReactNode {
  const [shown, show] = useState<Attachment>();
  if (files.length === 0) return null;
  return (
    <>
      <ul className="files">
        {files.map((file) => (
          <li key={file.id}>
            <button type="button" onClick={() => show(file)}>
              {isImage(file) && <img src={addressOf(file)} alt="" loading="lazy" />}
              <span className="row">
                {!isImage(file) && <FileText />}
                <span className="truncate">{file.name}</span>
                <span className="faint">{bytes(file.size)}</span>
              </span>
            </button>
            {onRemove && (
              <IconButton small label={`Remove ${file.name}`} icon={X} onClick={() => onRemove(file)} />
            )}
          </li>
        ))}
      </ul>
      {shown && (
        <Dialog title={shown.name} size="full" onClose={() => show(undefined)}>
          <div>
            <a className="button plain small" href={addressOf(shown)} download={shown.name}>
              <Download />
              Download ({bytes(shown.size)})
            </a>
          </div>
          <Preview file={shown} />
        </Dialog>
      )}
    </>
  );
}

function Preview({ file }: { file: Attachment }): ReactNode {
  if (isImage(file)) return <img className="file-preview" src={addressOf(file)} alt={file.name} />;
  if (file.mediaType === "application/pdf")
    return <iframe className="file-preview" src={addressOf(file)} title={file.name} />;
  return <TextPreview file={file} />;
}

/** The server sends whatever it takes for text as text/plain. Only the start of a long file is fetched. */
function TextPreview({ file }: { file: Attachment }): ReactNode {
  const [start, setStart] = useState<Outcome<string | null>>();
  useEffect(() => {
    if (!start)
      void readStart(addressOf(file)).then(setStart, () => setStart({ refusal: unanswered(undefined) }));
  }, [file, start]);

  if (!start || start.refusal) return <Waiting refusal={start?.refusal} retry={() => setStart(undefined)} />;
  if (start.data === null) return <p className="muted">There is no preview of this kind of file.</p>;
  return (
    <>
      <pre className="plain-text">{start.data}</pre>
      {start.data.length === PREVIEWED_CHARACTERS && <p className="faint">Download the file for the rest.</p>}
    </>
  );
}

/** Null for a file that is not text. */
async function readStart(address: string): Promise<Outcome<string | null>> {
  const response = await fetch(address);
  const { body, headers, ok, status } = response;
  if (status === 404) return { refusal: { code: "NOT_FOUND", message: "This file has been deleted." } };
  if (!ok) return { refusal: unanswered(response) };
  if (!body || !headers.get("content-type")?.startsWith("text/plain")) {
    void body?.cancel();
    return { data: null };
  }
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (text.length < PREVIEWED_CHARACTERS) {
    const { done, value } = await reader.read();
    if (done) break;
    text += value;
  }
  await reader.cancel();
  return { data: text.slice(0, PREVIEWED_CHARACTERS) };
}
