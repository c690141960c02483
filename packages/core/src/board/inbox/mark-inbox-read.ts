import { z } from "zod";
import {
  type InboxItem,
  MAX_PAGE,
  notFound,
  operation,
  padded,
  reference,
  type Where,
} from "../../kernel/index.ts";
import { ONLY_INFORMING } from "./inbox-items.ts";
import { ownItems } from "./read-inbox.ts";

/** Reading decides nothing about a task, so it needs no project's turn. */
export const markInboxRead = operation(
  z.object({ items: z.array(reference).max(MAX_PAGE) }),
  async ({ core, viewer }, { items }): Promise<InboxItem[]> => {
    const { prisma } = core.db;
    const chosen: Where<"InboxItem"> = { ...ownItems(viewer), id: { in: padded(items) } };
    const found = await prisma.inboxItem.findMany({ where: chosen, select: { id: true } });
    const missing = items.find((id) => !found.some((item) => item.id === id));
    if (missing !== undefined) notFound("inbox item", missing);

    // A problem is over once read too, except a credential's fault, which is over once mended.
    const onlyInforming: Where<"InboxItem"> = {
      ...chosen,
      kind: { in: [...ONLY_INFORMING, "PROBLEM"] },
      subjectId: { notIn: padded([...viewer.directory.credentials.keys()]) },
    };
    const [, marked] = await prisma.$transaction([
      prisma.inboxItem.updateMany({ where: onlyInforming, data: { open: false } }),
      prisma.inboxItem.updateManyAndReturn({ where: chosen, data: { read: true } }),
    ]);
    core.signals.publish(`inbox:${viewer.actor.id}`, items);
    return marked.sort((a, b) => items.indexOf(a.id) - items.indexOf(b.id));
  },
);
