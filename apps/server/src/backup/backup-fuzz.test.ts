import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { emptyDatabase } from "@dugout/testkit/cluster";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { damaged, fuzz } from "@dugout/testkit/fuzz";
import fc from "fast-check";
import { afterAll, expect, inject, it } from "vitest";
import { withConnection } from "../postgres/connect.ts";
import { refuseNewer } from "../postgres/migrate.ts";
import { SetupError } from "../setup-error.ts";
import { verifyArchive } from "./archive.ts";
import { loadBackup } from "./load-backup.ts";

const SIGNATURE_BYTES = 16;
const plain = gunzipSync(readFileSync(join(import.meta.dirname, "../../fixtures/0.1.0.backup")));
const frames: Buffer[] = [];
for (let at = SIGNATURE_BYTES; at < plain.length; at += 4 + frames.at(-1).length)
  frames.push(plain.subarray(at + 4, at + 4 + plain.readUInt32BE(at)));

/** With the lengths and gzip's checksum made to fit, as after an edit by hand. */
function withFrame(place: number, bytes: Buffer): Buffer {
  const framed = frames.with(place, bytes).flatMap((frame) => {
    const length = Buffer.alloc(4);
    length.writeUInt32BE(frame.length);
    return [length, frame];
  });
  return Buffer.concat([plain.subarray(0, SIGNATURE_BYTES), ...framed]);
}

afterAll(removeTemporaryFolders);

it("restores a backup that was changed inside, or refuses it in a sentence", async () => {
  const [url, file] = [await emptyDatabase(inject("clusterUrl")), join(temporaryFolder(), "changed.backup")];
  const inFrame = (place) =>
    damaged([frames[place]], ["\\N", "\\.", "\\x", '","']).map((bytes) => withFrame(place, bytes));
  const filled = [...frames.keys()].filter((place) => frames[place].length > 0);
  const changed = fc.oneof(damaged([plain]), inFrame(0), fc.oneof(...filled.map(inFrame)));

  await fuzz(changed, 16, async (bytes) => {
    writeFileSync(file, gzipSync(bytes, { level: 1 }));
    const restore = async () => {
      refuseNewer((await verifyArchive(file)).migrations, file);
      await withConnection(url, async (client) => {
        await client.query("BEGIN");
        await loadBackup(client, file, false).finally(() => client.query("ROLLBACK"));
      });
    };
    await restore().catch((error) => expect(error).toBeInstanceOf(SetupError));
  });
});
