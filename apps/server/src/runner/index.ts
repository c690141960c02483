export { findPrograms } from "./programs/find-programs.ts";
export { describeMachine, startRunner } from "./start-runner.ts";
