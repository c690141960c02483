import { once } from "node:events";
import { refused } from "@dugout/testkit/client";
import { browsersOf } from "@dugout/testkit/cookie-jar";
import { useDugout } from "@dugout/testkit/dugout";
import { describe, expect, it } from "vitest";
import { WebSocket } from "ws";

const dugout = useDugout();
const LINK = "mutation ($person: ID!) { createSignInLink(person: $person) { url expiresAt } }";
const password = "correct hörse battery";

const { Browser, tokenFor, signedIn } = browsersOf(dugout);

describe("a sign-in link", () => {
  it("signs its person in, once, however many open it together", async () => {
    const person = await dugout.person();
    const token = await tokenFor(person);
    const browsers = [new Browser(), new Browser(), new Browser()];
    const answers = await Promise.all(browsers.map((browser) => browser.send("/auth/link", { token })));

    expect(answers.map(({ status }) => status).sort()).toEqual([200, 400, 400]);
    expect(answers.find(({ status }) => status === 400)).toMatchObject({
      code: "LINK_EXPIRED",
      message: expect.stringContaining("dugout link"),
    });
    const viewers = await Promise.all(browsers.map((browser) => browser.viewer()));
    expect(viewers.sort()).toEqual(["UNAUTHENTICATED", "UNAUTHENTICATED", person.handle]);
  });

  it("expires after seven days", async () => {
    const token = await tokenFor(await dugout.person());
    await dugout.advance({ days: 7 });
    expect(await new Browser().send("/auth/link", { token })).toMatchObject({
      status: 400,
      code: "LINK_EXPIRED",
    });
  });

  it("ends when a newer one is made, and is listed until it is withdrawn", async () => {
    const person = await dugout.person();
    const [first, second] = [await tokenFor(person), await tokenFor(person)];
    const account = async () =>
      (await dugout.admin.ask("{ people { id account { linkExpiresAt hasSignedIn } } }")).find(
        ({ id }) => id === person.id,
      ).account;
    expect(await new Browser().send("/auth/link", { token: first })).toMatchObject({ code: "LINK_EXPIRED" });
    expect(await account()).toEqual({
      linkExpiresAt: new Date(+dugout.now + 7 * 86_400_000).toISOString(),
      hasSignedIn: false,
    });

    await dugout.admin.ask(`mutation { withdrawSignInLink(person: "${person.id}") { id } }`);
    expect(await new Browser().send("/auth/link", { token: second })).toMatchObject({ code: "LINK_EXPIRED" });
    expect((await account()).linkExpiresAt).toBeNull();
  });

  it("switches account only when asked to, and then ends the other session", async () => {
    const [present, other] = [await dugout.person(), await dugout.person()];
    const browser = await signedIn(present);
    const [token, { cookie }] = [await tokenFor(other), browser];
    expect(await browser.send("/auth/link", { token })).toMatchObject({ code: "OTHER_ACCOUNT" });
    expect(await browser.viewer()).toBe(present.handle);
    expect(await browser.send("/auth/link", { token, switchAccount: true })).toMatchObject({
      handle: other.handle,
    });
    expect(await browser.viewer({ cookie })).toBe("UNAUTHENTICATED");
  });

  it("comes with an invitation that applies whole, and can be repeated until its person has arrived", async () => {
    const input = {
      handle: "newcomer",
      name: "Newcomer",
      email: "newcomer@example.com",
      project: await dugout.project(),
    };
    const invite = (more = {}) =>
      dugout.admin.mutate("invitePerson", { ...input, ...more }, "url person { id memberships { role } }");
    await refused(invite({ project: "HQ" }), "FORBIDDEN");
    expect(await dugout.admin.ask("{ people { handle } }")).not.toContainEqual({ handle: "newcomer" });

    const [lost, again] = [await invite(), await invite()];
    expect(again.person).toEqual({ id: lost.person.id, memberships: [{ role: "MEMBER" }] });
    await refused(invite({ globalAdmin: true }), "CONFLICT");
    const open = ({ url }) => new Browser().send("/auth/link", { token: url.split("token=")[1] });
    expect([(await open(lost)).status, (await open(again)).status]).toEqual([400, 200]);
    await refused(invite(), "CONFLICT");
  });

  it("is made only by a global admin, and only for a person", async () => {
    const { key, engineer } = await dugout.team();
    const projectAdmin = await dugout.person(key, "ADMIN");
    await refused(projectAdmin.ask(LINK, { person: projectAdmin.id }), "FORBIDDEN");
    await refused(dugout.admin.ask(LINK, { person: engineer.id }), "BAD_INPUT");
  });
});

