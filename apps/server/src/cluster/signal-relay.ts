import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { type Core, keyFor, type Topic } from "@dugout/core/kernel";
import { type AnyRedis, openRedis, serversOf } from "@dugout/runtime/redis";
import { SetupError } from "../setup-error.ts";
import { refuseUnnamedCluster } from "./check-redis.ts";

type Relayed = [node: string, topic: Topic, ids: string[]];

/**
 * Carries signals between nodes over Redis. While Redis is away they are dropped, and each node's
 * sweep looks in their place. Returns the function that disconnects.
 */
export async function relaySignals(core: Core, url: string): Promise<() => void> {
  const node = randomUUID();
  const instance = `dugout:${(await core.directories.known()).hq.id}`;
  const channel = `${instance}:${keyFor(core, "node fingerprint").toString("hex", 0, 8)}`;
  const options = {
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: 2000,
    connectTimeout: 2000,
  };
  const publisher = openRedis(url, options);
  publisher.on("error", () => {});
  const subscriber = openRedis(url, { ...options, autoResubscribe: false });
  const disconnect = (): void => {
    core.signals.relay = undefined;
    publisher.disconnect();
    subscriber.disconnect();
  };

  let reported = false;
  subscriber.on("error", (error) => {
    if (!reported)
      core.log.warn(
        { reason: error.message },
        "Redis is out of reach; live updates from other nodes are delayed",
      );
    reported = true;
  });
  subscriber.on("ready", () => {
    reported = false;
    subscriber.subscribe(channel).then(
      () => core.signals.resync(),
      () => subscriber.disconnect(true),
    );
  });
  subscriber.on("message", (_, message) => {
    const [from, topic, ids] = JSON.parse(message) as Relayed;
    if (from !== node) core.signals.receive(topic, ids);
  });
  core.signals.relay = (topic, ids) => {
    publisher.publish(channel, JSON.stringify([node, topic, ids] satisfies Relayed)).catch(() => {});
  };

  // A client of sentinels that are all away goes on asking them, and neither connects nor fails.
  const connected = Promise.allSettled([publisher.connect(), subscriber.connect()]);
  await Promise.race([connected, delay(2 * options.connectTimeout, null, { ref: false })]);
  try {
    await refuseUnnamedCluster(publisher);
    await refuseOtherKeys(publisher, instance, channel);
  } catch (error) {
    disconnect();
    throw error;
  }
  return disconnect;
}

async function refuseOtherKeys(redis: AnyRedis, instance: string, ownChannel: string): Promise<void> {
  const channels = await Promise.all(
    serversOf(redis).map((server) => server.pubsub("CHANNELS", `${instance}:*`).catch(() => [])),
  );
  if (channels.flat().every((channel) => channel === ownChannel)) return;
  throw new SetupError(
    "Another node of this Dugout runs with a different secret key: give every node the same DUGOUT_SECRET_KEY.",
  );
}
