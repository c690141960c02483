export { tickSeconds } from "./heartbeat.ts";
export { findQuietTasks } from "./quiet-tasks.ts";
export { restartWatch } from "./sweep.ts";
export { tick } from "./tick.ts";
