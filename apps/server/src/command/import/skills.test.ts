import { join } from "node:path";
import { removeTemporaryFolders, spawnCommand, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { putFiles, startGitHost } from "@dugout/testkit/git-host";
import { MemoryClient } from "@dugout/testkit/memory";
import { afterAll, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();

async function run(memory: MemoryClient, ...args: string[]): Promise<string> {
  const env = { DUGOUT_URL: dugout.url, DUGOUT_TOKEN: dugout.admin.token };
  const command = spawnCommand(["import", ...args, "--project", memory.key], { env });
  expect(await command.exited, command.output()).toBe(0);
  return command.stdout();
}

it("imports a folder without what its links lead to outside it, and shows an update as a diff", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  const home = await putFiles(temporaryFolder(), {
    "private.md": "Not for the server.",
    ".claude/common/notes.txt": "Notes",
    ".claude/rules/tabs.md": "Indent with tabs.\n",
    ".claude/skills/ship/SKILL.md": "Ships.\n",
    ".claude/skills/ship/run.sh": "true\n",
    ".claude/skills/ship/big.bin": Buffer.alloc(2 ** 20 + 1),
    ".claude/skills/ship/common": { link: "../../common" },
    ".claude/skills/ship/loop": { link: ".." },
    ".claude/skills/ship/out.md": { link: "../../../private.md" },
  });
  const folder = join(home, ".claude");
  const printed = await run(memory, folder);
  expect(printed).toMatch(
    /New: 2\n\+ rules\/tabs.md\n\+ skills\/ship\n.*Imported 1 rule, 1 skill as commit/s,
  );
  for (const name of ["out.md: It is a link", "loop: It is a link", "big.bin: It is larger"])
    expect(printed).toContain(name);
  expect((await memory.history())[0].paths.filter((path) => path.includes("/ship/"))).toEqual(
    ["SKILL.md", "common/notes.txt", "run.sh"].map((name) => memory.path(`skills/ship/${name}`)),
  );
  expect(await memory.file("skills/ship/run.sh", "executable")).toEqual({ executable: true });

  await putFiles(folder, { "skills/ship/SKILL.md": "Ships \x1b[2Jfast.\n" });
  expect(await run(memory, folder, "--preview", "--diff")).toMatch(
    /-Ships\.\n\+Ships \ufffd\[2Jfast.*Would import 1 skill/s,
  );
  expect(await memory.read("skills/ship/SKILL.md")).toBe("Ships.\n");
});

it("imports chosen skills of a Git URL into a folder", async () => {
  const [memory, host] = [new MemoryClient(dugout.admin, await dugout.project()), await startGitHost()];
  dugout.onStop(host.stop);
  await host.publish("acme/skills", { "pdf/SKILL.md": "Reads PDFs.", "art/SKILL.md": "Paints." });
  const { items } = JSON.parse(
    await run(memory, `${host.url}/acme/skills`, "--into", "acme", "--only", "pdf", "--json"),
  );
  expect(items.map(({ to, chosen }) => [to, chosen])).toEqual([
    ["skills/acme/art", false],
    ["skills/acme/pdf", true],
  ]);
  expect(await memory.read("skills/acme/pdf/SKILL.md")).toBe("Reads PDFs.");
});
