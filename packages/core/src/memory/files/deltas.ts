// A small edit of a large file is stored as what lies between the bytes that stayed at its two ends.
import { type FileChange, sharedEnds } from "@dugout/memory";
import { type Core, giveWay, type Revision } from "../../kernel/index.ts";

/** Larger than any rule, whose revisions are read as they are stored. */
const LEAST_BYTES = 16_384;
/** One commit in 32, chosen by its id, stores its files whole. That keeps chains short without reading their length. */
const WHOLE_BELOW = "08";

const storedColumns = {
  number: true,
  path: true,
  before: true,
  after: true,
  content: true,
  keptHead: true,
  keptTail: true,
} as const;

export type StoredFile = Pick<Revision, keyof typeof storedColumns>;

export function storedForm(
  commitOid: string,
  { before, after }: FileChange,
): Pick<Revision, "content" | "keptHead" | "keptTail"> {
  const bytes = (after?.bytes ?? null) as Buffer<ArrayBuffer> | null;
  const whole = { content: bytes, keptHead: null, keptTail: null };
  if (!before || !bytes || bytes.length < LEAST_BYTES || commitOid < WHOLE_BELOW) return whole;
  const [keptHead, keptTail] = sharedEnds(before.bytes, bytes);
  const content = bytes.subarray(keptHead, bytes.length - keptTail);
  return content.length < bytes.length / 2 ? { content, keptHead, keptTail } : whole;
}

/** The bytes of each of these revisions' blobs, by id. */
export async function wholeContents(core: Core, revisions: StoredFile[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  for (const revision of revisions.toSorted((a, b) => a.number - b.number)) {
    if (!revision.after || blobs.has(revision.after)) continue;
    const known = revision.keptHead === null || blobs.has(revision.before as string);
    const base = known ? blobs.get(revision.before as string) : await contentBefore(core, revision);
    blobs.set(revision.after, applied(base, revision));
    if (blobs.size > 1) await giveWay();
  }
  return blobs;
}

async function contentBefore({ db }: Core, { path, number }: StoredFile): Promise<Buffer | undefined> {
  const { revision } = db.prisma;
  const whole = await revision.findFirstOrThrow({
    where: { path, number: { lt: number }, keptHead: null },
    select: { number: true },
    orderBy: { number: "desc" },
  });
  const where = { path, number: { gte: whole.number, lt: number } };
  const chain = await revision.findMany({ where, select: storedColumns, orderBy: { number: "asc" } });
  return chain.reduce<Buffer | undefined>(applied, undefined);
}

function applied(
  base: Buffer | undefined,
  { path, number, content, keptHead, keptTail }: StoredFile,
): Buffer {
  if (!content || (keptHead !== null && !base))
    throw new Error(`The memory lacks what revision ${number} of ${path} rests on`);
  if (!base || keptHead === null) return Buffer.from(content);
  return Buffer.concat([base.subarray(0, keptHead), content, base.subarray(base.length - (keptTail ?? 0))]);
}
