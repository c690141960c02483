// Installs Dugout in an empty folder as a user would, and sees the sample go through the loop.
//   npm run check:package           from the tarball of `npm pack`
//   npm run check:package -- git    from this checkout's last commit, by its Git URL
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCommand, spawnCommand, startCommand } from "@dugout/testkit/command";
import { installPackage } from "@dugout/testkit/package";

const folder = installPackage(process.argv[2] === "git" ? "git" : "tarball");
const installed = readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith("."));
assert.deepEqual(installed, ["dugout"], "The package brings no dependencies");

const program = [join(folder, "node_modules/.bin/dugout")];
const dugout = await startCommand({ program, cwd: folder, args: ["--sample"] });
const timeout = setTimeout(dugout.kill, 120_000);
await dugout.printed(/The loop is complete/);

// The SDK's first example, as the manual has it, in the project that `npm init` made.
const manual = readFileSync(new URL("../docs/agents.md", import.meta.url), "utf8");
const [, name = "", example = ""] = /This is `(\S+)`\..*?```js\n(.*?)```/s.exec(manual) ?? [];
writeFileSync(join(folder, name), example);
await dugout.graphql('mutation { createProject(input: { key: "SDK", name: "SDK" }) { id } }');
const { id } = (await dugout.graphql('{ project(key: "SDK") { agent(handle: "engineer") { id } } }')).project
  .agent;
const { createToken } = await dugout.graphql(`mutation {
  updateAgent(input: { agent: "${id}", runtime: EXTERNAL }) { id } createToken(actor: "${id}", name: "example") { secret }
}`);
const as = (token: string) => ({ cwd: folder, env: { DUGOUT_URL: dugout.url, DUGOUT_TOKEN: token } });
const agent = spawnCommand([name], { ...as(createToken.secret), program: [process.execPath] });
const command = (line: string) => runCommand(line.split(" "), { ...as(dugout.adminToken), program });
await command("task create -p SDK -t Count -a engineer -b Word");
const watched = await Promise.race([
  command("run watch SDK-1 --exit-status"),
  agent.exited.then(() => assert.fail(`The example ended: ${agent.output()}`)),
]);
assert.match(watched.output, /Woken for ASSIGNED.*succeeded/s);
assert.match((await command("task view SDK-1 --comments")).output, /IN_REVIEW.*The description has 1 words/s);
await agent.stop();

assert.match(dugout.link, /\?next=\/welcome#token=/, "The link leads on to the first-run page");
const page = await fetch(dugout.link);
assert.equal(page.status, 200, "The link opens the web client");
assert.match(await page.text(), /<script/);
const signIn = await fetch(`${dugout.url}/auth/link`, {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({ token: dugout.link.split("token=")[1] }),
});
assert.equal(signIn.status, 200, "The link signs in");

assert.equal(await dugout.stop(), 0, dugout.output());
clearTimeout(timeout);
console.log("The installed package went through the loop.");
