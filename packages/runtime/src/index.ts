export { startHosting } from "./hosting/start-hosting.ts";
export { askOnce, priceOf } from "./model/ask-once.ts";
export { startWorkspaces } from "./workspaces/start-workspaces.ts";
export { removeTree } from "./workspaces/task-folder.ts";
