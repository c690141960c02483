export { startHosting } from "./hosting/start-hosting.ts";
export { startWorkspaces } from "./workspaces/start-workspaces.ts";
export { removeTree } from "./workspaces/task-folder.ts";
