import { type Database, unseal } from "@dugout/core/kernel";
import { secretKeyFile } from "./secret-key.ts";

/** A sentence for the operator, if stored provider keys were encrypted with another secret key than this. */
export async function secretKeyFault(
  { prisma }: Database,
  { dataDir, secretKey }: { dataDir: string; secretKey: string },
): Promise<string | undefined> {
  const rows = await prisma.credential.findMany({ select: { sealedKey: true } });
  try {
    for (const { sealedKey } of rows) if (sealedKey !== null) unseal({ settings: { secretKey } }, sealedKey);
    return undefined;
  } catch {
    return `The secret key does not open the stored provider keys: put the one that they were saved with in DUGOUT_SECRET_KEY or ${secretKeyFile(dataDir)}, or enter them again.`;
  }
}
