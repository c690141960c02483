// What a runner's machine shares with the server: a task's checkout is made and examined by the same code on both.
export { clip } from "../clip.ts";
export { hasObject, newLargeFiles, placeOfObject, storeObject } from "../forges/large-files.ts";
export { Mirror } from "../forges/mirror.ts";
export { isWithin } from "../sandbox/confinement.ts";
export { runProgram } from "../sandbox/run-program.ts";
export { Checkout, PRELUDE } from "../workspaces/checkout.ts";
export { fillIn } from "../workspaces/fill-in.ts";
export { GivenFiles } from "../workspaces/given-files.ts";
export { removeTree, STATE_SUFFIX, type TaskFolder, taskFolder } from "../workspaces/task-folder.ts";
export { committingAs, UNATTENDED } from "../workspaces/variables.ts";
export { missingFrom, publicRefs, readPack, writePack } from "./packs.ts";
