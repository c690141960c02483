import { z } from "zod";
import { InboxKind, MailChoice } from "../generated/prisma/enums.ts";
import {
  type Caller,
  type Core,
  newId,
  operation,
  permitAccount,
  type Row,
  timeZoneInput,
} from "../kernel/index.ts";

export type Choices = Row<"NotificationChoices">;

export const defaults = {
  mail: "SOON",
  digestHour: 8,
  timeZone: "UTC",
  muted: ["DONE", "LESSON"],
  mailedUpTo: "",
  digestAt: null,
  retryAt: null,
  mailError: null,
} satisfies Omit<Choices, "id">;

export async function storedChoices({ db }: Core, id: string): Promise<Choices> {
  return (await db.prisma.notificationChoices.findUnique({ where: { id } })) ?? { id, ...defaults };
}

export function choicesOf({ core, viewer }: Caller): Promise<Choices> {
  permitAccount(viewer);
  return storedChoices(core, viewer.actor.id);
}

/** They decide nothing on a board, so they take no project's turn. */
export const updateNotifications = operation(
  z
    .object({
      mail: z.enum(MailChoice),
      digestHour: z.int().min(0).max(23),
      timeZone: timeZoneInput,
      muted: z.array(z.enum(InboxKind)).transform((kinds) => [...new Set(kinds)]),
    })
    .partial(),
  async (caller, changes): Promise<Choices> => {
    const before = await choicesOf(caller);
    // What came while mail was off is not sent afterwards.
    const resumed = before.mail === "NEVER" && changes.mail ? { mailedUpTo: newId() } : {};
    const update = { ...changes, ...resumed };
    return caller.core.db.prisma.notificationChoices.upsert({
      where: { id: before.id },
      create: { ...before, ...update },
      update,
    });
  },
);
