import { LRUCache } from "lru-cache";
import { type Caller, mapTexts, perNode, type Run } from "../../kernel/index.ts";
import { type Mask, maskFor } from "./mask-secrets.ts";

/** By run, whose secrets are those that it began with. */
const masksOf = perNode(() => new LRUCache<string, Mask>({ max: 500 }));

/** Whatever a run writes, in any field of any operation. */
export async function maskInput({ core, viewer }: Caller, run: Run, input: unknown): Promise<unknown> {
  let mask = masksOf(core).get(run.id);
  if (!mask) {
    mask = await maskFor(core, viewer.directory, run);
    masksOf(core).set(run.id, mask);
  }
  return mapTexts(input, mask);
}
