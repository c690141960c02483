// The review page in Chromium, on a branch that changes 300 files.
/// <reference lib="dom" />
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { provideProgram } from "@dugout/server/programs";
import { chromium, type Page } from "@playwright/test";
import type { Bench } from "./harness/bench.ts";

const LOADS = 5;
const LINES = 240;
/** Each file has a change in every stretch of this many lines. */
const STRETCH = 40;
const JUMPS = 10;

export default async function review(bench: Bench): Promise<void> {
  execFileSync(process.execPath, [join(import.meta.dirname, "../scripts/build.js")], { stdio: "inherit" });
  const files = 300;
  const folder = mkdtempSync(join(tmpdir(), "dugout-bench-"));
  bench.afterwards(() => rmSync(folder, { recursive: true, force: true }));
  fillRepository(folder, files);
  const { url, ask } = await bench.dugout();
  await ask(`mutation { createProject(input: { key: "WEB", name: "Web" }) { id } }`);
  await ask(`mutation { setRepository(input: { project: "WEB", url: ${JSON.stringify(folder)} }) { id } }`);
  await ask(`mutation { createTask(input: { project: "WEB", title: "Use cents", status: BACKLOG }) { id } }`);
  await ask(`mutation { openPullRequest(task: "WEB-1") { id } }`);

  const answers: number[] = [];
  for (let round = 0; round <= LOADS; round++) {
    const start = performance.now();
    await ask(`{ task(id: "WEB-1") { branch { diff { files { path patch } } } } }`);
    answers.push(performance.now() - start);
  }
  bench.figure(`the server's answer with a diff of ${files} files`, answers.slice(1), "ms");

  const browser = await chromium.launch({
    executablePath: await provideProgram("chromium"),
    args: ["--disable-gpu"],
  });
  bench.afterwards(() => browser.close());
  const { id } = await ask<{ id: string }>("{ viewer { id } }");
  const link = await ask<{ url: string }>(`mutation { createSignInLink(person: "${id}") { url } }`);
  const signedIn = await browser.newContext();
  const data = { token: link.url.split("token=")[1] };
  await signedIn.request.post(`${url}/auth/link`, { data, headers: { origin: url } });
  const storageState = await signedIn.storageState();

  const [shown, coloured]: [number[], number[]] = [[], []];
  for (let round = 0; round <= LOADS; round++) {
    const page = await browser.newPage({ viewport: { width: 1360, height: 850 }, storageState });
    await page.goto(`${url}/tasks/WEB-1/review`, { waitUntil: "commit" });
    shown.push(await timeTo(page, ".diff-line"));
    coloured.push(await timeTo(page, ".diff-line .syntax-keyword"));
    if (round === LOADS) await useThePage(bench, page, files);
    await page.close();
  }
  // The first round warms the server up.
  bench.figure("tree and first file shown, empty browser cache", shown.slice(1), "ms", 1500);
  bench.figure("the same, with syntax colour", coloured.slice(1), "ms");
}

async function useThePage(bench: Bench, page: Page, files: number): Promise<void> {
  const jumps: number[] = [];
  for (let jump = 1; jump <= JUMPS; jump++)
    jumps.push(await page.evaluate(timeJump, Math.floor((jump * (files - 1)) / JUMPS)));
  bench.figure("from a click in the tree to that file in colour", jumps, "ms", 200);

  await page.locator(".review-file").last().locator(".review-gutter").first().click();
  const keys: number[] = [];
  for (const key of "cents,please") {
    const timing = await page.evaluateHandle(timeNextKey);
    await page.keyboard.press(key);
    keys.push(await timing.evaluate(({ result }) => result));
  }
  bench.figure("from a key in a line comment to the next frame", keys, "ms", 50);
  bench.figure("elements on the page after those jumps", await page.locator("*").count(), "elements");
}

async function timeTo(page: Page, selector: string): Promise<number> {
  const found = await page.waitForFunction(
    (each) => document.querySelector(each) && performance.now(),
    selector,
  );
  return (await found.jsonValue()) as number;
}

async function timeJump(index: number): Promise<number> {
  const start = performance.now();
  document.querySelectorAll<HTMLElement>(".review-tree button")[index]?.click();
  const card = document.querySelectorAll(".review-file")[index];
  for (let frames = 0; frames < 600; frames++) {
    await new Promise(requestAnimationFrame);
    if (!card?.querySelector(".syntax-keyword")) continue;
    const [{ top }, { innerHeight }] = [card.getBoundingClientRect(), window];
    if (top < 0 || top > innerHeight) throw new Error("The file is not in view.");
    return performance.now() - start;
  }
  throw new Error("The file did not show.");
}

function timeNextKey(): { result: Promise<number> } {
  const result = new Promise<number>((resolve) => {
    addEventListener(
      "keydown",
      ({ timeStamp }) =>
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp))),
      { once: true },
    );
  });
  return { result };
}

/** `main`, and a branch for WEB-1 that changes three lines in each stretch of each file. */
function fillRepository(folder: string, files: number): void {
  const git = (...args: string[]): unknown =>
    execFileSync("git", [
      "-C",
      folder,
      "-c",
      "user.name=Bench",
      "-c",
      "user.email=bench@dugout.invalid",
      ...args,
    ]);
  const commit = (factor: number): void => {
    for (let file = 0; file < files; file++) {
      const path = join(folder, `packages/part${file % 12}/src/module${file}.ts`);
      const lines = Array.from({ length: LINES }, (_, at) => {
        const own = at % STRETCH >= 20 && at % STRETCH < 23 ? factor : 1;
        return `export const price${at} = round(base(${file}, "item ${at}") * ${own}); // Of one item\n`;
      });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, lines.join(""));
    }
    git("add", "-A");
    git("commit", "-qm", `Count in ${factor}s`);
  };
  git("init", "-q", "-b", "main");
  commit(1);
  git("checkout", "-qb", "dugout/web-1");
  commit(100);
  git("checkout", "-q", "main");
}
