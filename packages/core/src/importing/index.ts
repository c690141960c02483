export { importFiles, MAX_IMPORT_BYTES, type Upload } from "./import-files.ts";
export { importTasks } from "./import-tasks.ts";
export type { ImportReport, Progress } from "./report.ts";
