export {
  admitIdentity,
  type Claims,
  signsInElsewhere,
  unlinkSingleSignOn,
} from "./accounts/admit-identity.ts";
export { type Machine, machineInput, programId } from "./accounts/machine-input.ts";
export {
  answerPairing,
  beginPairing,
  findPairing,
  pairedToken,
  removeExpiredPairings,
} from "./accounts/pairing.ts";
export {
  beginSecondFactor,
  confirmSecondFactor,
  hasSecondFactor,
  removeSecondFactor,
  secondFactorFault,
} from "./accounts/second-factor.ts";
export { announceEndedSessions, endSession, listSessions } from "./accounts/sessions.ts";
export {
  type AccountState,
  accountStates,
  createSignInLink,
  invitePerson,
  type PersonsLink,
  withdrawSignInLink,
} from "./accounts/sign-in-links.ts";
export { createToken, listTokens, type NewToken, revokeToken, sweepTokens } from "./accounts/tokens.ts";
export { createAgent } from "./agents/create-agent.ts";
export { findAgent, isBuiltIn, projectOfAgent } from "./agents/find-agent.ts";
export { rehireAgent } from "./agents/rehire-agent.ts";
export { retireAgent } from "./agents/retire-agent.ts";
export { setAgentSkills } from "./agents/set-agent-skills.ts";
export { updateAgent } from "./agents/update-agent.ts";
export { audit, auditSignIn, readAuditLog } from "./audit/audit.ts";
export { auditChanges } from "./audit/audit-changes.ts";
export { deleteProject, eraseProject } from "./erase/delete-project.ts";
export { deleteTask, eraseTask } from "./erase/delete-task.ts";
export { itemStates } from "./imports/compare-item.ts";
export { importMemory, type MemoryImport } from "./imports/import-memory.ts";
export { itemKinds } from "./imports/item.ts";
export type { Planned } from "./imports/plan-import.ts";
export { importablePaths } from "./imports/source-files.ts";
export { type SourceRecord, sourcesOfProject } from "./imports/source-record.ts";
export { createPerson } from "./people/create-person.ts";
export { listPeople, type Member, membershipsOf, membersOf, mentionable } from "./people/list-people.ts";
export { passOnItems } from "./people/pass-on-items.ts";
export { setRole } from "./people/set-role.ts";
export { updatePerson } from "./people/update-person.ts";
export { suspendRuns } from "./projects/archive.ts";
export { createProject } from "./projects/create-project.ts";
export { foundInstance } from "./projects/found-instance.ts";
export { listTemplates, type Template } from "./projects/templates.ts";
export { updateProject } from "./projects/update-project.ts";
export { announceSettings, watchSettings } from "./projects/watch-settings.ts";