describe("a password", () => {
  it("signs in by handle or email in any letter case, and a wrong one says nothing of who exists", async () => {
    const person = await dugout.person();
    const first = await signedIn(person);
    expect(await first.send("/auth/password", { password: "short" })).toMatchObject({ status: 400 });
    expect(await first.send("/auth/password", { password })).toMatchObject({ hasPassword: true });

    for (const login of [` ${person.handle.toUpperCase()} `, `${person.handle}@Example.com`]) {
      const browser = new Browser();
      await browser.send("/auth/sign-in", { login, password });
      expect(await browser.viewer()).toBe(person.handle);
    }
    const wrong = await new Browser().send("/auth/sign-in", {
      login: person.handle,
      password: "not the one",
    });
    expect(wrong).toMatchObject({ status: 401, setCookie: undefined });
    expect(await new Browser().send("/auth/sign-in", { login: "stranger", password })).toEqual(wrong);
  });

  it("changes only with the old one or a new link, and then ends other sessions and unused links", async () => {
    const person = await dugout.person();
    const old = await signedIn(person);
    await old.send("/auth/password", { password });
    expect(await old.send("/auth/password", { password: "another one" })).toMatchObject({ status: 403 });
    const change = { password: "another one", currentPassword: password };
    expect(await old.send("/auth/password", change)).toMatchObject({ status: 200 });

    const recovered = await signedIn(person);
    const unused = await tokenFor(person);
    expect(await old.viewer()).toBe(person.handle);
    expect(await recovered.send("/auth/password", { password: "a third one" })).toMatchObject({
      status: 200,
    });
    expect([await old.viewer(), await recovered.viewer()]).toEqual(["UNAUTHENTICATED", person.handle]);
    expect(await new Browser().send("/auth/link", { token: unused })).toMatchObject({ status: 400 });
  });
});

describe("a session", () => {
  it("has a cookie that scripts cannot read, and that HTTPS keeps to itself", async () => {
    const person = await dugout.person();
    const open = async (origin) =>
      (await new Browser().send("/auth/link", { token: await tokenFor(person) }, { origin })).setCookie;
    expect(await open(dugout.url)).toMatch(/; HttpOnly; SameSite=Lax$/);
    expect(await open(dugout.url.replace("http", "https"))).toMatch(/; HttpOnly; SameSite=Lax; Secure$/);
  });

  it("counts for nothing on a request or socket from another origin, where a token still works", async () => {
    const person = await dugout.person();
    const browser = await signedIn(person);
    for (const origin of ["https://elsewhere.example", "http://127.0.0.1:1", "null"]) {
      expect(await browser.viewer({ origin })).toBe("UNAUTHENTICATED");
      expect(await browser.socket(origin)).toBe(4403);
      expect(await browser.send("/auth/sign-out", {}, { origin })).toMatchObject({ status: 403 });
      expect(await browser.viewer({ origin, authorization: `Bearer ${person.token}` })).toBe(person.handle);
    }
    expect(await browser.viewer({ origin: "", "sec-fetch-site": "same-site" })).toBe("UNAUTHENTICATED");
    expect(await browser.viewer()).toBe(person.handle);
  });

  it("ends at sign-out, with its sockets, and leaves the person's other sessions", async () => {
    const person = await dugout.person();
    const [leaving, staying] = [await signedIn(person), await signedIn(person)];
    const [closing, open] = [await leaving.socket(), await staying.socket()];
    const { cookie } = leaving;
    const closed = once(closing, "close");

    expect(await leaving.send("/auth/sign-out", {})).toMatchObject({ signedIn: false });
    expect((await closed)[0]).toBe(4403);
    expect(await leaving.viewer({ cookie })).toBe("UNAUTHENTICATED");
    expect(await staying.viewer()).toBe(person.handle);
    expect(open.readyState).toBe(WebSocket.OPEN);
    open.close();
  });

  it("is listed to its person, who can end it from another", async () => {
    const person = await dugout.person();
    const [phone, laptop, stranger] = [
      await signedIn(person, "Phone"),
      await signedIn(person, "Laptop"),
      await signedIn(await dugout.person()),
    ];
    const sessions = await laptop.ask("{ sessions { id userAgent current } }");
    expect(sessions).toMatchObject([
      { userAgent: "Laptop", current: true },
      { userAgent: "Phone", current: false },
    ]);
    const end = `mutation { endSession(id: "${sessions[1].id}") }`;
    await refused(stranger.ask(end), "NOT_FOUND");
    const closed = once(await phone.socket(), "close");
    await laptop.ask(end);
    expect([await phone.viewer(), (await closed)[0]]).toEqual(["UNAUTHENTICATED", 4403]);
  });

  it("outlives a restart", async () => {
    const person = await dugout.person();
    const browser = await signedIn(person);
    await dugout.restart();
    await expect.poll(() => browser.viewer()).toBe(person.handle);
  });

  it("cannot be had by signing up, by an altered cookie, or with a malformed body", async () => {
    const browser = await signedIn(await dugout.person());
    expect(await browser.viewer({ cookie: browser.cookie.replace("=", "=x") })).toBe("UNAUTHENTICATED");
    expect(await browser.send("/auth/sign-up/email", { email: "a@example.com", password })).toMatchObject({
      status: 404,
    });
    expect(await browser.send("/auth/link", { token: 7 })).toMatchObject({ status: 400 });
    expect(await browser.send("/auth/link", { token: "x".repeat(200_000) })).toMatchObject({ status: 413 });
  });
});
