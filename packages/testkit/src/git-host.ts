import { once } from "node:events";
import { chmod, mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { temporaryFolder } from "./command.ts";
import { git } from "./git.ts";
import { serveGit } from "./github.ts";

/** Null deletes a file. */
export type Files = Record<string, string | Buffer | { link: string } | null>;

export async function putFiles(folder: string, files: Files): Promise<string> {
  for (const [path, content] of Object.entries(files)) {
    const file = join(folder, path);
    await mkdir(dirname(file), { recursive: true });
    if (content === null) await rm(file);
    else if (typeof content === "object" && "link" in content) await symlink(content.link, file);
    else await writeFile(file, content);
    if (path.endsWith(".sh") && content) await chmod(file, 0o755);
  }
  return folder;
}

/** Repositories that anybody may clone, over Git's own HTTP server on this machine. */
export async function startGitHost() {
  const root = temporaryFolder();
  const host = {
    url: "",
    requests: 0,
    /** Where set, every request is sent on to this origin. */
    redirect: "",
    /** Commits to a repository such as `acme/skills`, and answers with the commit's id. */
    async publish(name: string, files: Files): Promise<string> {
      const folder = await putFiles(join(root, name), files);
      await git(folder, "init", "-q", "-b", "main");
      await git(folder, "config", "uploadpack.allowAnySHA1InWant", "true");
      await git(folder, "add", "-A");
      await git(folder, "commit", "-qm", "Publish");
      return (await git(folder, "rev-parse", "HEAD")).trim();
    },
    stop: () => void server.close().closeAllConnections(),
  };
  const server = createServer((request, response) => {
    host.requests++;
    if (host.redirect) return response.writeHead(302, { location: host.redirect + request.url }).end();
    const { pathname, search } = new URL(request.url ?? "", host.url);
    return serveGit(root, pathname, search, request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return host;
}
