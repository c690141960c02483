import { randomBytes } from "node:crypto";
import { z } from "zod";
import {
  type Caller,
  type Directory,
  findProject,
  globalOperation,
  line,
  newId,
  notFound,
  permitGlobalAdmin,
  reference,
  refuse,
  seal,
  textLimits,
  type Viewer,
  type Webhook,
} from "../kernel/index.ts";

export interface NewWebhook {
  webhook: Webhook;
  secret: string;
}

export interface Backlog {
  count: number;
  lastError: string | null;
}

export const createWebhook = globalOperation({
  input: z.object({
    url: z
      .url({ protocol: /^https?$/, error: "is not an http or https address. Give the receiver's whole URL" })
      .max(2000),
    name: line(textLimits.name).nullish(),
    project: reference.nullish(),
    format: z.enum(["JSON", "SLACK"]).nullish(),
    inbox: z.boolean().nullish(),
    taskEvents: z.boolean().nullish(),
  }),
  handle(draft, input): NewWebhook {
    const [inbox, taskEvents] = [input.inbox ?? true, input.taskEvents ?? false];
    if (!inbox && !taskEvents)
      refuse("BAD_INPUT", "This webhook would send nothing. Turn on `inbox` or `taskEvents`.");
    const { origin, username, password } = new URL(input.url);
    if (username || password)
      refuse(
        "BAD_INPUT",
        "`url` holds a user name or password. Leave them out: the signature proves the sender.",
      );
    const secret = `whsec_${randomBytes(32).toString("base64")}`;
    const webhook = draft.insert("Webhook", {
      id: newId(),
      name: input.name ?? null,
      projectId: input.project ? findProject(draft.viewer, input.project).id : null,
      sealedUrl: seal(draft.core, input.url),
      origin,
      sealedSecret: seal(draft.core, secret),
      format: input.format ?? "JSON",
      inbox,
      taskEvents,
      createdAt: draft.now,
    });
    return { webhook, secret };
  },
});

export const deleteWebhook = globalOperation({
  input: z.object({ id: reference }),
  handle(draft, { id }): boolean {
    draft.delete("Webhook", findWebhook(draft.directory, id));
    return true;
  },
});

export const renameWebhook = globalOperation({
  input: z.object({ id: reference, name: line(textLimits.name) }),
  handle: (draft, { id, name }): Webhook =>
    draft.update("Webhook", findWebhook(draft.directory, id), { name }),
});

export function findWebhook(directory: Directory, id: string): Webhook {
  return directory.rows.webhooks.find((webhook) => webhook.id === id) ?? notFound("webhook", id);
}

export function listWebhooks(viewer: Viewer): Webhook[] {
  permitGlobalAdmin(viewer);
  return viewer.directory.rows.webhooks;
}

export async function backlogOf({ core }: Caller, webhook: Webhook): Promise<Backlog> {
  const { delivery } = core.db.prisma;
  const where = { webhookId: webhook.id };
  const [count, failed] = await Promise.all([
    delivery.count({ where }),
    delivery.findFirst({
      where: { ...where, error: { not: null } },
      select: { error: true },
      orderBy: { id: "asc" },
    }),
  ]);
  return { count, lastError: failed?.error ?? null };
}
