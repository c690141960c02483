export { importFiles, type Upload } from "./import-files.ts";
export type { ImportReport, Progress } from "./report.ts";
