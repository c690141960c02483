import { refused } from "@dugout/testkit/client";
import { browsersOf } from "@dugout/testkit/cookie-jar";
import { useDugout } from "@dugout/testkit/dugout";
import { afterAll, expect, it, vi } from "vitest";

const dugout = useDugout();
const proxied = useDugout({ publicUrl: "https://dugout.example" });
const QUERY = { query: "{ serverMachine { name } }" };
const START = "mutation { startServerRunner { id } }";
afterAll(() => vi.unstubAllEnvs());

const browserOf = async (server) => browsersOf(server).signedIn(await server.admin.ask("{ viewer { id } }"));

it("offers the server's machine only to a global admin in a browser on it", async () => {
  const browser = await browserOf(dugout);
  const member = await browsersOf(dugout).signedIn(await dugout.person());
  for (const answer of [
    await browser.send("/graphql", QUERY, { "x-forwarded-for": "203.0.113.9" }),
    await member.send("/graphql", QUERY),
    await dugout.admin.raw(QUERY.query),
    await (await browserOf(proxied)).send("/graphql", QUERY),
  ])
    expect(answer.data).toEqual({ serverMachine: null });
  await refused(member.ask(START), "FORBIDDEN");
  await refused(dugout.admin.ask(START), "FORBIDDEN");
});

it("runs one runner of its own, again after a restart, until that is revoked", async () => {
  // Whatever coding agents this machine has are none of the test's business.
  vi.stubEnv("PATH", "/usr/bin:/bin");
  const browser = await browserOf(dugout);
  const online = async () =>
    (await dugout.admin.ask("{ runners { online } }")).map((runner) => runner.online);
  const { id } = await browser.ask(START);
  await refused(browser.ask(START), "CONFLICT");
  await expect.poll(online).toEqual([true]);
  await dugout.restart();
  await expect.poll(online).toEqual([true]);

  await browser.ask(`mutation { revokeRunner(runner: "${id}") }`);
  await browser.ask(START);
  await expect.poll(online).toEqual([true]);
});
