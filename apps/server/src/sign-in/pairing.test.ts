import { once } from "node:events";
import { request } from "node:http";
import { pair } from "@dugout/client";
import { Client, refused } from "@dugout/testkit/client";
import { browsersOf } from "@dugout/testkit/cookie-jar";
import { useDugout } from "@dugout/testkit/dugout";
import { expect, it } from "vitest";

const dugout = useDugout();
const { Browser, signedIn } = browsersOf(dugout);
const ANSWER =
  "mutation ($code: String!, $approve: Boolean!) { answerPairing(code: $code, approve: $approve) }";

it("gives a program the token of whoever confirms in the browser, once", async () => {
  const person = await dugout.person();
  const browser = await signedIn(person);
  const onCode = async ({ code, url }) => {
    expect(url).toBe(`${dugout.url}/pair?code=${code}`);
    await refused(person.ask(ANSWER, { code, approve: true }), "FORBIDDEN");
    await browser.ask(ANSWER, { code: code.toLowerCase(), approve: true });
    await refused(browser.ask(ANSWER, { code, approve: true }), "NOT_FOUND");
  };
  const token = await pair({ url: dugout.url, name: "Wallboard", onCode });
  expect(await new Client(dugout, token).ask("{ viewer { handle } }")).toEqual({ handle: person.handle });
  expect(await person.ask("{ tokens { name } }")).toContainEqual({ name: "Wallboard" });
});

it("logs no fault for a request that breaks off", async () => {
  const headers = { expect: "100-continue", "content-length": 100 };
  const sent = request(`${dugout.url}/auth/pair`, { method: "POST", headers });
  await once(sent, "continue");
  await once(sent.destroy(), "error");
  await dugout.restart();
  expect(dugout.errors).toEqual([]);
});

it("tells the program of a refusal, and of an expiry", async () => {
  const browser = await signedIn(await dugout.person());
  const decline = ({ code }) => browser.ask(ANSWER, { code, approve: false });
  await refused(pair({ url: dugout.url, name: "x", onCode: decline }), "FORBIDDEN");
  await refused(
    pair({ url: dugout.url, name: "x", onCode: () => dugout.advance({ minutes: 10 }) }),
    "NOT_FOUND",
  );
});

it("serves a page of another origin, and shows the person which", async () => {
  const origin = "https://wallboard.example";
  const asked = await fetch(`${dugout.url}/auth/pair`, { method: "OPTIONS", headers: { origin } });
  expect(asked.headers.get("access-control-allow-origin")).toBe("*");
  const { code } = await new Browser().send("/auth/pair", { name: "Wallboard" }, { origin });
  const browser = await signedIn(await dugout.person());
  expect(await browser.ask(`{ pairing(code: "${code}") { origin } }`)).toEqual({ origin });
});
