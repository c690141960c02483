import { Client, refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { useProvider } from "@dugout/testkit/models";
import { expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
const provider = useProvider(dugout);

/** What the log gains from `change`, oldest first. */
async function logged(change) {
  const entries = async () =>
    (await admin.ask("{ auditLog(first: 200) { nodes { id area actor token project text } } }")).nodes;
  const before = (await entries()).length;
  await change();
  return (await entries()).reverse().slice(before);
}
const texts = async (change) => (await logged(change)).map(({ text }) => text);
const exported = (query, token = admin.token) =>
  fetch(`${dugout.url}/audit.csv?${query}`, { headers: { authorization: `Bearer ${token}` } });

it("says who changed a role or a limit, from what to what, and with which token", async () => {
  await dugout.project({ key: "WEB" });
  const lead = await dugout.person("WEB", "ADMIN", { handle: "lead" });
  expect(
    await logged(() => lead.mutate("updateProject", { project: "WEB", dailyRunLimit: 5 }, "id")),
  ).toMatchObject([
    {
      area: "PROJECTS",
      actor: "lead",
      token: "test",
      project: "WEB",
      text: "Changed the project WEB: daily run limit 500 → 5.",
    },
  ]);
  expect(await logged(() => dugout.setRole("WEB", "lead", "VIEWER"))).toMatchObject([
    { token: "DUGOUT_ADMIN_TOKEN", text: "Changed the role of @lead: role ADMIN → VIEWER." },
  ]);
  expect(
    await logged(() =>
      refused(lead.mutate("updateProject", { project: "WEB", dailyRunLimit: 6 }, "id"), "FORBIDDEN"),
    ),
  ).toEqual([]);
  expect(
    (await texts(() => admin.mutate("updatePerson", { person: "lead", active: false }, "id"))).sort(),
  ).toEqual([
    `Changed @lead: retired at none → ${dugout.now.toISOString()}.`,
    "Removed the token “test” of @lead.",
  ]);
});

it("names a key, a secret and a server that changed, and never shows one", async () => {
  const { engineer, key } = await dugout.team();
  const [{ id: credential, name }] = await admin.ask("{ credentials { id name } }");
  const entries = await logged(async () => {
    await admin.ask(
      `mutation { setAgentSecret(agent: "${engineer.id}", name: "DEPLOY", value: "hush-hush-1") { id } }`,
    );
    await admin.mutate(
      "setMcpServer",
      { agent: engineer.id, name: "docs", command: ["serve", "--key=hush-hush-2"] },
      "id",
    );
    await admin.mutate("updateCredential", { credential, apiKey: provider.apiKey }, "id");
  });
  expect(entries).toMatchObject([
    { project: key, text: expect.stringMatching(/grants of @engineer.*secrets DEPLOY set/) },
    { project: key, text: "Changed the grants of @engineer: mcp servers docs set." },
    { project: null, text: `Changed the credential “${name}”: key set.` },
  ]);
  expect(await (await exported("")).text()).not.toMatch(
    new RegExp(`hush|${provider.apiKey}|${engineer.token}`),
  );
});

it("gains nothing from the day's work", async () => {
  const team = await dugout.team();
  await admin.mutate("updateProject", { project: team.key, dailyRunLimit: 1 }, "id");
  const work = async () => {
    const run = await team.engineer.claim(await team.task());
    await run.finish();
    await dugout.advance({ days: 1 });
  };
  expect(await texts(work)).toEqual([]);
});

it("exports every entry that a filter leaves, as text, to a global admin's read-only token too", async () => {
  const create = (name, limit = "") => `createToken(actor: "owner", name: "${name}" ${limit}) { secret }`;
  const { secret } = await admin.ask(`mutation { ${create("=cmd()")} }`);
  const since = new Date(+dugout.now + 1000).toISOString();
  await dugout.advance({ seconds: 1 });
  const many = Array.from(
    { length: 205 },
    (_, index) => `t${index}: ${create(`100% ${index}`, "readOnly: true")}`,
  );
  const reader = await new Client(dugout, secret).ask(`mutation { ${many.join(" ")} }`);

  const lines = (await (await exported(`area=TOKENS&since=${since}&text=100%25`, reader.secret)).text())
    .trim()
    .split("\n");
  expect([lines.length, lines[0]]).toEqual([206, "at,area,actor,token,project,text"]);
  expect(lines[205]).toBe(`${since},TOKENS,owner,'=cmd(),,Added the token “100% 0” of @owner: read only on.`);
  expect((await admin.ask('{ auditLog(text: "1_0") { totalCount } }')).totalCount).toBe(0);
  expect((await exported("since=soon")).status).toBe(400);
  expect((await exported("", (await dugout.person("WEB", "ADMIN")).token)).status).toBe(403);
});
