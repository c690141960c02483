import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { temporaryFolder } from "@dugout/testkit/command";
import { git } from "@dugout/testkit/git";
import type { Bench } from "../harness/bench.ts";
import { BYTES, type Capped, MB, spaces } from "../harness/capped.ts";

export async function attachments(server: Capped): Promise<void> {
  const upload = (megabytes: number, headers = {}): Promise<string> =>
    server.send("/files?project=WEB&name=large.txt", spaces(megabytes), { ...BYTES, ...headers });
  let id = "";
  await server.accepts(
    "an attachment of 25 MB",
    async () => {
      const answer = await upload(25);
      id = JSON.parse(answer.slice(4)).id;
      return answer;
    },
    /"size":26214400/,
  );
  await server.accepts(
    "eight at once",
    async () => (await Promise.all(Array.from({ length: 8 }, () => upload(25)))).join(),
    /("size":26214400.*){8}/s,
  );
  await server.refuses("250 MB, announced", () => upload(250, { "content-length": 250 * MB }));
  await server.refuses("250 MB, not announced", () => upload(250));

  const filing = (attachments: string[]): (() => Promise<string>) =>
    server.graphql("mutation ($input: CreateTaskInput!) { createTask(input: $input) { id } }", {
      input: { project: "WEB", title: "Files", attachments },
    });
  const ids = [id];
  while (ids.length < 100)
    ids.push(
      JSON.parse((await server.send("/files?project=WEB&name=small.txt", "Small", BYTES)).slice(4)).id,
    );
  await server.accepts("100 attachments on a task", filing(ids));
  await server.refuses("1,000", filing(ids.flatMap((each) => Array(10).fill(each))));
  await server.accepts(
    "a download of 25 MB",
    async () => `${(await server.send(`/files/${id}`)).length - 4}`,
    /^26214400$/,
  );
  const params = { name: "read_attachment", arguments: { attachment: id, offset: 24 * MB } };
  const call = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  await server.accepts(
    "its last page, read by a tool",
    () => server.send("/mcp", call),
    /large\.txt.*"isError":false/s,
  );
}

export async function pushes(server: Capped, bench: Bench): Promise<void> {
  const { url, adminToken } = server.instance;
  const remote = `${url.replace("//", `//git:${adminToken}@`)}/memory.git`;
  const folder = temporaryFolder();
  await git(folder, "clone", "-q", "--bare", remote, ".");

  /** Makes the commits now, and their pack in the form that `git push` sends, so that the call times only the server. */
  async function push(commits: [path: string, content: string][][]): Promise<() => Promise<string>> {
    await git(folder, "fetch", "-q", remote, "+main:main");
    const from = (await git(folder, "rev-parse", "main")).trim();
    const input = commits.flatMap((files, index) => [
      `commit refs/heads/large\ncommitter An Admin <admin@example.com> 1900000000 +0000\ndata 5\nLarge\n${index === 0 ? `from ${from}\n` : ""}`,
      ...files.map(
        ([path, content]) => `M 644 inline projects/web/docs/${path}\ndata ${content.length}\n${content}\n`,
      ),
    ]);
    execFileSync("git", ["fast-import", "--quiet", "--force"], { cwd: folder, input: input.join("") });
    const to = (await git(folder, "rev-parse", "large")).trim();
    const pack = execFileSync(
      "git",
      ["pack-objects", "-q", "--revs", "--stdout", "--window=0", "--delta-base-offset"],
      {
        cwd: folder,
        input: `${to}\n^${from}\n`,
        maxBuffer: 2 ** 30,
      },
    );
    return () => send(from, to, [pack]);
  }
  function send(from: string, to: string, pack: Iterable<Buffer>): Promise<string> {
    const line = `${from} ${to} refs/heads/main\0 report-status`;
    const command = `${(line.length + 4).toString(16).padStart(4, "0")}${line}0000`;
    return server.send("/memory.git/git-receive-pack", [command, ...pack], {
      "content-type": "application/x-git-receive-pack-request",
    });
  }
  const files = (count: number, make: () => string): [string, string][] =>
    Array.from({ length: count }, (_, index) => [`large-${index}.md`, `${index}${make()}`.slice(0, MB)]);
  const edits = (count: number): [string, string][][] =>
    Array.from({ length: count }, (_, index) => [["edited.md", `${count} ${index}`]]);
  const [taken, refused] = [/ok refs\/heads\/main/, /ng refs\/heads\/main .*(at most|more than|limit)/];

  await server.accepts(
    "a push of 31 MB",
    await push([files(31, () => randomBytes(MB).toString("base64"))]),
    taken,
  );
  await server.refuses("320 MB", () => send("1".repeat(40), "2".repeat(40), spaces(320)), refused);
  await server.refuses("320 MB that pack into 1 MB", await push([files(320, () => "x".repeat(MB))]), refused);
  await push([files(45, () => randomBytes(MB).toString("base64"))]);
  // Git sends all of a push before it reads the answer, and must still print it.
  await server.accepts(
    "the reason that `git push` prints for 45 MB",
    () => git(folder, "push", remote, "large:main").catch(String),
    /TOO_LARGE: A push holds at most 32 MB/,
  );
  await server.accepts(`a push of ${bench.size(5000)} commits`, await push(edits(bench.size(5000))), taken);
  await server.refuses("50,000 commits", await push(edits(50_000)), refused);
  await server.accepts(
    "a clone of all that",
    () => git(temporaryFolder(), "clone", "-q", "--bare", remote, ".").then(() => "cloned"),
    /^cloned$/,
  );
}
