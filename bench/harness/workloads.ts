import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import type { Board, Subject } from "../subjects/subject.ts";
import type { Bench } from "./bench.ts";
import { inParallel, median, rate } from "./measure.ts";
import { Prose, SEARCH_WORD } from "./prose.ts";

/** Takes one sample, over about this many seconds. */
export type Sampler = (seconds: number) => Promise<number>;

export interface Workload {
  name: string;
  unit: "/s" | "ms";
  /** How many times better than Paperclip Dugout is to be. */
  target: number;
  prepare(subject: Subject): Promise<Sampler>;
}

export function workloads(bench: Bench): Workload[] {
  const prose = new Prose();
  const filled = new Map<Subject, { board: Board; count: number }>();

  async function createTask(board: Board, index: number, parent?: string): Promise<string> {
    const text = prose.task(index);
    const { id, title } = await board.createTask(text, parent);
    assert.equal(title, text.title);
    return id;
  }

  async function comment(board: Board, task: string): Promise<void> {
    const body = prose.next(200);
    assert.equal(await board.comment(task, body), body);
  }

  /** One board for each subject, which grows from the smaller size to the larger. */
  async function boardOf(subject: Subject, tasks: number): Promise<Board> {
    const state = filled.get(subject) ?? { board: await subject.newBoard(), count: 0 };
    filled.set(subject, state);
    await inParallel(bench.size(tasks) - state.count, 8, (index) =>
      createTask(state.board, state.count + index),
    );
    state.count = bench.size(tasks);
    return state.board;
  }

  const creating =
    (clients: number) =>
    async (subject: Subject): Promise<Sampler> => {
      const board = await subject.newBoard();
      return (seconds) => rate(clients, seconds, () => createTask(board, 0));
    };

  const commenting =
    (clients: number) =>
    async (subject: Subject): Promise<Sampler> => {
      const board = await subject.newBoard();
      const tasks: string[] = [];
      await inParallel(100, 8, async () => tasks.push(await createTask(board, 0)));
      let next = 0;
      return (seconds) =>
        rate(clients, seconds, () => comment(board, tasks[next++ % tasks.length] as string));
    };

  const paging =
    (tasks: number) =>
    async (subject: Subject): Promise<Sampler> => {
      const board = await boardOf(subject, tasks);
      return (seconds) => rate(1, seconds, async () => assert.equal(new Set(await board.page()).size, 50));
    };

  const searching =
    (tasks: number) =>
    async (subject: Subject): Promise<Sampler> => {
      const board = await boardOf(subject, tasks);
      const hits = Math.min(20, bench.size(tasks) / 100);
      return (seconds) => rate(1, seconds, async () => assert.equal(await board.search(SEARCH_WORD), hits));
    };

  async function opening(subject: Subject): Promise<Sampler> {
    const board = await subject.newBoard();
    const task = await createTask(board, 0);
    await inParallel(5, 1, () => createTask(board, 0, task));
    await inParallel(200, 1, () => comment(board, task));
    return (seconds) =>
      rate(1, seconds, async () => assert.deepEqual(await board.open(task), { comments: 200, subtasks: 5 }));
  }

  const hearing =
    (subscribers: number) =>
    async (subject: Subject): Promise<Sampler> => {
      const board = await subject.newBoard();
      const task = await createTask(board, 0);
      return (seconds) =>
        latency(
          seconds,
          subscribers,
          (heard) => board.onComment(heard),
          async () => () => comment(board, task),
        );
    };

  async function mentioning(subject: Subject): Promise<Sampler> {
    return async (seconds) => {
      const board = await subject.newBoard();
      return latency(
        seconds,
        1,
        (heard) => board.onRun(heard),
        async () => {
          const task = await createTask(board, 0);
          return () => board.mention(task);
        },
      );
    };
  }

  async function saving(subject: Subject): Promise<Sampler> {
    const board = await subject.newBoard();
    const lines = Array.from({ length: 40 }, () => prose.next(96));
    let next = 0;
    return (seconds) =>
      rate(1, seconds, () => {
        lines[next++ % lines.length] = prose.next(96);
        return board.savePrompt(lines.join("\n"));
      });
  }

  async function listing(subject: Subject): Promise<Sampler> {
    const board = await subject.newBoard();
    await inParallel(200, 1, () => board.savePrompt(prose.next(4000)));
    return (seconds) => rate(1, seconds, async () => assert.equal(await board.revisions(), 200));
  }

  return [
    { name: "create a task, 1 client", unit: "/s", target: 16, prepare: creating(1) },
    { name: "create a task, 16 clients", unit: "/s", target: 20, prepare: creating(16) },
    { name: "add a comment, 1 client", unit: "/s", target: 18, prepare: commenting(1) },
    { name: "board page, 50 of 2,000 tasks", unit: "/s", target: 15, prepare: paging(2000) },
    { name: "search 2,000 tasks", unit: "/s", target: 15, prepare: searching(2000) },
    { name: "board page, 50 of 10,000 tasks", unit: "/s", target: 50, prepare: paging(10_000) },
    { name: "search 10,000 tasks", unit: "/s", target: 15, prepare: searching(10_000) },
    { name: "open a task with 200 comments and 5 sub-tasks", unit: "/s", target: 8, prepare: opening },
    { name: "comment until its subscriber has it", unit: "ms", target: 15, prepare: hearing(1) },
    { name: "the same, last of 100 subscribers", unit: "ms", target: 8, prepare: hearing(100) },
    { name: "save a 4 kB prompt", unit: "/s", target: 5, prepare: saving },
    { name: "list 200 revisions of a prompt", unit: "/s", target: 25, prepare: listing },
    { name: "mention until the agent has its run", unit: "ms", target: 20, prepare: mentioning },
    // Last, because it can leave Paperclip hung for good.
    { name: "add a comment, 16 clients", unit: "/s", target: 20, prepare: commenting(16) },
  ];
}

/** The median time from sending a write until the last listener has heard of it. `next` readies one, untimed. */
export async function latency(
  seconds: number,
  listeners: number,
  listen: (heard: () => void) => Promise<() => unknown>,
  next: () => Promise<() => Promise<unknown>>,
): Promise<number> {
  let heard = (): void => {};
  const stops: (() => unknown)[] = [];
  await inParallel(listeners, 8, async () => stops.push(await listen(() => heard())));
  const samples: number[] = [];
  for (const begin = performance.now(); performance.now() - begin < seconds * 1000 || samples.length < 5; ) {
    const send = await next();
    const gaveUp = new AbortController();
    let missing = listeners;
    const last = new Promise<number>((resolve, reject) => {
      heard = () => void (--missing === 0 && resolve(performance.now()));
      delay(30_000, undefined, gaveUp).then(
        () => reject(new Error(`${missing} listeners heard nothing`)),
        () => {},
      );
    });
    const start = performance.now();
    const [end] = await Promise.all([last, send()]);
    gaveUp.abort();
    samples.push(end - start);
  }
  await Promise.all(stops.map((stop) => stop()));
  return median(samples);
}
