export { tickSeconds } from "./heartbeat.ts";
export { findQuietTasks } from "./quiet-tasks.ts";
export { readStorage, type Storage } from "./storage/read-storage.ts";
export { restartWatch } from "./sweep.ts";
export { tick } from "./tick.ts";
