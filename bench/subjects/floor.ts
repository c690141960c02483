import { fork } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@dugout/testkit/command";
import { requireSlowDisk } from "@dugout/testkit/slow-disk";
import { WebSocket } from "ws";
import type { Bench } from "../harness/bench.ts";
import { send } from "../harness/http.ts";
import type { Board, Subject } from "./subject.ts";

export async function floorSubject(bench: Bench): Promise<Subject> {
  const folder = temporaryFolder();
  chmodSync(folder, 0o755);
  const child = fork(join(import.meta.dirname, "floor-server.ts"), [join(folder, "postgres")]);
  const [port] = await once(child, "message");
  bench.afterwards(() => {
    child.disconnect();
    return once(child, "exit");
  });
  requireSlowDisk(folder);
  const rows = <T>(name: string, ...values: unknown[]): Promise<[T, ...T[]]> =>
    send("POST", `http://127.0.0.1:${port}/${name}`, values);
  const comment = async (task: string, body: string): Promise<string> =>
    (await rows<{ body: string }>("comment", task, body))[0].body;

  async function listen(heard: () => void): Promise<() => void> {
    const socket = new WebSocket(`ws://127.0.0.1:${port}`).on(
      "message",
      (data) => JSON.parse(String(data)) && heard(),
    );
    await once(socket, "open");
    return () => socket.close();
  }

  let boards = 0;
  const newBoard = async (): Promise<Board> => {
    const board = ++boards;
    return {
      createTask: async ({ title, description }, parent) =>
        (await rows<{ id: string; title: string }>("create", board, title, description, parent))[0],
      comment,
      page: async () => (await rows<{ title: string }>("page", board)).map((task) => task.title),
      async open(task) {
        const [{ comments, subtasks }] = await rows<{ comments: object[]; subtasks: object[] }>("open", task);
        return { comments: comments.length, subtasks: subtasks.length };
      },
      search: async (word) => (await rows("search", board, `%${word}%`)).length,
      savePrompt: async (text) => void (await rows("save", board, text)),
      revisions: async () => (await rows("revisions", board)).length,
      onComment: listen,
      onRun: listen,
      mention: (task) => comment(task, "@reviewer please look at this"),
    };
  };
  return { name: "Floor", newBoard };
}
