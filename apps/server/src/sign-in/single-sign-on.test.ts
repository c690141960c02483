import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { browsersOf } from "@dugout/testkit/cookie-jar";
import { TestDugout } from "@dugout/testkit/dugout";
import { freePort } from "@dugout/testkit/services";
import Provider from "oidc-provider";
import { afterAll, beforeAll, expect, it } from "vitest";
import { firstLink } from "../command/link.ts";

const dugout = new TestDugout();
const { Browser, signedIn } = browsersOf(dugout);
const company = createServer();
let atTheProvider;

beforeAll(async () => {
  await once(company.listen(0, "127.0.0.1"), "listening");
  const [issuer, port] = [`http://127.0.0.1:${company.address().port}`, await freePort()];
  const publicUrl = `http://127.0.0.1:${port}`;
  const client = { client_id: "dugout", client_secret: "a secret: with % and +" };
  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${publicUrl}/auth/sso/callback`] }],
    claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
    findAccount: (_, accountId) => ({ accountId, claims: () => atTheProvider }),
    cookies: { keys: ["for the tests"] },
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
    features: { devInteractions: { enabled: false } },
  });
  company.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return provider.callback()(request, response);
    const grant = new provider.Grant({ accountId: atTheProvider.sub, clientId: "dugout" });
    grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope);
    const agreed = { login: { accountId: atTheProvider.sub }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(
      request,
      response,
      atTheProvider.declines ? { error: "access_denied" } : agreed,
    );
  });
  const singleSignOn = {
    issuer,
    clientId: "dugout",
    clientSecret: client.client_secret,
    domains: ["example.com"],
    adminGroup: "board-admins",
  };
  await dugout.start({ port, publicUrl, singleSignOn });
});
afterAll(async () => {
  await dugout.stop();
  company.close().closeAllConnections();
});

/** Follows the redirects as a browser does. The result is the viewer, or the words on the sign-in page. */
async function signIn(claims, { beforeReturn = (_: Map<string, string>) => {} } = {}) {
  atTheProvider = { email_verified: true, ...claims };
  const jar = new Map<string, string>();
  let url = new URL("/auth/sso?next=/inbox", dugout.url);
  while (url.pathname !== "/sign-in") {
    if (url.pathname.endsWith("/callback")) beforeReturn(jar);
    const response = await fetch(url, {
      redirect: "manual",
      headers: { cookie: [...jar.values()].join("; ") },
    });
    for (const cookie of response.headers.getSetCookie()) jar.set(cookie.split("=")[0], cookie.split(";")[0]);
    url = new URL(response.headers.get("location"), url);
  }
  const problem = decodeURIComponent(jar.get("dugout-sign-in-problem") ?? "");
  if (problem.includes("Too many people")) return pause(500).then(() => signIn(claims, { beforeReturn }));
  if (problem) return problem;
  expect(url.search).toBe("?next=%2Finbox");
  const browser = Object.assign(new Browser(), { cookie: [...jar.values()].join("; ") });
  return browser.ask("{ viewer { handle name ... on Person { globalAdmin } } }");
}

it("makes a person for a verified address of an allowed domain, and knows them again under another", async () => {
  const arrived = await signIn({ sub: "1", email: "Admin@Example.com", name: "New\nColleague" });
  expect(arrived).toEqual({ handle: "admin-2", name: "New Colleague", globalAdmin: false });
  expect(await signIn({ sub: "1", email: "renamed@example.com" })).toEqual(arrived);
  expect((await dugout.admin.ask('{ auditLog(actor: "admin-2") { nodes { text } } }')).nodes[0].text).toBe(
    "Signed in by single sign-on.",
  );
});

it("links an account only by a verified address, and only once, after which its password is no way in", async () => {
  const person = await dugout.person();
  const [email, password] = [`${person.handle}@example.com`, "a long enough password"];
  await (await signedIn(person)).send("/auth/password", { password });
  expect(await signIn({ sub: "2", email, email_verified: false })).toContain("has not verified");
  expect(await signIn({ sub: "2", email })).toMatchObject({ handle: person.handle });
  expect(await signIn({ sub: "3", email })).toContain("another account");
  expect(await new Browser().send("/auth/sign-in", { login: email, password })).toMatchObject({
    status: 403,
  });

  await dugout.admin.mutate("updatePerson", { person: person.id, active: false }, "id");
  expect(await signIn({ sub: "2", email })).toContain("deactivated");
});

it("links a person's new account once an admin has unlinked the old one, and audits that", async () => {
  const email = "returning@example.com";
  const { handle } = await signIn({ sub: "old", email });
  expect(await signIn({ sub: "new", email })).toContain("ask an admin to unlink it");
  const linked = async () =>
    (await dugout.admin.ask("{ people { handle account { hasSingleSignOn } } }")).find(
      (person) => person.handle === handle,
    ).account.hasSingleSignOn;
  expect(await linked()).toBe(true);
  await dugout.admin.ask(`mutation { unlinkSingleSignOn(person: "${handle}") { id } }`);
  expect(await linked()).toBe(false);
  const { nodes } = await dugout.admin.ask("{ auditLog(area: SIGN_IN, first: 1) { nodes { text } } }");
  expect(nodes[0].text).toContain(`Removed single sign-on for @${handle}`);
  expect(await signIn({ sub: "new", email })).toMatchObject({ handle });
  expect(await signIn({ sub: "old", email })).toContain("another account");
});

it("makes and unmakes global admins by their group", async () => {
  const claims = { sub: "4", email: "lead@example.com" };
  expect(await signIn({ ...claims, groups: ["staff", "board-admins"] })).toMatchObject({ globalAdmin: true });
  expect(await signIn({ ...claims, groups: ["staff"] })).toMatchObject({ globalAdmin: false });
});

it("leaves the first admin's link out of the server's output once they have signed in this way", async () => {
  const [{ id }, email] = [await dugout.admin.ask("{ viewer { id } }"), "owner@example.com"];
  await dugout.admin.mutate("updatePerson", { person: id, email }, "id");
  expect(await firstLink(dugout.core, dugout.url)).toContain("#token=");
  expect(await signIn({ sub: "owner", email, groups: ["board-admins"] })).toMatchObject({ handle: "owner" });
  expect(await firstLink(dugout.core, dugout.url)).toBeUndefined();
});

it("refuses another domain, an answer meant for another browser, and a refusal at the provider", async () => {
  expect(await signIn({ sub: "5", email: "someone@notexample.com" })).toContain("not in a domain");
  const claims = { sub: "5", email: "someone@example.com" };
  expect(await signIn(claims, { beforeReturn: (jar) => jar.clear() })).toContain("another browser");
  expect(await signIn({ ...claims, declines: true })).toContain("access_denied");
  expect(await dugout.admin.ask("{ people { handle } }")).not.toContainEqual({ handle: "someone" });
});
