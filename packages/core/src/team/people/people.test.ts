import { tokenFor } from "@dugout/testkit/agents";
import { Client, refused } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { useDugout } from "@dugout/testkit/dugout";
import { describe, expect, it } from "vitest";

const update = (client, person, input) =>
  client.mutate(
    "updatePerson",
    { person: person.id ?? person, ...input },
    "handle name email globalAdmin active",
  );
const revoke = (client, id) => client.ask("mutation ($id: ID!) { revokeToken(id: $id) }", { id });
const WHO = "{ viewer { handle } }";

describe("people", () => {
  const dugout = useDugout();
  const { admin } = dugout;
  const create = (input) =>
    admin.mutate(
      "createPerson",
      { handle: "new", name: "New", email: "new@example.com", ...input },
      "handle email",
    );

  it("have handles and addresses that are unique, whatever their case", async () => {
    await dugout.project();
    expect(await create({ handle: " @Ada ", email: " Ada@Example.com" })).toEqual({
      handle: "ada",
      email: "ada@example.com",
    });
    for (const taken of [{ handle: "ADA" }, { handle: "engineer" }, { email: "ADA@example.com" }]) {
      await refused(create(taken), "CONFLICT");
      await refused(update(admin, "owner", taken), "CONFLICT");
    }
    for (const bad of [{ handle: "admin" }, { handle: "a b" }, { email: "nowhere" }, { name: " " }]) {
      await refused(create(bad), "BAD_INPUT");
    }
  });

  it("change their own name and nothing else", async () => {
    const person = await dugout.person(await dugout.project(), "ADMIN");
    expect((await update(person, person, { name: "李 明" })).name).toBe("李 明");
    await refused(update(person, person, { globalAdmin: true }), "FORBIDDEN");
    await refused(update(person, "owner", { name: "Mine" }), "FORBIDDEN");
  });

  it("are listed for admins, with addresses for global admins only", async () => {
    const project = await dugout.project();
    const [own, member] = [await dugout.person(project, "ADMIN"), await dugout.person(project, "MEMBER")];
    await dugout.setRole(await dugout.project(), member.id, "VIEWER");
    const shown = async (client) =>
      (await client.ask("{ people { id email memberships { role } } }")).find(({ id }) => id === member.id);
    expect(await shown(admin)).toMatchObject({
      email: `${member.handle}@example.com`,
      memberships: [{}, {}],
    });
    expect(await shown(own)).toMatchObject({ email: null, memberships: [{ role: "MEMBER" }] });
    await refused(shown(member), "FORBIDDEN");

    const { members, mentionable } = await member.ask(
      `{ project(key: "${project}") { members { role person { handle } } mentionable { handle } } }`,
    );
    expect(members.map(({ role, person }) => `${person.handle} ${role}`)).toEqual([
      "owner ADMIN",
      `${own.handle} ADMIN`,
      `${member.handle} MEMBER`,
    ]);
    expect(mentionable.map(({ handle }) => handle)).toEqual([
      "captain",
      "engineer",
      "reviewer",
      "ceo",
      "coach",
      "owner",
      own.handle,
      member.handle,
    ]);
  });

  it("are locked out when deactivated, keep their words, and come back without their tokens", async () => {
    const project = await dugout.project();
    const person = await dugout.person(project, "MEMBER");
    const task = await person.createTask({ project });
    await person.comment(task, "Mine");
    const updates = person.subscribe("subscription { inbox { openCount } }");
    await updates.next();
    await update(admin, person, { active: false });
    await expect(updates.ended()).rejects.toThrow(/UNAUTHENTICATED/);
    await refused(person.ask(WHO), "UNAUTHENTICATED");
    await refused(tokenFor(admin, person.id), "BAD_INPUT");
    expect((await admin.thread(task))[0].author.handle).toBe(person.handle);
    expect((await admin.comment(task, `@${person.handle}`)).mentions).toEqual([]);
    expect(await admin.ask("{ people { id } }")).not.toContainEqual({ id: person.id });
    expect(await admin.ask("{ people(includeDeactivated: true) { id } }")).toContainEqual({ id: person.id });

    await update(admin, person, { active: true });
    await refused(person.ask(WHO), "UNAUTHENTICATED");
    await new Client(dugout, (await tokenFor(admin, person.id)).secret).comment(task, "Back");
  });

  it.each([
    ["becoming a viewer", (project, person) => dugout.setRole(project, person.id, "VIEWER")],
    ["leaving the project", (project, person) => dugout.setRole(project, person.id, null)],
    ["being deactivated", (_, person) => update(admin, person, { active: false })],
  ])("pass their reviews on by %s", async (_, leave) => {
    const team = await dugout.team();
    const person = await dugout.person(team.key, "MEMBER");
    const named = await team.task({ reviewer: person.handle, status: "IN_REVIEW" });
    const asked = await person.createTask({ project: team.key, assignee: "reviewer", status: "IN_REVIEW" });
    await leave(team.key, person);
    expect((await team.reviewer.queuedRun(named)).reasons).toEqual(["READY_FOR_REVIEW"]);
    expect(await admin.inbox(asked)).toMatchObject([{ kind: "REVIEW" }]);
  });

  it("come back without their sessions and sign-in links", async () => {
    const person = await dugout.person();
    const link = async () =>
      (await admin.ask(`mutation { createSignInLink(person: "${person.id}") { url } }`)).url.split("=")[1];
    const post = (path, body, cookie = "") =>
      fetch(dugout.url + path, {
        method: "POST",
        headers: { "content-type": "application/json", origin: dugout.url, cookie },
        body: JSON.stringify(body),
      });
    const [cookie] = (await post("/auth/link", { token: await link() })).headers.getSetCookie()[0].split(";");
    const unused = await link();
    expect((await post("/graphql", { query: WHO }, cookie)).status).toBe(200);
    for (const active of [false, true]) await update(admin, person, { active });
    expect((await post("/graphql", { query: WHO }, cookie)).status).toBe(401);
    expect((await post("/auth/link", { token: unused })).status).toBe(400);
  });

  it("hold no role in HQ, which is for global admins", async () => {
    const person = await dugout.person();
    await refused(dugout.setRole("HQ", person.id, "VIEWER"), "FORBIDDEN");
    expect(await person.ask("{ projects { key } }")).toEqual([]);
  });

  it("look after their own tokens, which are stored hashed and close their sockets when revoked", async () => {
    const person = await dugout.person();
    const { id, secret } = await tokenFor(person, person.handle);
    const second = new Client(dugout, secret);
    expect(await second.ask(WHO)).toEqual({ handle: person.handle });
    expect(await person.ask("{ tokens { id } }")).toEqual([{ id: person.tokenId }, { id }]);
    expect(JSON.stringify(await runSql(dugout.settings.databaseUrl, 'SELECT * FROM "Token"'))).not.toContain(
      secret.slice(4),
    );
    const updates = second.subscribe("subscription { inbox { openCount } }");
    await updates.next();
    await revoke(person, id);
    await expect(updates.ended()).rejects.toThrow(/UNAUTHENTICATED/);
    await refused(second.ask(WHO), "UNAUTHENTICATED");
    await refused(revoke(person, id), "NOT_FOUND");
  });

  it("look after their agents' tokens as a project's admins, and never after other people's or the CEO's", async () => {
    const team = await dugout.team();
    const [own, member] = [await dugout.person(team.key, "ADMIN"), await dugout.person(team.key, "MEMBER")];
    await revoke(own, (await tokenFor(own, team.engineer.id)).id);
    expect(await own.ask(`{ tokens(actor: "${team.engineer.id}") { name } }`)).toHaveLength(1);
    await refused(tokenFor(member, team.engineer.id), "FORBIDDEN");
    await refused(tokenFor(team.engineer, team.engineer.id), "FORBIDDEN");
    await refused(tokenFor(own, member.id), "FORBIDDEN");
    await refused(own.ask(`{ tokens(actor: "${member.id}") { id } }`), "FORBIDDEN");
    await refused(revoke(own, member.tokenId), "NOT_FOUND");
    await refused(tokenFor(own, (await dugout.agent("HQ", "ceo")).id), "NOT_FOUND");
  });
});

describe("the last global admin", () => {
  const dugout = useDugout();

  it("stays one, even when two step down at once", async () => {
    for (const change of [{ globalAdmin: false }, { active: false }])
      await refused(update(dugout.admin, "owner", change), "CONFLICT");
    const owner = new Client(dugout, (await tokenFor(dugout.admin, "owner")).secret);
    const second = await dugout.person(undefined, undefined, { globalAdmin: true });
    const both = await Promise.allSettled([
      update(owner, "owner", { globalAdmin: false }),
      update(second, second, { active: false }),
    ]);
    expect(both.map((each: any) => each.reason?.code ?? "done").sort()).toEqual(["CONFLICT", "done"]);
  });
});
