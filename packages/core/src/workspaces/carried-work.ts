import type { Core } from "../kernel/index.ts";
import { readCarriedBytes, storeCarriedBytes } from "./sql.ts";

// A task's runs take turns, so these rows decide nothing for a project and stay off its sequence.

export interface Carried {
  id: string;
  holder: string;
  atWork: boolean;
  form: string;
}

/** What the last run on a task left, on whichever node. */
export function carriedWorkOf(core: Core, taskId: string): Promise<Carried | null> {
  return core.db.prisma.carriedWork.findUnique({ where: { id: taskId }, omit: { bytes: true } });
}

/** Empty where it left nothing. */
export async function carriedBytesOf(core: Core, taskId: string): Promise<Buffer> {
  return Buffer.from((await core.db.first(readCarriedBytes({ id: taskId })))?.base64 ?? "", "base64");
}

/** From now on, only this folder's edits are stored for the task. */
export async function takeCarriedWork(core: Core, taskId: string, holder: string): Promise<void> {
  await core.db.prisma.carriedWork.upsert({
    where: { id: taskId },
    create: { id: taskId, holder, atWork: true, form: "", bytes: new Uint8Array() },
    update: { holder, atWork: true },
    select: { id: true },
  });
}

/** Without `work`, what is stored stays. False where another folder has taken the task meanwhile. */
export async function storeCarriedWork(
  core: Core,
  { id, holder, atWork }: Omit<Carried, "form">,
  work?: { form: string; bytes: Buffer },
): Promise<boolean> {
  const { form = null, bytes = null } = work ?? {};
  return (await core.db.query(storeCarriedBytes({ id, holder, atWork, form, bytes }))).length > 0;
}
