export { acceptPush, MAX_PUSH_BYTES } from "./commits/accept-push.ts";
export { checkChanges, checkContent, MAX_FILE_BYTES } from "./commits/check-changes.ts";
export { requireChangesSeen, reviewCoherence } from "./commits/coherence-review.ts";
export { commitChanges, commitFiles, limitsFor } from "./commits/commit-files.ts";
export { type Commit, commitsByOid, findCommit, subjectOf } from "./commits/commits.ts";
export { faultOf } from "./commits/faults.ts";
export { type FileEdit, mergeEdits, replayChanges } from "./commits/merge-files.ts";
export { pendingOf } from "./commits/pending-commits.ts";
export { conflictSides } from "./commits/resolve-conflicts.ts";
export { restoreFile } from "./commits/restore-file.ts";
export { revertCommit } from "./commits/revert-commit.ts";
export { watchCommits } from "./commits/watch-commits.ts";
export {
  fileInput,
  type MemoryChange,
  writeAccess,
  writeFiles,
  writeMemory,
} from "./commits/write-memory.ts";
export { readMemory, saveFile } from "./files/agent-files.ts";
export { readContents, rememberBlob } from "./files/blobs.ts";
export { type CaseFile, caseFields, newCasePath, parseCase, printCase } from "./files/case-file.ts";
export { noteOpened } from "./files/document-openings.ts";
export { type Fields, isTrue, listOf, splitLoosely, textOf } from "./files/front-matter.ts";
export {
  agentFolder,
  casesFolder,
  customPromptPath,
  folderOf,
  isInCases,
  isShownTo,
  kindOf,
  placeOf,
  projectAt,
  projectFolder,
  promptPath,
  refuseFile,
  requireSoundPath,
  rulesFolder,
  tidyPath,
  visibleProjectAt,
} from "./files/layout.ts";
export { listFiles } from "./files/list-files.ts";
export {
  type FolderEntry,
  fileAt,
  filesUnder,
  findFile,
  type LearnedRule,
  listFolder,
  type MemoryFile,
  readRules,
  readSkills,
  readTexts,
  skillFiles,
} from "./files/read-files.ts";
export {
  findMemory,
  type Head,
  headOf,
  type MemoryState,
  memoryAt,
  newestFor,
  pinHead,
} from "./files/snapshots.ts";
export { blameFile } from "./history/blame-file.ts";
export { bundleProject } from "./history/bundle-project.ts";
export { type ChangedFile, changedFilesOf } from "./history/changed-files.ts";
export { changesOf, diffMemory, pathsOf } from "./history/diffs.ts";
export { lastCommits, listCommits } from "./history/history.ts";
export { Lineage, lineagesOf, pathOnRoster, presentPath, type Stay } from "./history/lineage.ts";
export { promptForSession, rulesText } from "./prompts/own-session.ts";
export { baseOfRun, extendPrompt, pinRun, systemPromptOf, systemPromptsOf } from "./prompts/pin-run.ts";
export { starterText } from "./prompts/starter-texts.ts";
export { listedRule, systemPromptAt } from "./prompts/system-prompt.ts";
export { proposalAsChanges } from "./proposals/as-changes.ts";
export { decideProposal } from "./proposals/decide-proposal.ts";
export { findProposal, proposeChanges, proposedChanges, waitingProposals } from "./proposals/proposals.ts";
export { replicaOf } from "./replica/replica.ts";
export { globsOf, parseRule, printRule, type RuleFile } from "./rules/rule-file.ts";
export { tasksByKey } from "./rules/rule-tasks.ts";
export { withoutSections } from "./rules/rules-section.ts";
export {
  maySeeShare,
  mayStopSharing,
  movePointers,
  shareMemory,
  stopSharing,
} from "./sharing/share-memory.ts";
export {
  pointersTo,
  readSharedRules,
  SHAREABLE,
  type Share,
  type SharedRule,
  shareAt,
  sharedFiles,
  sharedPaths,
  sharesIn,
  sharesOf,
  skillsFolderOf,
} from "./sharing/shares.ts";
export {
  chosenSkills,
  type ListedSkill,
  skillChoiceOf,
  skillsOf,
  unknownSkills,
} from "./skills/agent-skills.ts";
export { parseInstructions, withSkills } from "./skills/instructions.ts";
export { opening, parseSkill, sourcesOf } from "./skills/skill-file.ts";
