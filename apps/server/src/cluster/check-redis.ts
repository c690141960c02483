import { type AnyRedis, missesItsCluster } from "@dugout/runtime/redis";
import { SetupError } from "../setup-error.ts";

export async function refuseUnnamedCluster(redis: AnyRedis): Promise<void> {
  if (!(await missesItsCluster(redis))) return;
  throw new SetupError(
    "DUGOUT_REDIS_URL names one server of a Redis Cluster: begin it with redis+cluster://, or rediss+cluster:// for TLS.",
  );
}
