import { z } from "zod";
import {
  type Core,
  newId,
  operation,
  permitGlobalAdmin,
  type Row,
  reference,
  type Webhook,
} from "../kernel/index.ts";
import { testBody } from "./messages.ts";
import { send } from "./send.ts";
import { findWebhook } from "./webhooks.ts";

const KEPT_TRIES = 20;

export type DeliveryTry = Row<"DeliveryTry">;

export async function recordTry(
  core: Core,
  webhook: Webhook,
  type: string | null,
  error: string | null,
): Promise<DeliveryTry> {
  const attempt = { id: newId(), webhookId: webhook.id, type, error, at: core.clock.now() };
  await core.db.prisma.deliveryTry.createMany({ data: attempt });
  return attempt;
}

/** Newest first. */
export function recentTries({ db }: Core, { id: webhookId }: Webhook): Promise<DeliveryTry[]> {
  return db.prisma.deliveryTry.findMany({ where: { webhookId }, orderBy: { id: "desc" }, take: KEPT_TRIES });
}

export async function forgetOldTries(core: Core, webhook: Webhook): Promise<void> {
  const oldest = (await recentTries(core, webhook))[KEPT_TRIES - 1];
  if (oldest)
    await core.db.prisma.deliveryTry.deleteMany({ where: { webhookId: webhook.id, id: { lt: oldest.id } } });
}

/** Sends one message now, once, and says how that went. */
export const testWebhook = operation(
  z.object({ id: reference }),
  async ({ core, viewer }, { id }): Promise<DeliveryTry> => {
    permitGlobalAdmin(viewer);
    const webhook = findWebhook(viewer.directory, id);
    const error = await send(core, webhook, { id: newId(), body: testBody(core, webhook.format) });
    return recordTry(core, webhook, "test", error);
  },
);
