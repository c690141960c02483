import { randomUUID } from "node:crypto";
import { type Core, keyFor, type Topic } from "@dugout/core/kernel";
import { Redis } from "ioredis";
import { SetupError } from "../setup-error.ts";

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
  const publisher = new Redis(url, options).on("error", () => {});
  const subscriber = new Redis(url, { ...options, autoResubscribe: false });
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

  await Promise.allSettled([publisher.connect(), subscriber.connect()]);
  const channels = await publisher.pubsub("CHANNELS", `${instance}:*`).catch(() => []);
  if (channels.some((other) => other !== channel)) {
    disconnect();
    throw new SetupError(
      "Another node of this Dugout runs with a different secret key: give every node the same DUGOUT_SECRET_KEY.",
    );
  }
  return disconnect;
}
