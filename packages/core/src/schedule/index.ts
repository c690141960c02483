export { tickSeconds } from "./heartbeat.ts";
export { restartWatch } from "./sweep.ts";
export { tick } from "./tick.ts";
