import { setImmediate } from "node:timers/promises";
import { startServer } from "@dugout/server";
import { temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import fc from "fast-check";
import pg from "pg";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { addEntry } from "../../board/index.ts";
import { commitFiles } from "../../memory/commits/commit-files.ts";
import { pendingOf } from "../../memory/index.ts";
import { authenticate } from "../access/authenticate.ts";
import { refuse } from "../errors.ts";
import { newId } from "../store/rows.ts";
import { write } from "./write.ts";

async function newProject(dugout) {
  const key = await dugout.project();
  const tasks: string[] = [];
  for (const title of ["One", "Two"])
    tasks.push((await dugout.admin.createTask({ project: key, title, status: "BACKLOG" }, "id")).id);
  const { id } = (await dugout.core.directories.fresh()).projectByKey(key);
  return { id, tasks, docs: `projects/${key.toLowerCase()}/docs` };
}

const commit = (draft, path: string) =>
  commitFiles(draft, { message: path, files: [{ path, content: path }] });
const bodies = (entries) => entries.sort((a, b) => a.seq - b.seq).map(({ body }) => body);
const notes = (taskId: string) => ({ taskId, kind: "NOTICE" as const });

/** The ways in which a handler can learn what the writes before it did to a task. All must agree. */
const readers = {
  row: async (draft, taskId) => (await draft.task(taskId)).summary.split(" ").filter(Boolean),
  find: async (draft, taskId) => bodies(await draft.find("Entry", notes(taskId))),
  findStored: async (draft, taskId) => bodies(await draft.findStored("Entry", notes(taskId))),
  prisma: async ({ core }, taskId) => bodies(await core.db.prisma.entry.findMany({ where: notes(taskId) })),
  async prismaBesideTheDraft(draft, taskId) {
    const read = await Promise.all([readers.prisma(draft, taskId), draft.row("Entry", "none")]);
    return read[0];
  },
  async swallowingErrors(draft, taskId) {
    return readers.find(draft, taskId).catch(() => []);
  },
  async eventsWithoutIds(draft, taskId) {
    const events = await draft.find("Event", { taskId, type: "NOTICE" });
    return bodies(
      await draft.rows(
        "Entry",
        events.map(({ entryId }) => entryId),
      ),
    );
  },
};

const step = fc.record({
  node: fc.nat(1),
  project: fc.nat(1),
  task: fc.nat(1),
  reader: fc.constantFrom("row", "row", "row", "row", "find", "find", ...Object.keys(readers)),
  act: fc.constantFrom("add", "add", "add", "add", "commit", "commit", "takeBack", "nothing"),
  fate: fc.constantFrom(...Array(12).fill("stands"), "refused", "refused", "crashes", "breaksAKey"),
  pause: fc.nat(4),
});

describe.each([1, 2])("concurrent writes on %i nodes", (nodes) => {
  const dugout = useDugout({ soleNode: nodes === 1 });

  it("equal one serial order, with each refusal and failure its own", async () => {
    const cores = [dugout.core];
    if (nodes === 2) {
      const second = await startServer({ ...dugout.settings, dataDir: temporaryFolder() });
      dugout.onStop(second.stop);
      cores.push(second.core);
    }
    const { prisma } = dugout.core.db;
    let [stood, statements] = [0, 0];

    const property = fc.asyncProperty(fc.array(step, { minLength: 60, maxLength: 60 }), async (steps) => {
      const projects = [await newProject(dugout), await newProject(dugout)];
      await Promise.all(cores.map((core) => core.directories.fresh()));
      const sequences = () =>
        Promise.all(projects.map(({ id }) => prisma.sequence.findUniqueOrThrow({ where: { id } })));
      const before = await sequences();
      const published = projects.map((): number[] => []);
      const stops = cores.flatMap((core) =>
        projects.map(({ id }, index) =>
          core.signals.listen(`events:${id}`, ([seq]) => seq && published[index].push(Number(seq))),
        ),
      );

      const calls: Promise<any>[] = [];
      for (const [index, each] of steps.entries()) {
        const { id, tasks, docs } = projects[each.project];
        const call = { ...each, name: `w${index}`, taskId: tasks[each.task], saw: null as any };
        const written = write(cores[each.node % nodes], id, async (draft) => {
          const at = draft.sequence.events;
          const names = await readers[each.reader](draft, call.taskId);
          const files =
            each.act === "commit" ? (await pendingOf(draft)).tip.tree.folder(docs).fileCount : null;
          call.saw = { at, names, files };
          const task = await draft.task(call.taskId);
          if (each.act === "takeBack") {
            for (const entry of await draft.find("Entry", { body: names.at(-1) ?? "", taskId: task.id }))
              draft.delete("Entry", entry);
            draft.emit("CHANGED", draft.update("Task", task, { summary: names.slice(0, -1).join(" ") }));
          } else if (each.act !== "nothing") {
            draft.update("Task", task, { summary: [...names, call.name].join(" ") });
            addEntry(draft, task, { kind: "NOTICE", body: call.name });
            if (each.act === "commit") await commit(draft, `${docs}/${call.name}.md`);
          }
          if (each.fate === "refused") refuse("CONFLICT", call.name);
          if (each.fate === "crashes") throw new Error(call.name);
          if (each.fate === "breaksAKey") addEntry(draft, task, { kind: "NOTICE", taskId: newId() });
          return call.name;
        });
        calls.push(written.catch((error) => error).then((answer) => ({ ...call, answer })));
        if (each.pause === 0) await setImmediate();
      }
      const ended = await Promise.all(calls);
      for (const stop of stops) stop();

      for (const { fate, name, answer } of ended) {
        if (fate === "stands") expect(answer).toBe(name);
        else expect(answer.message).toMatch(fate === "breaksAKey" ? /foreign key/ : new RegExp(`^${name}$`));
      }
      const after = await sequences();
      for (const [index, { id, tasks }] of projects.entries()) {
        // A write that changes nothing comes before the one that took the next event's number.
        const changes = ({ fate, act }) => Number(fate === "stands" && act !== "nothing");
        const serial = ended
          .filter(({ project, fate }) => project === index && fate !== "breaksAKey")
          .sort((a, b) => a.saw.at - b.saw.at || changes(a) - changes(b));
        const model = { at: before[index].events, files: 0, names: tasks.map((): string[] => []) };
        for (const call of serial) {
          const files = call.act === "commit" ? model.files : null;
          expect(call.saw, call.reader).toEqual({ at: model.at, names: model.names[call.task], files });
          if (!changes(call)) continue;
          model.at++;
          if (call.act === "commit") model.files++;
          if (call.act === "takeBack") model.names[call.task].pop();
          else model.names[call.task].push(call.name);
        }
        for (const [task, taskId] of tasks.entries()) {
          expect(await readers.prisma(dugout, taskId)).toEqual(model.names[task]);
          const { summary } = await prisma.task.findUniqueOrThrow({ where: { id: taskId } });
          expect(summary).toBe(model.names[task].join(" "));
        }
        const events = await prisma.event.findMany({ where: { projectId: id }, orderBy: { seq: "asc" } });
        expect(events.map(({ seq }) => seq)).toEqual(Array.from({ length: model.at }, (_, at) => at + 1));
        expect([after[index].events, Math.max(...published[index])]).toEqual([model.at, model.at]);
        stood += model.at - before[index].events;
        statements += after[index].writes - before[index].writes;
      }
    });
    await fc.assert(property, {
      seed: 20300107 + nodes,
      numRuns: Number(process.env.GROUP_GAMES ?? 4),
      endOnFailure: true,
    });
    expect(statements).toBeLessThan(stood);

    const commits = await prisma.commit.findMany({ orderBy: { number: "asc" } });
    for (const [index, { number, object }] of commits.entries()) {
      const parent = /^parent (\w+)$/m.exec(Buffer.from(object).toString())?.[1];
      expect([number, parent]).toEqual([index + 1, commits[index - 1]?.oid]);
    }
  }, 300_000);
});

describe("writes behind a commit that takes long", () => {
  const dugout = useDugout();

  /** Another session holds the project's row, so the first write's statement waits. The rest are made behind it. */
  async function stall(project, handlers: [string, (draft) => unknown][]) {
    const { core } = dugout;
    const other = new pg.Client(dugout.settings.databaseUrl);
    await other.connect();
    onTestFinished(() => other.end());
    await other.query(`BEGIN; SELECT FROM "Sequence" WHERE id = '${project.id}' FOR UPDATE`);
    const heard: unknown[] = [];
    const { feed, leave } = core.feeds.join(project.id, () => heard.push("feed"));
    const topics = [`events:${project.id}`, "commits:any"] as const;
    const stops = [leave, ...topics.map((topic) => core.signals.listen(topic, () => heard.push(topic)))];
    const answers: Promise<unknown>[] = [];
    for (const [projectId, handler] of handlers) {
      let decided = false;
      const answer = write(core, projectId, async (draft) => {
        draft.steps.beforeCommit("last", () => (decided = true));
        return handler(draft);
      }).catch((error) => error.message);
      answers.push(answer.finally(() => heard.push("answer")));
      await vi.waitUntil(() => decided || handler === refusing, { interval: 1, timeout: 20_000 });
      await setImmediate();
    }
    await core.db.prisma.task.count();
    expect(heard).toEqual([]);
    return async (statement = "") => {
      await other.query(`${statement}; COMMIT`);
      const all = await Promise.all(answers);
      for (const stop of stops) stop();
      return { answers: all, events: [...feed.recent.values()] };
    };
  }

  const refusing = () => refuse("CONFLICT", "No.");
  const appending = (taskId: string, word: string) => async (draft) => {
    const task = await draft.task(taskId);
    draft.emit("CHANGED", draft.update("Task", task, { summary: task.summary + word }));
    return task.summary;
  };
  const transactionsOf = async (table: string, where: string) =>
    (await dugout.core.db.pool.query(`SELECT DISTINCT xmin::text FROM "${table}" WHERE ${where}`)).rowCount;

  it("are neither answered nor published until they are stored, all by the next commit", async () => {
    const project = await newProject(dugout);
    const [a, b, c] = [..."abc"].map((word) => appending(project.tasks[0], word));
    const release = await stall(
      project,
      [a, b, refusing, c].map((handler) => [project.id, handler]),
    );
    const { answers, events } = await release();
    expect(answers).toEqual(["a", "ab", "No.", "abc"]);
    expect(events.map(({ seq, task }) => [seq, task.summary])).toEqual([
      [3, "a"],
      [4, "ab"],
      [5, "abc"],
    ]);
    expect(await transactionsOf("Event", `"projectId" = '${project.id}' AND seq > 2`)).toBe(2);
  });

  it("share it with other projects' writes if they commit to the memory", async () => {
    const projects = [await newProject(dugout), await newProject(dugout), await newProject(dugout)];
    const release = await stall(
      projects[0],
      [...projects, ...projects].map(({ id, docs }, index) => [
        id,
        (draft) => commit(draft, `${docs}/shared-${index}.md`),
      ]),
    );
    const numbers = (await release()).answers.map(({ number }) => number);
    expect(numbers).toEqual(numbers.map((_, index) => numbers[0] + index));
    expect(await transactionsOf("Commit", `number >= ${numbers[0]}`)).toBe(2);
  });

  it("are decided again if it fails", async () => {
    const project = await newProject(dugout);
    const release = await stall(
      project,
      [..."abc"].map((word) => [project.id, appending(project.tasks[0], word)]),
    );
    const { answers } = await release(`
      UPDATE "Sequence" SET writes = writes + 1 WHERE id = '${project.id}';
      UPDATE "Task" SET summary = '>' WHERE id = '${project.tasks[0]}'`);
    expect(answers).toEqual([">a", ">ab", ">abc"]);
  });

  it("refuse a run whose end is among them", async () => {
    const team = await dugout.team();
    const task = await team.task();
    const { token } = await team.engineer.claim(task);
    const caller = await authenticate(dugout.core, token);
    const { id, projectId } = caller.viewer.run;
    const release = await stall({ id: projectId }, [
      [projectId, appending(task.id, "a")],
      [projectId, (draft) => draft.delete("Lease", { id })],
    ]);
    const late = write(caller, projectId, appending(task.id, "b")).catch(({ code }) => code);
    await setImmediate();
    await release();
    expect(await late).toBe("UNAUTHENTICATED");
  });
});
