import { type Core, type Delivery, latestPossible, secondsAfter, type Webhook } from "../kernel/index.ts";
import { ANSWER_SECONDS, send } from "./send.ts";
import { claimDelivery } from "./sql.ts";
import { forgetOldTries, recordTry } from "./tries.ts";

const FIRST_RETRY_SECONDS = 5;
const LAST_RETRY_SECONDS = 3600;
const KEPT_DAYS = 30;
/** So that a clock that is set ahead, or a server that was off, drops nothing at the first failure. */
const LEAST_FAILURES = 20;
/** In a long backlog each message gets few tries. */
const LEAST_FAILURES_TOGETHER = 2000;

/** Sends what is due whenever a write or the sweep signals it. Returns the function that stops it. */
export function startDeliveries(core: Core): () => Promise<void> {
  const stopping = new AbortController();
  const passes = new Map<string, { done: Promise<void>; again: boolean }>();

  const startPass = (webhook: Webhook): void => {
    const current = passes.get(webhook.id);
    if (current) {
      current.again = true;
      return;
    }
    const done = deliverDue(core, webhook, stopping.signal)
      .catch((err) => core.log.warn({ err }, "could not deliver to a webhook"))
      .then(() => {
        const again = passes.get(webhook.id)?.again;
        passes.delete(webhook.id);
        if (again && !stopping.signal.aborted) startPass(webhook);
      });
    passes.set(webhook.id, { done, again: false });
  };
  const stopListening = core.signals.listen("webhooks", () =>
    core.directories.newest?.rows.webhooks.forEach(startPass),
  );

  return async () => {
    stopListening();
    stopping.abort();
    await Promise.all([...passes.values()].map((pass) => pass.done));
  };
}

/** A failure ends the pass, so a receiver that is down gets one request for each pass, however much waits. */
async function deliverDue(core: Core, webhook: Webhook, signal: AbortSignal): Promise<void> {
  const { db, clock } = core;
  for (let sent = 0; !signal.aborted; sent++) {
    const now = clock.now();
    const until = secondsAfter(now, 2 * ANSWER_SECONDS);
    const waits = {
      latest: latestPossible(until, 0),
      firstRetry: FIRST_RETRY_SECONDS,
      lastRetry: LAST_RETRY_SECONDS,
    };
    const delivery = await db.first(claimDelivery({ webhookId: webhook.id, now, until, ...waits }));
    if (!delivery) return;
    const error = await send(core, webhook, delivery, signal);
    await recordTry(core, webhook, delivery.type, error);
    if (sent % 100 === 0) await forgetOldTries(core, webhook);
    if (!error) {
      await db.prisma.delivery.deleteMany({ where: { id: delivery.id } });
      continue;
    }
    const dueAt = secondsAfter(
      clock.now(),
      Math.min(FIRST_RETRY_SECONDS * 2 ** delivery.failures, LAST_RETRY_SECONDS),
    );
    await db.prisma.delivery.updateMany({
      where: { id: delivery.id },
      data: { failures: { increment: 1 }, error, dueAt },
    });
    await dropExpired(core, delivery);
    return;
  }
}

async function dropExpired({ db, clock }: Core, { webhookId, createdAt, failures }: Delivery): Promise<void> {
  const where = { webhookId, createdAt: { lt: secondsAfter(clock.now(), -KEPT_DAYS * 86_400) } };
  if (createdAt >= where.createdAt.lt) return;
  const { _sum } = await db.prisma.delivery.aggregate({ where, _sum: { failures: true } });
  if (failures >= LEAST_FAILURES || (_sum.failures ?? 0) >= LEAST_FAILURES_TOGETHER)
    await db.prisma.delivery.deleteMany({ where });
}
