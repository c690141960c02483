// What a runner asks of the server besides its runs. Each call names a run that this runner took.
export { type Beginning, beginWork, type Code } from "./begin-work.ts";
export { closedTasks, concludeWork, settleUsage } from "./end-work.ts";
export { type Receipt, receiveLargeFile, receiveWork } from "./receive-work.ts";
export { sendCode, sendLargeFile, sendSkills } from "./send-files.ts";
export type { RunnerCall } from "./taken-run.ts";
