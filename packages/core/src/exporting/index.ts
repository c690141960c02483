export {
  type ArchivedEntry,
  type ArchivedFile,
  type ArchivedTask,
  archivedTask,
  FORMAT,
  type Manifest,
  manifest,
  VERSION,
} from "./archive-format.ts";
export { type Arrived, NATIVE } from "./archive-task.ts";
export { exportProject } from "./export-project.ts";
export { fromText } from "./sheet-text.ts";
export { taskSheet } from "./task-sheet.ts";
