import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { removeTemporaryFolders, runCommand, spawnCommand, temporaryFolder } from "@dugout/testkit/command";
import { browsersOf } from "@dugout/testkit/cookie-jar";
import { useDugout } from "@dugout/testkit/dugout";
import { afterAll, expect, it, onTestFinished } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const { signedIn } = browsersOf(dugout);

function computer() {
  const folder = join(temporaryFolder(), "dugout");
  const options = ({ input, ...env }: any = {}) => ({ input, env: { DUGOUT_CONFIG_DIR: folder, ...env } });
  return {
    file: join(folder, "logins.json"),
    start: (line: string) => spawnCommand(line.split(" "), options()),
    run: (line: string, more?: object) => runCommand(line.split(" "), options(more)),
  };
}
const says = (code: number, words: string) => ({ code, output: expect.stringContaining(words) });

it("signs in by the browser, keeps the token private, and revokes it on signing out", async () => {
  const [first, second] = [await dugout.project(), await dugout.project()];
  const sam = await dugout.person(first, "MEMBER");
  await dugout.setRole(second, sam.id, "MEMBER");
  const { file, start, run } = computer();
  expect(await run("task list")).toEqual(says(4, "dugout login"));

  const login = start(`login ${dugout.url}/graphql/`);
  const [, code] = await login.printed(/\/pair\?code=(\S+)\n/);
  await (await signedIn(sam)).ask(`mutation { answerPairing(code: "${code}", approve: true) }`);
  expect(await login.exited).toBe(0);
  expect(login.output()).not.toContain("dgt_");
  expect([statSync(file).mode & 0o777, statSync(join(file, "..")).mode & 0o777]).toEqual([0o600, 0o700]);

  expect(await run(`login -p ${second.toLowerCase()}`)).toEqual(says(0, `default project is ${second}`));
  expect(await run("task create -t Mine")).toEqual(says(0, `/tasks/${second}-1`));
  expect(await run("whoami")).toEqual(says(0, `@${sam.handle}`));
  expect(await sam.ask("{ tokens { name } }")).toHaveLength(2);
  expect(await run("logout")).toEqual(says(0, "Signed out"));
  expect(await sam.ask("{ tokens { id } }")).toEqual([{ id: sam.tokenId }]);
  expect(readFileSync(file, "utf8")).not.toContain("dgt_");
});

it("takes a token from standard input, and sends it to no other server", async () => {
  const heard = [];
  const other = createServer((request, response) => {
    heard.push(request.headers.authorization);
    response.writeHead(404).end("<html>");
  }).listen(0, "127.0.0.1");
  await once(other, "listening");
  onTestFinished(() => void other.close());
  const elsewhere = `http://127.0.0.1:${(other.address() as any).port}`;
  const sam = await dugout.person();
  const { file, run } = computer();

  expect(await run(`login ${dugout.url} --with-token`, { input: "dgt_wrong" })).toEqual(says(4, "unknown"));
  expect(await run(`login ${dugout.url} --with-token`, { input: `${sam.token}\n` })).toEqual(
    says(0, sam.handle),
  );
  expect(await run("whoami", { DUGOUT_URL: `${dugout.url}/` })).toEqual(says(0, sam.handle));
  expect(await run("whoami", { DUGOUT_URL: dugout.url, DUGOUT_TOKEN: dugout.admin.token })).toEqual(
    says(0, "@owner"),
  );
  expect(await run("whoami", { DUGOUT_TOKEN: "dgt_of_another_server" })).toEqual(says(1, "set DUGOUT_URL"));
  expect(await run("inbox", { DUGOUT_URL: elsewhere })).toEqual(says(4, `not signed in to ${elsewhere}`));
  expect(await run(`login ${elsewhere}`)).toEqual(says(1, "not as Dugout does"));
  expect(heard).toEqual([undefined]);

  expect(await run("logout")).toEqual(says(0, "not revoked"));
  expect(await sam.ask("{ viewerToken { id } }")).toEqual({ id: sam.tokenId });
  writeFileSync(file, "{");
  expect(await run("inbox")).toEqual(says(1, "is damaged"));
});
