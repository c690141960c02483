export { findPrograms } from "./programs/find-programs.ts";
export { describeMachine, type RunnerSettings, startRunner } from "./start-runner.ts";
