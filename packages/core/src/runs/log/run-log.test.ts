import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { noticesOn, updateProject } from "@dugout/testkit/runs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { maskOf } from "./mask-secrets.ts";

const dugout = useDugout();
const { admin } = dugout;

async function running(limits = {}) {
  const team = await dugout.team();
  await updateProject(admin, team.key, { limits });
  const task = await team.task();
  const run = await team.engineer.claim(task);
  const log = async (args = "first: 200") =>
    (await admin.ask(`{ run(id: "${run.run.id}") { log(${args}) { number text } } }`)).log;
  return { team, task, run, log, texts: async (args?) => (await log(args)).map((line) => line.text) };
}

it("is paged from either end, and followed live from a line until the run ends", async () => {
  const { run, texts } = await running();
  const lines = Array.from({ length: 450 }, (_, index) => String(index + 1));
  await run.report({ log: lines.slice(0, 440) });
  const live = admin.subscribe(`subscription { runLog(run: "${run.run.id}", after: 5) { text } }`);
  await live.next();
  await run.report({ log: lines.slice(440) });
  await run.finish();
  expect((await live.ended()).map((line) => line.text)).toEqual(lines.slice(5));
  expect(await texts("first: 2, after: 7")).toEqual(["8", "9"]);
  expect(await texts("last: 2")).toEqual(["449", "450"]);
  expect(await texts("last: 2, before: 449")).toEqual(["447", "448"]);
  await refused(texts("last: 201"), "TOO_LARGE");
  await refused((await dugout.person()).ask(`{ run(id: "${run.run.id}") { id } }`), "NOT_FOUND");
});

it("keeps any text, and numbers concurrent reports without a gap", async () => {
  const { run, log } = await running();
  const odd = ['"{NULL,\\', "", "日本語 🙂", "a\0b"];
  await Promise.all(odd.map((line) => run.report({ log: [line] })));
  expect((await log()).map((line) => line.number)).toEqual([1, 2, 3, 4]);
  expect((await log()).map((line) => line.text).sort()).toEqual([...odd.slice(0, 3), "a\uFFFDb"].sort());
});

it("cuts a long line and a long log, says so, and lets the run go on", async () => {
  const { run, texts } = await running({ logMegabytes: 1 });
  await run.report({ log: [`x${"🙂".repeat(20_000)}`] });
  expect(await texts()).toEqual([`x${"🙂".repeat(7999)}… [cut at 16,000 characters]`]);
  for (let report = 0; report < 4; report++) await run.report({ log: Array(40).fill("x".repeat(15_000)) });
  const kept = await texts();
  expect([kept.length, kept.at(-1)]).toEqual([
    82,
    "[The log is cut here: it has reached its limit of 1 MB.]",
  ]);
  expect((await run.finish()).status).toBe("SUCCEEDED");
});

it("masks tokens and keys in lines, notes, errors and the thread's notice", async () => {
  const { team, task, run, texts } = await running();
  const apiKey = 'local/key+"0123456789';
  const credential = {
    name: "Local",
    provider: "OPENAI_COMPATIBLE",
    baseUrl: dugout.url,
    model: "m",
    apiKey,
  };
  await admin.mutate("createCredential", credential, "id");
  const secrets = [
    run.token,
    team.engineer.token,
    admin.token,
    apiKey,
    encodeURIComponent(apiKey),
    btoa(apiKey),
    `sk-ant-${"a".repeat(40)}`,
  ];
  await run.report({
    log: [
      ...secrets.map((secret) => `KEY=${secret};`),
      JSON.stringify(apiKey),
      "x".repeat(15_990) + run.token,
    ],
  });
  expect(await texts()).toEqual([
    ...secrets.map(() => "KEY=[secret];"),
    '"[secret]"',
    `${"x".repeat(15_990)}[secret]`,
  ]);
  expect((await run.finish("FAILED", `401 for ${apiKey}`)).error).toBe("401 for [secret]");
  expect(await noticesOn(admin, task)).toContain("401 for [secret]");
  const other = await team.reviewer.start(task);
  expect((await other.finish("SUCCEEDED", other.token)).note).toBe("[secret]");
});

it("leaves no part of secrets that overlap, and touches nothing else", () => {
  const word = fc.stringMatching(/^[XY]{4,8}$/);
  const property = fc.property(word, word, fc.nat(3), (first, second, shared) => {
    const overlapping = first.slice(first.length - shared) + second;
    expect(maskOf([first, overlapping])(`<${first}${second}>`)).toMatch(/^<(\[secret\])+>$/);
  });
  fc.assert(property, { seed: 1 });
  const plain = "ask-the-reviewer-about-a-very-long-branch-name-today";
  expect(maskOf(["", "a"])(plain)).toBe(plain);
  expect(maskOf(["BEGIN KEY\r\nabcdefghijk\r\nEND"])("abcdefghijk")).toBe("[secret]");
});
