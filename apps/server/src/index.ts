export { assetPath } from "./assets.ts";
export { createLog } from "./log.ts";
export { type RunningServer, type ServerSettings, startServer } from "./start-server.ts";
