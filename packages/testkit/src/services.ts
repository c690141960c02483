import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { provideProgram } from "@dugout/server/programs";
import { temporaryFolder } from "./command.ts";

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Runs a program until its port answers. Returns the function that ends it. */
export async function serve(program: string, args: string[], port: number): Promise<() => Promise<unknown>> {
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(child, "exit");
  const kill = (): boolean => child.kill("SIGKILL");
  process.on("exit", kill);
  for (let up = false; !up; await delay(10)) {
    if (child.exitCode !== null) throw new Error(`${program} did not start`);
    const socket = connect(port, "127.0.0.1");
    up = await once(socket, "connect").then(
      () => true,
      () => false,
    );
    socket.destroy();
  }
  return () => {
    process.off("exit", kill);
    kill();
    return exited;
  };
}

/** A real Redis that keeps nothing, so each restart loses all its data. */
export async function startRedis(settings = ""): Promise<{
  url: string;
  port: number;
  kill(): Promise<unknown>;
  start(): Promise<void>;
}> {
  const [program, port] = [await provideProgram("redis-server"), await freePort()];
  const folder = temporaryFolder();
  const file = join(folder, "redis.conf");
  writeFileSync(file, `port ${port}\nbind 127.0.0.1\ndir ${folder}\n${settings}\n`);
  const args = settings.startsWith("sentinel") ? [file, "--sentinel"] : [file, "--save", ""];
  let kill = await serve(program, args, port);
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    kill: () => kill(),
    async start() {
      kill = await serve(program, args, port);
    },
  };
}

/** A new certificate for 127.0.0.1, in a folder that a server's own user can enter. */
export function selfSigned(folder: string): { certificate: string; key: string } {
  const [certificate, key] = [join(folder, "dugout.crt"), join(folder, "dugout.key")];
  const subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync(
    "openssl",
    ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-out", certificate, "-keyout", key, ...subject],
    { stdio: "pipe" },
  );
  chmodSync(folder, 0o755);
  return { certificate, key };
}

/** A real nginx with the configuration that the manual gives, a new certificate and these nodes behind it. */
export async function startNginx(
  nodes: string[],
): Promise<{ url: string; certificate: string; stop(): Promise<unknown> }> {
  const [program, port, folder] = [await provideProgram("nginx"), await freePort(), temporaryFolder()];
  const { certificate } = selfSigned(folder);

  const manual = readFileSync(join(import.meta.dirname, "../../../docs/cluster.md"), "utf8");
  const site = (/```nginx\n([^`]+)```/.exec(manual)?.[1] ?? "")
    .replace(/(\s+server 10\.\S+;)+/, nodes.map((node) => `server ${new URL(node).host};`).join(" "))
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/ssl/", `${folder}/`);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  // Under root, conda-forge's build would look for a group that Debian does not have.
  const user = process.getuid?.() === 0 ? "user root;" : "";
  const settings = `${user} daemon off; master_process off; pid ${folder}/pid; events {} http { access_log off; ${paths.join(" ")} ${site} }`;
  writeFileSync(join(folder, "nginx.conf"), settings);
  const stop = await serve(program, ["-e", join(folder, "errors"), "-c", join(folder, "nginx.conf")], port);
  return { url: `https://127.0.0.1:${port}`, certificate, stop };
}
