export { findPrograms } from "./programs/find-programs.ts";
export { type RunnerSettings, startRunner } from "./start-runner.ts";
