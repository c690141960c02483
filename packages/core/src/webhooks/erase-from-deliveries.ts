import type { Erasure } from "../kernel/index.ts";

/** Where a message of either format has words. */
interface Body {
  text: string | undefined;
  data?: { text: string | undefined; entry?: { id: string; kind: string; author: string | null } | null };
}

/** A message that waits is still sent, so that its receiver misses no event, but without the comment's words. */
export function eraseFromDeliveries({ key, comment, erase, rewrite }: Erasure): Promise<void> {
  const where = { createdAt: { gte: comment.createdAt }, body: { contains: key } };
  return rewrite("Delivery", where, ["body"], (stored) => {
    const body: Body = JSON.parse(stored as string);
    const { data } = body;
    body.text = erase(body.text);
    if (data) data.text = erase(data.text);
    // The comment itself, or a notice or a change that may quote it. Another comment is its own author's words.
    if (data?.entry && (data.entry.id === comment.id) === (data.entry.kind === "COMMENT")) {
      const { id, kind, author } = data.entry;
      data.entry = { ...erase(data.entry), id, kind, author };
    }
    return JSON.stringify(body);
  });
}
