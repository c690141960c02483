export { type BlameRange, blame } from "./blame.ts";
export { Bundle } from "./bundle.ts";
export { buildCommit, type Identity } from "./commit.ts";
export { type FileChange, type FileVersion, fileVersion, findMoves, sameFile } from "./file-change.ts";
export { GitFailure, isGitMissing, runGit } from "./git-program.ts";
export { isOverlap, type MergePart, mergeTexts, type Overlap, printMerge } from "./merge.ts";
export { pathFault } from "./names.ts";
export { type GitObject, NO_COMMIT } from "./objects.ts";
export { Pack, sharedEnds } from "./pack.ts";
export { trailersOf } from "./parse-commit.ts";
export { type Patch, patchOf } from "./patch.ts";
export {
  advertisePush,
  hearsAside,
  parsePush,
  type RefUpdate,
  reportPush,
  serviceHeader,
} from "./protocol.ts";
export { type PushedCommit, PushFault, readPush } from "./read-push.ts";
export { BRANCH, Repository } from "./repository.ts";
export { collision, spelledAsIn } from "./spelling.ts";
export { isText, plainText, readText, writeText } from "./text.ts";
export { type FileRef, Tree, type TreeEdit } from "./tree.ts";
