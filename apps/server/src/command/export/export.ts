import { createWriteStream, rmSync } from "node:fs";
import { rename, stat } from "node:fs/promises";
import { finished, pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { DugoutError } from "@dugout/client";
import { SetupError } from "../../setup-error.ts";
import { neededProject } from "../board/names.ts";
import { connect } from "../remote/connect.ts";

export async function exportCommand(file: string, flags: { project?: string }): Promise<void> {
  const server = connect();
  const { url, token } = server;
  const project = await neededProject(server, flags);
  const present = await stat(file).catch(() => null);
  if (file === "-" || (present && !present.isFile()))
    throw new SetupError(`${file} is not a plain file. Name one, such as ${project.toLowerCase()}.tar.gz.`);

  const body = await download(`${url}/export?${new URLSearchParams({ project })}`, token);
  const partial = `${file}.${process.pid}.partial`;
  const remove = (): void => rmSync(partial, { force: true });
  process.once("exit", remove);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));
  await pipeline(body, whole, createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true })).catch(
    (error: NodeJS.ErrnoException) => {
      if (error.syscall && ["open", "write", "fsync"].includes(error.syscall))
        throw new SetupError(
          `${file} cannot be written (${error.code}). Check its folder, and the disk's free space.`,
        );
      throw new SetupError("The export broke off, and nothing was written. Run it again.");
    },
  );
  await rename(partial, file);
  console.log(
    `Wrote ${project.toUpperCase()} to ${file} (${((await stat(file)).size / 1e6).toFixed(2)} MB).`,
  );
}

async function download(address: string, token: string): Promise<AsyncIterable<Uint8Array>> {
  const response = await fetch(address, {
    headers: { authorization: `Bearer ${token}` },
    redirect: "error",
  }).catch(() => {
    throw new DugoutError(
      "UNAVAILABLE",
      `${new URL(address).origin} cannot be reached. Check that Dugout is running there.`,
    );
  });
  if (response.ok && response.body && response.headers.get("content-type") === "application/gzip")
    return response.body;
  const [refusal] = (await response.json().catch(() => null))?.errors ?? [];
  if (refusal?.extensions?.code) throw new DugoutError(refusal.extensions.code, refusal.message);
  throw new SetupError(
    `The server answered with status ${response.status}, and no export. Check its address and its version.`,
  );
}

/** A proxy may end a broken answer as if it were complete. Only gzip's checksum tells. */
async function* whole(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const check = createGunzip().resume();
  const checked = finished(check);
  checked.catch(() => {});
  for await (const chunk of chunks) {
    await Promise.race([new Promise((resolve) => check.write(chunk, resolve)), checked]);
    yield chunk;
  }
  check.end();
  await checked;
}
