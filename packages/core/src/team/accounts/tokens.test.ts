import { Client, refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { Clone } from "@dugout/testkit/memory";
import { expect, it } from "vitest";

const dugout = useDugout();
const CREATE = `mutation ($actor: ID!, $expiresAt: DateTime, $project: String, $readOnly: Boolean) {
  createToken(actor: $actor, name: "limited", expiresAt: $expiresAt, project: $project, readOnly: $readOnly) { secret } }`;

const tokenOf = async (actor, limits, by = dugout.admin) =>
  new Client(dugout, (await by.ask(CREATE, { actor, ...limits })).secret);
const inHours = (hours) => new Date(+dugout.now + hours * 3_600_000).toISOString();

it("ends at its expiry, with its sockets and whatever it made, and stays listed with its last use", async () => {
  const person = await dugout.person();
  await refused(tokenOf(person.id, { expiresAt: inHours(0) }), "BAD_INPUT");
  const expiresAt = inHours(1);
  const brief = await tokenOf(person.id, { expiresAt });
  await refused(tokenOf(person.id, { expiresAt: inHours(2) }, brief), "FORBIDDEN");
  const child = await tokenOf(person.id, {}, brief);
  const inbox = brief.subscribe("subscription { inbox { openCount } }");
  await inbox.next();
  const lastUsedAt = dugout.now.toISOString();

  await dugout.advance({ hours: 1 });
  await expect(inbox.ended()).rejects.toThrow("UNAUTHENTICATED");
  for (const each of [brief, child])
    expect((await refused(each.ask("{ viewer { id } }"), "UNAUTHENTICATED")).message).toContain("expired");
  await dugout.restart();
  expect((await person.ask("{ tokens { expiresAt lastUsedAt } }")).slice(1)).toEqual([
    { expiresAt, lastUsedAt },
    { expiresAt, lastUsedAt: null },
  ]);
});

it("disconnects an agent whose only token has expired", async () => {
  const { id } = await dugout.admin.mutate(
    "createAgent",
    { project: await dugout.project(), handle: "bot", name: "Bot", prompt: "x", runtime: "EXTERNAL" },
    "id project { key }",
  );
  await refused(tokenOf(id, { readOnly: true }), "BAD_INPUT");
  await tokenOf(id, { expiresAt: inHours(1) });
  const connected = async () =>
    (await dugout.admin.ask("{ projects { agents { id connected } } }"))
      .flatMap(({ agents }) => agents)
      .find((each) => each.id === id).connected;
  expect(await connected()).toBe(true);
  await dugout.advance({ hours: 1 });
  expect(await connected()).toBe(false);
});

it("works in its one project, and reaches neither another nor its holder's account", async () => {
  const [inside, outside] = [await dugout.team(), await dugout.team()];
  const hidden = await outside.task();
  const narrow = await tokenOf("owner", { project: inside.key.toLowerCase() });
  expect(await narrow.ask("{ projects { key viewerRole } }")).toEqual([
    { key: inside.key, viewerRole: "ADMIN" },
  ]);
  await narrow.createTask({ project: inside.key });
  await refused(narrow.task(hidden), "NOT_FOUND");
  for (const holder of ["owner", inside.engineer.id]) await refused(tokenOf(holder, {}, narrow), "FORBIDDEN");
  await refused(narrow.mutate("updatePerson", { person: "owner", name: "Renamed" }, "id"), "FORBIDDEN");
  await expect(Clone.of(dugout, narrow)).rejects.toThrow();
});

it("changes nothing when read-only, by an upload or over MCP", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const reader = await tokenOf("owner", { readOnly: true });
  expect(await reader.task(task, "viewerCanComment")).toEqual({ viewerCanComment: false });
  await expect(upload(reader, team.key, "a.txt", "a")).rejects.toThrow("read-only");
  const params = { name: "add_comment", arguments: { task: task.key, body: "Written" } };
  const answer = await fetch(`${dugout.url}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${reader.token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
  expect(await answer.text()).toMatch(/"isError":true|"error"/);
  expect(
    JSON.stringify(await dugout.admin.task(task, "thread { nodes { ... on Comment { body } } }")),
  ).not.toContain("Written");
});

it("goes with its one project", async () => {
  const project = await dugout.project();
  const narrow = await tokenOf("owner", { project });
  await dugout.admin.ask(`mutation { deleteProject(project: "${project}", confirm: "${project}") }`);
  await refused(narrow.ask("{ projects { key } }"), "UNAUTHENTICATED");
});
