import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startServer } from "@dugout/server";
import { Client } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { Clone, git, MemoryClient } from "@dugout/testkit/memory";
import fc from "fast-check";
import { expect, it } from "vitest";

const dugout = useDugout({ soleNode: false });
const SEED = 20300107;
const FILES = ["docs/a.md", "docs/b.md"];
const START = Array.from({ length: 24 }, (_, n) => `start ${n}\n`).join("");

function inserted(text: string, at: number, line: string): string {
  const lines = text.split(/(?<=\n)/);
  return lines.toSpliced(at % lines.length, 0, `${line}\n`).join("");
}

async function secondNode(): Promise<Client> {
  const dataDir = await mkdtemp(join(tmpdir(), "dugout-data-"));
  dugout.onStop(() => rm(dataDir, { recursive: true, force: true }));
  const node = await startServer({ ...dugout.settings, dataDir });
  dugout.onStop(() => node.stop());
  return new Client(node, dugout.admin.token);
}

it("loses no acknowledged edit among writes, reverts and pushes in three projects on two nodes", async () => {
  const nodes = [dugout.admin, await secondNode()];
  const projects: MemoryClient[] = [];
  for (let n = 0; n < 3; n++) projects.push(new MemoryClient(dugout.admin, await dugout.project()));
  for (const memory of projects) await memory.write(Object.fromEntries(FILES.map((file) => [file, START])));
  const clones = await Promise.all(nodes.map((node) => Clone.of(dugout, node)));

  /** Every edit adds a line of its own, so what must be there at the end is known whatever the order. */
  const standing = new Set<string>();
  const acknowledged: string[] = [];
  const counts = { write: 0, revert: 0, push: 0 };
  const unlessConflict = (error) => void expect(error.code, error.message).toBe("CONFLICT");
  const step = fc.record({
    project: fc.nat(2),
    file: fc.constantFrom(...FILES),
    at: fc.nat(100),
    undo: fc.boolean(),
  });
  const scripts = fc.sample(fc.array(step, { minLength: 25, maxLength: 25 }), { seed: SEED, numRuns: 6 });

  const write = async (steps, worker: number) => {
    const own: { oid: string; line: string; memory: MemoryClient }[] = [];
    for (const [n, { project, file, at, undo }] of steps.entries()) {
      const memory = projects[project].as(nodes[worker % 2]);
      const line = `${memory.path(file)} ${worker}.${n}`;
      const { content, commit } = await memory.file(file, "content commit { oid }");
      const made = await memory
        .write({ [file]: inserted(content, at, line) }, { base: commit.oid })
        .catch(unlessConflict);
      if (made) {
        own.push({ oid: made.oid, line, memory });
        standing.add(line);
        acknowledged.push(made.oid);
        counts.write++;
      }
      const target = undo && own.length > 1 ? own.shift() : undefined;
      const revert = target && (await target.memory.revert(target.oid).catch(unlessConflict));
      if (!revert) continue;
      standing.delete(target.line);
      acknowledged.push(revert.oid);
      counts.revert++;
    }
  };
  const push = async (steps, worker: number) => {
    const clone = clones[worker % 2];
    for (let n = 0, pushed = 0; pushed < 3; n += 2) {
      await clone.refresh();
      const made: string[][] = [];
      for (const k of [n, n + 1]) {
        const { project, file, at } = steps[k % steps.length];
        const path = projects[project].path(file);
        const line = `${path} ${worker}.${k}`;
        made.push([
          line,
          await clone.commit({
            [path]: inserted(await readFile(join(clone.folder, path), "utf8"), at, line),
          }),
        ]);
      }
      const answer = await clone.push();
      expect(answer).toMatch(/^ok$|fetch first|CONFLICT/);
      if (answer !== "ok") continue;
      for (const [line, oid] of made) standing.add(line) && acknowledged.push(oid);
      counts.push++;
      pushed++;
    }
  };
  await Promise.all(scripts.map((steps, worker) => (worker < 4 ? write : push)(steps, worker)));

  expect(Math.min(...Object.values(counts))).toBeGreaterThan(5);
  for (const clone of clones) {
    await clone.refresh();
    const found: string[] = [];
    for (const memory of projects) {
      for (const file of FILES) {
        const text = await readFile(join(clone.folder, memory.path(file)), "utf8");
        expect(await memory.read(file)).toBe(text);
        expect(text.replace(/^projects.*\n/gm, "")).toBe(START);
        found.push(...(text.match(/^projects.*/gm) ?? []));
      }
    }
    expect(found.sort()).toEqual([...standing].sort());
    expect(
      (await clone.git("rev-list", `-${acknowledged.length}`, "HEAD")).trim().split("\n").sort(),
    ).toEqual(acknowledged.sort());
    await clone.git("fsck", "--strict");
  }
  await git(dugout.settings.dataDir, "--git-dir=memory.git", "fsck", "--strict");
});

