import { setTimeout as pause } from "node:timers/promises";
import { findProgram } from "@dugout/server/programs";
import { useDugout } from "@dugout/testkit/dugout";
import {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  expect as base,
  chromium,
  type Page,
} from "@playwright/test";
import { afterAll, afterEach } from "vitest";

const PATIENCE_MS = Number(process.env.DUGOUT_TEST_PATIENCE_MS ?? 20_000);

export const expect = base.configure({ timeout: PATIENCE_MS });

/**
 * Fewer processes, and fewer of them replaced at each page load. The lists of features take the place of Playwright's
 * own, which keep the full Chromium from calling its maker, so they are for the headless shell alone.
 */
const LEAN = [
  "--in-process-gpu",
  "--disable-site-isolation-trials",
  "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",
  "--disable-features=RenderDocument,SpareRendererForSitePerProcess,ProactivelySwapBrowsingInstance,CrossOriginOpenerPolicy,PaintHolding,AvoidUnnecessaryBeforeUnloadCheckSync",
];

let launched: Promise<Browser> | undefined;

/** One for all the files of a worker. It ends with the worker. */
function theBrowser(): Promise<Browser> {
  const executablePath =
    process.env.DUGOUT_CHROMIUM ?? findProgram("chromium-headless-shell") ?? findProgram("chromium");
  launched ??= chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", ...(executablePath?.endsWith("headless-shell") ? LEAN : [])],
  });
  return launched;
}

const VIEWPORT = { width: 1360, height: 850 };

interface Visit extends BrowserContextOptions {
  /** A person from `dugout.person()`, or null for nobody. The first global admin otherwise. */
  as?: { id: string } | null;
  /** Console errors that the test causes on purpose. */
  allow?: RegExp;
  /** Once the first page is there: milliseconds for which each API request, answer and message of the socket is held up. */
  latency?: number;
  /** A browser that no other test has or gets: for an empty cache, or for `clock` and `routeWebSocket`, which cannot be undone. */
  fresh?: boolean;
}

interface Tab {
  page: Page;
  allow?: RegExp;
  reusable: boolean;
}

async function slowDown(context: BrowserContext, link: { latency: number }): Promise<void> {
  await context.route(/\/(graphql|files\?.*)$/, async (route) => {
    if (link.latency === 0) return route.continue().catch(() => {});
    await pause(link.latency);
    // A test may end while a request is under way.
    try {
      const response = await route.fetch({ maxRetries: 2 });
      await pause(link.latency);
      await route.fulfill({ response });
    } catch {
      await route.abort().catch(() => {});
    }
  });
  await context.routeWebSocket(/\/graphql$/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => setTimeout(() => server.send(message), link.latency));
    server.onMessage((message) => setTimeout(() => socket.send(message), link.latency));
  });
}

/** Leaves nothing of a test in its browser but the client's files, which the next need not fetch and compile again. */
async function wipe(page: Page, origin: string): Promise<void> {
  const context = page.context();
  for (const other of context.pages()) if (other !== page) await other.close();
  await page.goto("about:blank");
  await page.unrouteAll({ behavior: "ignoreErrors" });
  page.removeAllListeners("request");

  await page.mouse.move(0, 0);
  const tools = await context.newCDPSession(page);
  await tools.send("Storage.clearDataForOrigin", { origin, storageTypes: "local_storage" });
  await tools.detach();
  await context.clearCookies();
}

/**
 * A real server, on the real clock unless one is given, and Chromium. A test fails if a page of its own logs an
 * error, throws, or asks another host for anything.
 */
export function useBrowser(settings: Parameters<typeof useDugout>[0] = { clock: undefined }) {
  const dugout = useDugout(settings);
  const faults: string[] = [];
  const inUse: Tab[] = [];
  const spare: Tab[] = [];
  let signingIn = Promise.resolve();

  afterAll(async () => {
    for (const { page } of spare.splice(0)) await page.context().close();
  });
  afterEach(async ({ task }) => {
    // Leaving a page fails the requests that it has under way, which is no fault of the page.
    const found = faults.splice(0);
    const failed = task.result?.state === "fail";
    for (const [index, tab] of inUse.splice(0).entries()) {
      const { page, reusable } = tab;
      if (failed)
        await page.screenshot({
          path: `test-results/${task.name.replace(/\W+/g, "-").slice(0, 60)}-${index}.png`,
        });
      if (reusable && !failed) {
        await wipe(page, dugout.url);
        spare.push(tab);
      } else await page.context().close();
    }
    faults.length = 0;
    expect(found).toEqual([]);
  });

  /** A one-time sign-in link. */
  async function linkFor(person?: { id: string }): Promise<string> {
    const { id } = person ?? (await dugout.admin.ask("{ viewer { id } }"));
    const query = "mutation ($id: ID!) { createSignInLink(person: $id) { url } }";
    return new URL((await dugout.admin.ask(query, { id })).url, dugout.url).href;
  }

  async function newTab(options: BrowserContextOptions, reusable: boolean): Promise<Tab> {
    const context = await (await theBrowser()).newContext({
      baseURL: dugout.url,
      viewport: VIEWPORT,
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const tab: Tab = { page: await context.newPage(), reusable };
    const fault = (text: string) => tab.allow?.test(text) || faults.push(text);
    context.on(
      "console",
      (message) => message.type() === "error" && fault(`${message.text()} ${message.location().url}`),
    );
    context.on("weberror", (error) => fault(String(error.error().stack)));
    context.on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && !url.startsWith(`${dugout.url}/`)) faults.push(`Asked for ${url}`);
    });
    return tab;
  }

  /** Opens a path in a browser that shares nothing with the test's others. */
  async function open(
    path: string,
    { as, allow, latency, fresh, viewport = VIEWPORT, ...options }: Visit = {},
  ): Promise<Page> {
    const reusable = !fresh && !latency && Object.keys(options).length === 0;
    const tab = (reusable && spare.pop()) || (await newTab(options, reusable));
    tab.allow = allow;
    inUse.push(tab);
    const { page } = tab;
    await page.setViewportSize(viewport);
    const link = { latency: 0 };
    if (latency) await slowDown(page.context(), link);
    if (as !== null) {
      // A new link ends the person's earlier one, so two browsers sign in one after the other.
      const signIn = async () => {
        const token = (await linkFor(as)).split("token=")[1];
        await expect(
          await page.request.post("/auth/link", { data: { token }, headers: { origin: dugout.url } }),
        ).toBeOK();
      };
      signingIn = signingIn.then(signIn, signIn);
      await signingIn;
    }
    await page.goto(path);
    if (latency) {
      await page.locator("main:has(h1):not(:has(.waiting))").waitFor();
      link.latency = latency;
    }
    return page;
  }

  /** The same path for the first global admin and for a new person of the project, each over a slow link. */
  async function openForTwo(path: string, project: string, { role = "MEMBER", latency = 200 } = {}) {
    const person = await dugout.person(project, role);
    const [first, second] = await Promise.all([open(path, { latency }), open(path, { as: person, latency })]);
    return { first, second, person };
  }

  return { dugout, open, openForTwo, linkFor };
}
