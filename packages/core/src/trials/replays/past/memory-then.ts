import { type FileChange, readText, sameFile, type Tree } from "@dugout/memory";
import {
  type Core,
  type ForkedCore,
  idsOf,
  inSlices,
  type Project,
  type Views,
} from "../../../kernel/index.ts";
import {
  filesUnder,
  type Head,
  isInCases,
  type MemoryState,
  placeOf,
  projectFolder,
  readContents,
  sharedFiles,
  sharesIn,
} from "../../../memory/index.ts";
import { commentText, fileText, taskText, updateIndex } from "../../../search/index.ts";
import {
  type Cut,
  changedTasks,
  commitsThen,
  editedComments,
  filesThen,
  revisionsThen,
  searchTextsThen,
} from "./sql.ts";

interface Sources {
  core: Core;
  cut: Cut;
  forked: () => ForkedCore;
  /** The replay's. */
  memory: MemoryState;
  /** The stored memory's newest commit. */
  head: Head;
  /** As it was when the run started. */
  original: Tree;
  /** Files of the replay's memory that no commit has. */
  given: FileChange[];
  projects: Project[];
}

/** The views of the memory and of the search index. What differs from the stored rows is made at first use. */
export function memoryViews({ core, cut, forked, memory, head, original, given, projects }: Sources): Views {
  const filesOf = (state: MemoryState) =>
    projects.flatMap((project) =>
      filesUnder(state, projectFolder(project))
        .filter(({ path }) => !isInCases(path))
        .map((file) => ({ ...file, projectId: project.id })),
    );
  const own = filesOf(memory);
  const differing = own.filter((file) => !sameFile(file, head.tree.file(file.path)));
  const absent = filesOf(head).filter(({ path }) => !memory.tree.file(path));
  const shared = { head: head.number, differing: [...differing, ...absent].map(({ path }) => path) };
  const lent = projects
    .flatMap((project) => sharesIn(memory.tree, project))
    .flatMap((share) => sharedFiles(memory, share));
  const later = [...own, ...lent].filter((file) => !sameFile(file, original.file(file.path)));

  // Whole, and with no commit or path, so that they bring nothing else of the time after with them.
  const addBlobs = once(async () => {
    const unstored = new Map(given.flatMap(({ after }) => (after ? [[after.oid, after.bytes]] : [])));
    const contents = await readContents(core, later, unstored);
    const place = { number: 0, path: "", projectId: "", before: null, movedFrom: null, movedTo: null };
    const form = { wasExecutable: false, executable: false, keptHead: null, keptTail: null };
    const rows = later.map((file) => ({
      ...place,
      ...form,
      after: file.oid,
      content: new Uint8Array(contents(file).bytes),
    }));
    forked().fork.put("Revision", ...rows);
  });
  const addFiles = once(async () => {
    const contents = await readContents(forked(), differing);
    const rows = differing.map(({ path, projectId, ...file }) => {
      const text = readText(contents(file).bytes) ?? "";
      const { oid: blob, executable } = file;
      return { id: path, projectId, kind: placeOf(path).kind, blob, executable, text, number: memory.number };
    });
    forked().fork.put("MemoryFile", ...rows);
    return rows;
  });
  const addTexts = once(async () => {
    await updateIndex(core, idsOf(projects));
    const tasks = await forked().db.byIds("Task", idsOf(await core.db.query(changedTasks(cut))));
    const comments = await forked().db.byIds("Entry", idsOf(await core.db.query(editedComments(cut))));
    const files = await Promise.all(
      (await addFiles()).map((file) => inSlices(fileText({ ...file, path: file.id, committedAt: cut.time }))),
    );
    forked().fork.put(
      "SearchText",
      ...[...tasks.values()].map(taskText),
      ...[...comments.values()].map(commentText),
      ...files,
    );
  });

  return {
    tables: {
      Commit: () => commitsThen(memory),
      Revision: () => addBlobs().then(() => revisionsThen(memory)),
      MemoryFile: () => addFiles().then(() => filesThen(shared)),
      SearchText: () => addTexts().then(() => searchTextsThen({ ...cut, ...shared })),
    },
    functions: {
      search_texts: ([patterns, projectIds, inComments]) => `(
        SELECT id, "taskId", coalesce(title LIKE ALL(${patterns}), false) AS "inTitle", "writtenAt" FROM "SearchText"
        WHERE (title IS NULL) = ${inComments} AND text LIKE ALL(${patterns}) AND "projectId" = ANY(${projectIds})) matches`,
    },
  };
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
