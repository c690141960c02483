import { codeFor } from "@dugout/testkit/authenticator";
import { refused } from "@dugout/testkit/client";
import { browsersOf } from "@dugout/testkit/cookie-jar";
import { useDugout } from "@dugout/testkit/dugout";
import { expect, it } from "vitest";

const dugout = useDugout();
const { Browser, signedIn } = browsersOf(dugout);
const password = "correct hörse battery";
const CONFIRM = "mutation ($code: String!) { confirmSecondFactor(code: $code) }";
const REMOVE =
  "mutation ($person: ID!, $code: String) { removeSecondFactor(person: $person, code: $code) { id } }";

async function withApp() {
  const person = await dugout.person();
  const browser = await signedIn(person);
  await browser.send("/auth/password", { password });
  const key = new URL(await browser.ask("mutation { beginSecondFactor }")).searchParams.get("secret");
  const shown = () => codeFor(key, dugout.now);
  const signIn = (code?) => new Browser().send("/auth/sign-in", { login: person.handle, password, code });
  expect(await signIn()).toMatchObject({ signedIn: true, hasSecondFactor: false });
  await refused(browser.ask(CONFIRM, { code: "12345" }), "BAD_INPUT");
  const recovery = await browser.ask(CONFIRM, { code: shown() });
  await dugout.advance({ minutes: 1 });
  return { person, browser, shown, signIn, recovery };
}

it("takes a password only with a code, and each code once", async () => {
  const { shown, signIn, recovery } = await withApp();
  expect(await signIn()).toMatchObject({ status: 401, code: "CODE_REQUIRED", setCookie: undefined });
  const together = await Promise.all([signIn(shown().replace(/.../, "$& ")), signIn(shown())]);
  expect(together.map(({ status }) => status).sort()).toEqual([200, 401]);
  expect([(await signIn(recovery[0].toUpperCase())).status, (await signIn(recovery[0])).status]).toEqual([
    200, 401,
  ]);
});

it("takes no more of the app's codes after ten wrong ones, until a recovery code", async () => {
  const { person, browser, shown, signIn, recovery } = await withApp();
  for (let tries = 0; tries < 10; tries++)
    await refused(browser.ask(REMOVE, { person: person.id, code: "0" }), "BAD_INPUT");
  const { nodes } = await dugout.admin.ask(
    `{ auditLog(actor: "${person.handle}", first: 1) { nodes { text } } }`,
  );
  expect(nodes[0].text).toContain("the code was wrong");
  expect((await signIn(shown())).message).toContain("too many wrong codes");
  expect([(await signIn(recovery[1])).status, (await signIn(shown())).status]).toEqual([200, 200]);
});

it("is removed with a code or by a global admin, and never with the person's token", async () => {
  const { person, browser, shown, signIn } = await withApp();
  await refused(person.ask(REMOVE, { person: person.id, code: shown() }), "FORBIDDEN");
  await refused(browser.ask(REMOVE, { person: person.id }), "BAD_INPUT");
  await refused(browser.ask("mutation { beginSecondFactor }"), "CONFLICT");
  await dugout.admin.ask(REMOVE, { person: person.id });
  expect(await signIn()).toMatchObject({ signedIn: true });
});
