import { getPriority } from "node:os";
import { CodeTeam, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { ended, settled, useProvider } from "@dugout/testkit/models";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";

afterAll(removeTemporaryFolders);
const SMALL = { memoryMb: 100, processes: 60, diskMb: 8, nice: 0 };
const sandboxLimits = { ...SMALL };
const dugout = useDugout({ sandboxLimits });
const provider = useProvider(dugout);
const { admin } = dugout;
const team = new CodeTeam(admin, provider);
beforeAll(async () => void (await team.start()));
beforeEach(() => void Object.assign(sandboxLimits, SMALL));

const MEMORY = /used more than 100 MB of memory.*DUGOUT_RUN_MEMORY_MB/;
const PROCESSES = /more than 60 processes and threads.*DUGOUT_RUN_PROCESSES/;
const DISK = /wrote more than 8 MB to disk.*DUGOUT_RUN_DISK_MB/;
const hold = (mb: number) => `node -e 'const held = Buffer.alloc(${mb}e6, 1); setInterval(() => held, 1e6)'`;
const fill = (path: string, mb: number) => `head -c ${mb}000000 /dev/zero > ${path}`;

test.each([
  ["memory, in one process", hold(150), MEMORY],
  [
    "memory, in several that have detached themselves",
    `for n in 1 2 3; do (setsid ${hold(45)} &); done`,
    MEMORY,
  ],
  ["memory, as files", `for n in $(seq 20); do ${fill("/dev/shm/$n", 7)}; done`, MEMORY],
  ["processes", "for n in $(seq 70); do sleep 600 & done", PROCESSES],
  ["disk, in one file", fill("big", 30), DISK],
  ["disk, in all its folders together", ["a", "~/b", "/tmp/c"].map((path) => fill(path, 3)).join("; "), DISK],
  ["disk, in empty files", "touch $(seq 2500)", DISK],
  ["disk, in files that are deleted", `exec 5>a 6>b; ${fill("a", 4)}; rm a; ${fill("b", 5)}; rm b`, DISK],
])(
  "a run that passes its limit of %s is stopped, with the reason on its thread",
  async (_, command, reason) => {
    const task = await team.task();
    await team.begin(task, shell(`${command}; sleep 600`, 900));
    const [run] = await ended(dugout, task);
    expect(run).toMatchObject({ status: "FAILED", error: expect.stringMatching(reason) });
    expect(await team.notices(task)).toMatch(reason);
    expect(provider.requestsOf({ task })).toHaveLength(1);
  },
);

test("the run after one that filled its folder is told why, and can clear it up", async () => {
  const task = await team.task();
  await team.begin(task, shell(`${fill("a", 6)}; ${fill("b", 6)}; sleep 600`, 900));
  await ended(dugout, task);
  const results = team.next(task, "engineer", shell(fill("c", 6)), shell("rm a b; ls"));
  await dugout.advance({ seconds: 61 });
  await ended(dugout, task, 2);
  expect(results).toEqual(["[No output.]", "c"]);
  expect(provider.requestsOf({ task }).at(-1).briefing).toMatch(DISK);
});

test("pages that forked processes share, and files that are linked, count once", async () => {
  const task = await team.task();
  const shared = `perl -e '$held = "x" x 15e6; fork for 1..3; sleep 1; wait for 1..3'`;
  const linked = `${fill("a", 5)}; ln a b; ln a c`;
  expect(await team.turn(task, shell(`${linked}; ${shared}; echo fine`))).toEqual(["fine"]);
});

test("nothing can be written but what is counted, and commands give way to the board", async () => {
  sandboxLimits.nice = 1;
  const writable =
    "find / -path /proc -prune -o -path /dev/pts -prune -o -maxdepth 3 -type d -writable -print -prune";
  const results = await team.turn(
    await team.task(),
    shell(`${writable} 2>/dev/null | sort; echo a > /dev/null`),
    shell("nice; cat /proc/self/oom_score_adj"),
  );
  expect(results).toEqual([
    "/dev/shm\n/home/agent\n/tmp\n/workspace",
    `${Math.min(19, getPriority() + 1)}\n1000`,
  ]);
});

test("the limits also hold for a program that the checkout's settings make the server's Git run", async () => {
  const coding = await new CodeTeam(admin, provider).start({ url: (await plainRemote()).url });
  const task = await coding.task();
  await coding.turn(
    task,
    shell(`cat > .git/hog <<'END'\n${hold(150)}\nEND
      git config filter.hog.clean 'sh .git/hog' && echo '* filter=hog' > .git/info/attributes && echo 'An ape' > README.md`),
  );
  await settled(dugout, task);
  expect((await coding.branch(task, "strayWork")).strayWork).toBe("files that Git cannot read");
});
