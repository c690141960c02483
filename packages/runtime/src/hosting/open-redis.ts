import { Cluster, Redis, type RedisOptions } from "ioredis";

export type AnyRedis = Redis | Cluster;

type Options = Pick<
  RedisOptions,
  | "autoResubscribe"
  | "commandTimeout"
  | "connectTimeout"
  | "enableOfflineQueue"
  | "lazyConnect"
  | "maxRetriesPerRequest"
> & {
  /** Fail at the first refusal, and do not connect again. */
  once?: boolean;
};

/** A client for one server, or by the address's scheme for a cluster or for the master that sentinels name. */
export function openRedis(address: string, { once, ...options }: Options): AnyRedis {
  const url = new URL(address);
  const [scheme, kind] = url.protocol.slice(0, -1).split("+");
  const giveUp = (): null => null;
  if (!kind) return new Redis(address, { ...options, ...(once && { retryStrategy: giveUp }) });

  const servers = [url.host, ...url.searchParams.getAll("addr")].map((server) => {
    const { hostname, port } = new URL(`redis://${server}`);
    return {
      host: hostname.replace(/^\[|\]$/g, ""),
      port: Number(port || (kind === "cluster" ? 6379 : 26379)),
    };
  });
  const secure = scheme === "rediss";
  const ofEach: RedisOptions = {
    ...options,
    username: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password),
    ...(secure && { tls: {} }),
  };
  if (kind === "cluster") {
    const { lazyConnect = false, enableOfflineQueue = true } = options;
    return new Cluster(servers, {
      lazyConnect,
      enableOfflineQueue,
      redisOptions: ofEach,
      // A certificate names the host, not its address.
      dnsLookup: (host, found) => found(null, host),
      ...(once && { clusterRetryStrategy: giveUp }),
    });
  }
  return new Redis({
    ...ofEach,
    sentinels: servers,
    name: url.searchParams.get("master") ?? "mymaster",
    db: Number(url.pathname.slice(1)),
    sentinelPassword: url.searchParams.get("sentinelPassword") ?? undefined,
    failoverDetector: true,
    ...(secure && { enableTLSForSentinelMode: true, sentinelTLS: {} }),
    ...(once && { retryStrategy: giveUp, sentinelRetryStrategy: giveUp }),
  });
}

/** Each server of a cluster knows only its own subscribers. */
export function serversOf(redis: AnyRedis): Redis[] {
  return redis instanceof Cluster ? redis.nodes() : [redis];
}

/** Whether this is a plain client of a server that would send it on to others for most keys. */
export async function missesItsCluster(redis: AnyRedis): Promise<boolean> {
  if (redis instanceof Cluster) return false;
  const info = await redis.cluster("INFO").catch(() => "");
  return Number(/cluster_size:(\d+)/.exec(info)?.[1]) > 1;
}
