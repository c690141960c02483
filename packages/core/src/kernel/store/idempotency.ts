import type { Viewer } from "../access/viewer.ts";
import { text } from "../text.ts";

export const idempotencyKey = text(200).nullish();

/** Two callers may choose the same key without getting each other's results. */
export function scopedKey(viewer: Viewer, key: string | null | undefined): string | null {
  return key ? `${viewer.actor.id} ${key}` : null;
}
