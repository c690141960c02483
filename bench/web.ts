// The web client in Chromium, on a board of 10,000 tasks. With --peer, Paperclip's task page beside it.
/// <reference lib="dom" />
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { provideProgram } from "@dugout/server/programs";
import { type Browser, type BrowserContext, chromium, type Page } from "@playwright/test";
import type { Bench } from "./harness/bench.ts";
import { send } from "./harness/http.ts";
import { inParallel, median } from "./harness/measure.ts";
import { Prose } from "./harness/prose.ts";
import { installPaperclip, paperclipHome, startPaperclip } from "./subjects/paperclip-process.ts";

const LOADS = 5;
const MOVES = 20;
/** Ends every title, so that a page can be seen to show tasks. */
const MARK = "benchtask";

interface Site {
  url: string;
  cookies: Awaited<ReturnType<BrowserContext["cookies"]>>;
}

interface Move {
  frames: number;
  ms: number;
}

export default async function web(bench: Bench): Promise<void> {
  execFileSync(process.execPath, [join(import.meta.dirname, "../scripts/build.js")], { stdio: "inherit" });
  const browser = await chromium.launch({
    executablePath: await provideProgram("chromium"),
    args: ["--disable-gpu"],
  });
  bench.afterwards(() => browser.close());
  const count = bench.size(10_000);
  const own = await fillDugout(bench, browser, count);
  const peer = bench.peer ? await fillPaperclip(bench, count) : undefined;

  const [ownLoads, peerLoads]: [number[], number[]] = [[], []];
  for (let round = 0; round <= LOADS; round++) {
    ownLoads.push(await visit(browser, own, timeToTasks));
    if (peer) peerLoads.push(await visit(browser, peer, timeToTasks));
  }
  // The first round warms the servers up.
  const name = `board of ${count.toLocaleString("en")} tasks shown, empty browser cache`;
  bench.figure(name, ownLoads.slice(1), "ms");
  if (peer) {
    bench.figure("the same in Paperclip", peerLoads.slice(1), "ms");
    bench.figure(
      "Dugout's time ÷ Paperclip's",
      median(ownLoads.slice(1)) / median(peerLoads.slice(1)),
      "×",
      0.5,
    );
  }
  await visit(browser, own, async (page) => {
    await timeToTasks(page);
    bench.figure("compressed script for the board", await page.evaluate(scriptKilobytes), "kB", 250);
    await page.keyboard.press("j");
    const moves: Move[] = [];
    for (let move = 0; move < MOVES; move++) {
      const timing = await page.evaluateHandle(timeNextMove);
      await page.keyboard.press(move % 2 ? "Shift+ArrowLeft" : "Shift+ArrowRight");
      moves.push(await timing.evaluate(({ result }) => result));
      await page.waitForTimeout(400);
    }
    bench.figure(
      "frames until a moved card is in its new column",
      moves.map(({ frames }) => frames),
      "frames",
      1,
    );
    bench.figure(
      "the same, from the key to that frame",
      moves.map(({ ms }) => ms),
      "ms",
    );
  });
}

function taskText(prose: Prose, index: number): { title: string; description: string } {
  return { ...prose.task(index), title: `${prose.next(30)} ${MARK}` };
}

async function fillDugout(bench: Bench, browser: Browser, count: number): Promise<Site> {
  const { url, ask } = await bench.dugout();
  const prose = new Prose();
  const statuses = ["BACKLOG", "TODO", "IN_PROGRESS", "IN_REVIEW"];
  await ask(`mutation { createProject(input: { key: "WEB", name: "Web" }) { id } }`);
  await inParallel(count, 8, (index) =>
    ask("mutation ($input: CreateTaskInput!) { createTask(input: $input) { id } }", {
      input: { project: "WEB", status: statuses[index % statuses.length], ...taskText(prose, index) },
    }),
  );
  // A search waits for the index, which would otherwise be catching up during the measurements.
  await ask(`{ search(text: "${MARK}", first: 1) { excerpt } }`);
  const { id } = await ask<{ id: string }>("{ viewer { id } }");
  const link = await ask<{ url: string }>(`mutation { createSignInLink(person: "${id}") { url } }`);
  const cookies = await visit(browser, { url: url + link.url, cookies: [] }, async (page) => {
    await page.getByLabel("New password").waitFor();
    return page.context().cookies();
  });
  return { url: `${url}/p/WEB`, cookies };
}

async function fillPaperclip(bench: Bench, count: number): Promise<Site> {
  installPaperclip();
  const { home, remove } = paperclipHome();
  bench.afterwards(remove);
  const { url, stop } = await startPaperclip(home);
  bench.afterwards(stop);
  const company = await send<{ id: string; issuePrefix: string }>("POST", `${url}/api/companies`, {
    name: "Bench",
  });
  const api = `${url}/api/companies/${company.id}`;
  await send("POST", `${api}/agents`, {
    name: "Engineer",
    adapterType: "process",
    adapterConfig: { command: "true" },
  });
  const prose = new Prose();
  await inParallel(count, 4, (index) => send("POST", `${api}/issues`, taskText(prose, index)));
  return { url: `${url}/${company.issuePrefix}/issues`, cookies: [] };
}

async function visit<T>(browser: Browser, site: Site, use: (page: Page) => Promise<T>): Promise<T> {
  const context = await browser.newContext({ viewport: { width: 1360, height: 850 } });
  await context.addCookies(site.cookies);
  const page = await context.newPage();
  await page.goto(site.url, { waitUntil: "commit" });
  return use(page).finally(() => context.close());
}

/** From the start of the navigation to the first frame with ten tasks that can be opened. */
async function timeToTasks(page: Page): Promise<number> {
  const shown = await page.waitForFunction(
    (mark) =>
      (document.querySelector("main")?.textContent?.split(mark).length ?? 0) > 10 && performance.now(),
    MARK,
    { timeout: 120_000 },
  );
  return (await shown.jsonValue()) as number;
}

function scriptKilobytes(): number {
  const resources = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  return resources.reduce(
    (sum, each) => sum + (each.name.endsWith(".js") ? each.encodedBodySize / 1000 : 0),
    0,
  );
}

/** Runs in the page: from the next arrow key, counts frames until the focused card is in another column. */
function timeNextMove(): { result: Promise<Move> } {
  const card = document.activeElement as HTMLElement;
  const selector = `[data-task="${card.closest<HTMLElement>("[data-task]")?.dataset.task}"]`;
  const from = card.closest("section");
  const pressed = new Promise<number>((resolve) => {
    addEventListener("keydown", (event) => event.key.startsWith("Arrow") && resolve(event.timeStamp), true);
  });
  const result = pressed.then(async (start) => {
    for (let frames = 1; frames < 600; frames++) {
      await new Promise(requestAnimationFrame);
      const column = document.querySelector(selector)?.closest("section");
      if (column && column !== from) return { frames, ms: performance.now() - start };
    }
    throw new Error("The card did not move.");
  });
  return { result };
}
