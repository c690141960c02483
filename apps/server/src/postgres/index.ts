export { clusterFolder } from "../data-directory/open-database.ts";
export { clusterSocket } from "./cluster-socket.ts";
export { providePostgres } from "./installations.ts";
export { migrate } from "./migrate.ts";
export { startPrivateCluster } from "./private-cluster.ts";
