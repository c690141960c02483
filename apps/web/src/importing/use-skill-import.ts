import { useRef, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import type { Outcome, Refusal } from "../api/refusal.ts";
import { callRoute } from "../api/session.ts";
import { act, ask } from "../api/use-action.ts";

const MAX_FILE_BYTES = 2 ** 20;
const MAX_BYTES = 32 * 2 ** 20;

const Importable = graphql(`query Importable($paths: [String!]!) { importablePaths(paths: $paths) }`);
const Import = graphql(`
  mutation ImportMemory($input: ImportMemoryInput!) {
    importMemory(input: $input) {
      source sourceCommit commit { oid } skipped { path reason }
      items { kind state from to description notes chosen files { path patch additions deletions binary } }
    }
  }
`);

export type Report = ResultOf<typeof Import>["importMemory"];
export type Item = Report["items"][number];
type Source = { url: string } | { name: string; upload: string };

export interface SkillImportState {
  /** What is being waited for. */
  work?: "preview" | "import";
  preview?: Report;
  done?: Report;
  refusal?: Refusal;
  /** A Git URL, or a folder's files. */
  look(given: string | File[]): Promise<void>;
  /** Makes the preview again, if it was made for another group. */
  regroup(): Promise<void>;
  start(items: Item[]): Promise<void>;
}

export function useSkillImport(project: string, into: string): SkillImportState {
  const [state, setState] = useState<Omit<SkillImportState, "look" | "regroup" | "start">>({});
  /** Exactly what the preview was made from. */
  const shown = useRef<Source & { project: string; into?: string }>(undefined);
  const group = into.trim() || undefined;
  const preview = async (source: Source): Promise<void> => {
    setState({ work: "preview" });
    shown.current = { ...source, project, into: group };
    const { data, refusal } = await act(Import, { input: { ...shown.current, preview: true } });
    setState({ preview: data?.importMemory, refusal });
  };
  return {
    ...state,
    async look(given) {
      setState({ work: "preview" });
      const source =
        typeof given === "string" ? { data: { url: given } } : await uploadFolder(project, given);
      if (!source.data) return setState({ refusal: source.refusal });
      await preview(source.data);
    },
    async regroup() {
      if (state.preview && !state.work && shown.current?.into !== group)
        await preview(shown.current as Source);
    },
    async start(items) {
      const { preview } = state;
      if (!preview || !shown.current) return;
      setState({ preview, work: "import" });
      const places = (list: Item[]): string[] => list.map(({ to }) => to);
      const replace = places(items.filter(({ state }) => ["CONFLICT", "GONE", "UNCHANGED"].includes(state)));
      const input = { ...shown.current, sourceCommit: preview.sourceCommit, only: places(items), replace };
      const { data, refusal } = await act(Import, { input });
      setState(data ? { done: data.importMemory } : { preview, refusal });
    },
  };
}

/** Only the files that an import looks at leave this machine. */
async function uploadFolder(project: string, files: File[]): Promise<Outcome<Source>> {
  const name = files[0]?.webkitRelativePath.split("/")[0] ?? "";
  const byPath = new Map(files.map((file) => [file.webkitRelativePath.slice(name.length + 1), file]));
  const paths = [...byPath.keys()].filter((path) => !/(^|\/)(\.git|node_modules|\.venv)\//.test(path));
  const { data, refusal } = await ask(Importable, { paths });
  if (refusal) return { refusal };
  const list: object[] = [];
  let total = 0;
  for (const path of data.importablePaths) {
    const file = byPath.get(path) as File;
    total += file.size > MAX_FILE_BYTES ? 0 : file.size;
    if (total > MAX_BYTES)
      return { refusal: { message: "An import takes at most 32 MB of files. Choose one of its folders." } };
    const base64 = file.size > MAX_FILE_BYTES ? null : await base64Of(file);
    if (base64 === undefined)
      return { refusal: { message: `${path} cannot be read. Choose the folder again.` } };
    list.push({ path, base64 });
  }
  const packed = new Blob([JSON.stringify(list)]).stream().pipeThrough(new CompressionStream("gzip"));
  const sent = await callRoute<{ id: string }>(
    `/files?${new URLSearchParams({ project, name: "import.json.gz" })}`,
    {
      method: "POST",
      body: await new Response(packed).blob(),
    },
  );
  return sent.refusal ? { refusal: sent.refusal } : { data: { name, upload: sent.data.id } };
}

function base64Of(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve((reader.result as string | null)?.replace(/^[^,]*,?/, ""));
    reader.readAsDataURL(file);
  });
}
