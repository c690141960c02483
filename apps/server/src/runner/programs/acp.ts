import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isWithin } from "@dugout/runtime/runner-parts";
import { findProgram } from "../../programs/provide-program.ts";
import { type Driver, failed, type Session } from "./program.ts";

export interface AcpAgent {
  args: string[];
  /** Where it keeps its sign-in and its own state. */
  writable: string[];
  variables?: RegExp;
  /** The variables that choose a model, where it has such. */
  choose?(model: string): Record<string, string>;
}

/** A draft of the protocol, which only some agents follow. */
interface AcpUsage {
  inputTokens: number;
  outputTokens: number;
  cachedReadTokens?: number | null;
  cachedWriteTokens?: number | null;
}

/** ACP has no way to ask for a sandbox, so the whole agent runs in one of Dugout's. It needs its provider, and so keeps the network. */
export function acp(agent: AcpAgent): Driver {
  return {
    variables: agent.variables ?? /^$/,
    async drive(session) {
      const { converse, Transcript } = await import("@dugout/runtime/acp");
      const { model, door, work: cwd } = session;
      for (const folder of agent.writable.filter((path) => !existsSync(path)))
        mkdirSync(folder, { recursive: true });
      const own = agent.writable.map((folder) => realpathSync(folder));
      const confine = process.platform === "linux" ? bubblewrap : seatbelt;
      const hidden = session.hidden.filter((path) => !own.some((folder) => isWithin(path, folder)));
      const tree = session.start(
        [
          ...confine({ ...session, hidden }, [cwd, session.tmp, session.cache, ...own]),
          realpathSync(session.path),
          ...agent.args,
        ],
        {
          TMPDIR: session.tmp,
          XDG_CACHE_HOME: join(session.cache, "xdg"),
          XDG_STATE_HOME: join(session.tmp, "state"),
          ...(model && { DUGOUT_MODEL: model, ...agent.choose?.(model) }),
        },
      );
      const log = (line: string): void => {
        session.log(line);
        if (/^[←✗]/.test(line)) session.commandEnded();
      };
      const transcript = new Transcript({ log, masked: (text) => text });
      const streams = { input: tree.child.stdin, output: tree.child.stdout };
      const prompt = `${session.systemPrompt}\n\n${session.briefing}`;
      const ended = await Promise.race([
        converse(streams, { cwd, url: door.url, key: door.key }, {}, prompt, transcript).catch(
          (error: Error) => error,
        ),
        tree.exited.then((code) => new Error(`It ended with code ${code}`)),
      ]);
      const answer = transcript.lastWords();
      await tree.end();
      if (ended instanceof Error) {
        if (/usage limit|rate.?limit/i.test(ended.message))
          return { status: "LIMITED", resetsAt: null, note: ended.message };
        return failed(`The agent failed. ${ended.message}. ${tree.complaints}`);
      }
      const { usage } = ended as { usage?: AcpUsage | null };
      if (usage) {
        const { inputTokens, cachedWriteTokens, cachedReadTokens, outputTokens } = usage;
        session.used({
          inputTokens: inputTokens + (cachedWriteTokens ?? 0),
          cachedTokens: cachedReadTokens ?? 0,
          outputTokens,
        });
      }
      return ended.stopReason === "end_turn"
        ? { status: "ANSWERED", answer }
        : failed(`The agent stopped early (${ended.stopReason}).`);
    },
  };
}

/** The sockets in /run and /tmp lead to services that would write for it, so it gets empty ones. */
function bubblewrap({ path, work, guarded, hidden }: Session, writable: string[]): string[] {
  const mirror = join(work, "../origin.git");
  const shown = [path, mirror, "/etc/resolv.conf"].filter(existsSync).map((each) => realpathSync(each));
  const bind = (option: string, paths: string[]): string[] => paths.flatMap((each) => [option, each, each]);
  return [
    ...[
      findProgram("bwrap") as string,
      "--unshare-all",
      "--share-net",
      "--cap-drop",
      "ALL",
      "--die-with-parent",
      "--new-session",
    ],
    ...["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/run", "--tmpfs", "/tmp"],
    ...bind(
      "--ro-bind",
      [realpathSync(homedir())].filter((home) => home !== "/"),
    ),
    ...hidden.flatMap((each) =>
      statSync(each).isDirectory() ? ["--tmpfs", each] : ["--ro-bind", "/dev/null", each],
    ),
    ...bind("--ro-bind", shown),
    // As a mount of its own, .git cannot be swapped for another.
    ...bind("--bind", [...writable, ...(guarded.length > 0 ? [join(work, ".git")] : [])]),
    ...bind("--ro-bind", guarded),
    ...["--chdir", work, "--"],
  ];
}

function seatbelt({ work, guarded, hidden }: Session, writable: string[]): string[] {
  const under = (paths: string[]): string =>
    paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(" ");
  const profile = [
    "(version 1) (allow default) (deny file-write* appleevent-send lsopen job-creation)",
    `(allow file-write* ${under([...writable, "/dev"])})`,
    `(deny file-write* (literal ${JSON.stringify(join(work, ".git"))}) ${under(guarded)})`,
    `(deny file-read* ${under(hidden)})`,
    '(deny network-outbound (remote unix-socket)) (allow network-outbound (literal "/private/var/run/mDNSResponder"))',
  ];
  return ["/usr/bin/sandbox-exec", "-p", profile.join("\n")];
}
