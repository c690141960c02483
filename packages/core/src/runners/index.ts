export { connectRunner, disconnectRunner, sweepRunners } from "./contact.ts";
export { giveAgentToRunner } from "./give-agent.ts";
export { interruptRun, loseRun, stopUnvouchedRuns } from "./interrupt-run.ts";
export { revokeRunner, takeAgentOffRunner, updateRunner } from "./manage-runner.ts";
export { matchRunsToRunners } from "./match-runs.ts";
export { pairRunner } from "./pair-runner.ts";
export { placeNewAgents } from "./place-new-agents.ts";
export {
  answerRunnerRequest,
  type RunnerRequest,
  relatedToRequest,
  requestOfEachItem,
  versionOfRequest,
} from "./requests.ts";
export { agentsOn, isOwner, lastContacts, listRunners, mayRevoke } from "./runner.ts";
export { provideServerMachine, serverMachine, startServerRunner } from "./server-runner.ts";
export type { RunnerUsage } from "./sql.ts";
export { claimRunnerRun, type RunnerClaim, type RunnerOffer, watchRunnerOffers } from "./take-runs.ts";
export { weeksUsage } from "./usage.ts";
