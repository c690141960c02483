import { Check, ChevronRight, FileDiff, FileMinus, FilePlus, FileSymlink, MessageSquare } from "lucide-react";
import { memo, type ReactNode, useEffect, useMemo, useRef } from "react";
import { type Store, useStore } from "../api/store.ts";
import { changeNames } from "./file-card.tsx";
import type { ChangedFile } from "./review-query.ts";

const icons = { ADDED: FilePlus, MODIFIED: FileDiff, DELETED: FileMinus, RENAMED: FileSymlink };

interface Folder {
  name: string;
  children: (Folder | ChangedFile)[];
}

interface FileTreeProps {
  files: readonly ChangedFile[];
  /** The path of the file that is being read. */
  current: Store<string | undefined>;
  isViewed(file: ChangedFile): boolean;
  hasComments(path: string): boolean;
  onPick(path: string): void;
}

export function FileTree({ files, current, isViewed, hasComments, onPick }: FileTreeProps): ReactNode {
  const root = useMemo(() => treeOf(files), [files]);
  const path = useStore(current);
  const list = (children: Folder["children"]): ReactNode => (
    <ul>
      {children.map((child, index) =>
        "path" in child ? (
          <Leaf
            key={child.path}
            file={child}
            current={child.path === path}
            viewed={isViewed(child)}
            commented={hasComments(child.path)}
            onPick={onPick}
          />
        ) : (
          <li key={`${index} ${child.name}/`}>
            <details open>
              <summary className="row">
                <ChevronRight className="fold faint" />
                <span className="truncate" title={child.name}>
                  {child.name}
                </span>
              </summary>
              {list(child.children)}
            </details>
          </li>
        ),
      )}
    </ul>
  );
  return list(root.children);
}

interface LeafProps {
  file: ChangedFile;
  current: boolean;
  viewed: boolean;
  commented: boolean;
  onPick(path: string): void;
}

const Leaf = memo(({ file: { path, change }, current, viewed, commented, onPick }: LeafProps): ReactNode => {
  const Icon = icons[change];
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (current) item.current?.scrollIntoView({ block: "nearest" });
  }, [current]);
  return (
    <li ref={item}>
      <button
        type="button"
        className="row"
        title={path}
        aria-current={current || undefined}
        data-change={change}
        onClick={() => onPick(path)}
      >
        <Icon aria-label={`${changeNames[change]}:`} />
        <span className="grow truncate">{path.split("/").at(-1)}</span>
        {commented && <MessageSquare aria-label="has comments" />}
        {viewed && <Check aria-label="viewed" />}
      </button>
    </li>
  );
});

/** In the order of the diff. A folder that holds only another folder is joined with it, as in `src/main/java`. */
function treeOf(files: readonly ChangedFile[]): Folder {
  const root: Folder = { name: "", children: [] };
  for (const file of files) {
    let folder = root;
    for (const name of file.path.split("/").slice(0, -1)) {
      const last = folder.children.at(-1);
      const next = last && "name" in last && last.name === name ? last : { name, children: [] };
      if (next !== last) folder.children.push(next);
      folder = next;
    }
    folder.children.push(file);
  }
  return { ...root, children: root.children.map(joined) };
}

function joined(node: Folder | ChangedFile): Folder | ChangedFile {
  if ("path" in node) return node;
  const [only, ...others] = node.children;
  return only && "name" in only && others.length === 0
    ? joined({ ...only, name: `${node.name}/${only.name}` })
    : { ...node, children: node.children.map(joined) };
}