it("agrees with Git's own apply, revert and blame on a random history", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  const texts = Object.fromEntries(FILES.map((file) => [file, START]));
  const oids = [(await memory.write(texts)).oid];
  const edit = fc.record({ file: fc.constantFrom(...FILES), at: fc.nat(100), removed: fc.nat(2) });
  for (const [n, edits] of fc
    .sample(fc.array(edit, { minLength: 1, maxLength: 2 }), { seed: SEED, numRuns: 30 })
    .entries()) {
    for (const [k, { file, at, removed }] of edits.entries()) {
      const lines = texts[file].split(/(?<=\n)/);
      texts[file] = lines.toSpliced(at % lines.length, removed, `line ${n}.${k}\n`).join("");
    }
    oids.push((await memory.write(texts)).oid);
  }
  const clone = await Clone.of(dugout);

  for (const [from, to] of fc.sample(
    fc.uniqueArray(fc.constantFrom(...oids), { minLength: 2, maxLength: 2 }),
    { seed: SEED, numRuns: 10 },
  )) {
    const diff = await dugout.admin.ask(`{ memoryDiff(from: "${from}", to: "${to}") { patch } }`);
    await writeFile(join(clone.folder, ".git/patch"), diff.map(({ patch }) => patch).join(""));
    await clone.git("reset", "-q", "--hard", from);
    await clone.git("apply", ".git/patch");
    expect(await clone.git("diff", to)).toBe("");
  }

  const reverted: boolean[] = [];
  for (const oid of oids
    .slice(-16)
    .reverse()
    .filter((_, n) => n % 3 > 0)) {
    await clone.refresh();
    const gits = await clone.git("revert", "--no-commit", oid).then(
      () => clone.git("write-tree"),
      () => "CONFLICT",
    );
    const ours = await memory
      .revert(oid)
      .then(() => clone.refresh())
      .then(
        () => clone.git("rev-parse", "HEAD^{tree}"),
        (error) => error.code,
      );
    // Git also refuses changes of neighbouring lines, which merge here.
    if (gits !== "CONFLICT") expect(ours).toBe(gits);
    reverted.push(gits !== "CONFLICT");
  }
  expect(new Set(reverted).size).toBe(2);

  await clone.refresh();
  for (const file of FILES) {
    const { blame } = await memory.file(file, "blame { startLine endLine commit { oid } }");
    const ours = blame.flatMap(({ startLine, endLine, commit }) =>
      Array(endLine - startLine + 1).fill(commit.oid),
    );
    expect(ours).toEqual((await clone.git("blame", "-l", "-s", memory.path(file))).match(/^\w{40}/gm));
  }
});

it("answers every write when more projects than there are connections race for the head on two nodes", async () => {
  const nodes = [dugout.admin, await secondNode()];
  const projects: MemoryClient[] = [];
  for (let n = 0; n < 24; n++)
    projects.push(new MemoryClient(nodes[n % 2], await dugout.project({ template: "blank" })));
  await Promise.all(
    projects.map(async (memory) => {
      let base = await memory.head();
      for (let n = 0; n < 6; n++) base = (await memory.write({ "docs/a.md": `${n}` }, { base })).oid;
    }),
  );
  for (const memory of projects) expect(await memory.history("docs")).toHaveLength(6);
});
