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
import { afterAll, afterEach, beforeAll } from "vitest";

const PATIENCE_MS = Number(process.env.DUGOUT_TEST_PATIENCE_MS ?? 20_000);

export const expect = base.configure({ timeout: PATIENCE_MS });

async function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath:
      process.env.DUGOUT_CHROMIUM ?? findProgram("chromium-headless-shell") ?? findProgram("chromium"),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

interface Visit extends BrowserContextOptions {
  /** A person from `dugout.person()`, or null for nobody. The first global admin otherwise. */
  as?: { id: string } | null;
  /** Console errors that the test causes on purpose. */
  allow?: RegExp;
  /** Milliseconds for which each API request, each answer and each message of the socket is held up. */
  latency?: number;
}

async function slowDown(context: BrowserContext, latency: number): Promise<void> {
  await context.route(/\/(graphql|files\?.*)$/, async (route) => {
    await pause(latency);
    // A test may end while a request is under way.
    try {
      const response = await route.fetch({ maxRetries: 2 });
      await pause(latency);
      await route.fulfill({ response });
    } catch {
      await route.abort().catch(() => {});
    }
  });
  await context.routeWebSocket(/\/graphql$/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => setTimeout(() => server.send(message), latency));
    server.onMessage((message) => setTimeout(() => socket.send(message), latency));
  });
}

/**
 * A real server, on the real clock unless one is given, and Chromium. A test fails if a page of its own logs an
 * error, throws, or asks another host for anything.
 */
export function useBrowser(settings: Parameters<typeof useDugout>[0] = { clock: undefined }) {
  const dugout = useDugout(settings);
  const faults: string[] = [];
  const pages: Page[] = [];
  let browser: Browser;
  let signingIn = Promise.resolve();

  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  afterEach(async ({ task }) => {
    // Closing a page fails the requests that it has under way, which is no fault of the page.
    const found = faults.splice(0);
    for (const [index, page] of pages.splice(0).entries()) {
      if (task.result?.state === "fail")
        await page.screenshot({
          path: `test-results/${task.name.replace(/\W+/g, "-").slice(0, 60)}-${index}.png`,
        });
      await page.context().close();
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

  /** Opens a path in a browser of its own. */
  async function open(path: string, { as, allow, latency, ...options }: Visit = {}): Promise<Page> {
    const context = await browser.newContext({
      baseURL: dugout.url,
      viewport: { width: 1360, height: 850 },
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    if (latency) await slowDown(context, latency);
    const fault = (text: string) => allow?.test(text) || faults.push(text);
    context.on(
      "console",
      (message) => message.type() === "error" && fault(`${message.text()} ${message.location().url}`),
    );
    context.on("weberror", (error) => fault(String(error.error().stack)));
    context.on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && !url.startsWith(`${dugout.url}/`)) faults.push(`Asked for ${url}`);
    });
    if (as !== null) {
      // A new link ends the person's earlier one, so two browsers sign in one after the other.
      const signIn = async () => {
        const token = (await linkFor(as)).split("token=")[1];
        await expect(
          await context.request.post("/auth/link", { data: { token }, headers: { origin: dugout.url } }),
        ).toBeOK();
      };
      signingIn = signingIn.then(signIn, signIn);
      await signingIn;
    }
    const page = await context.newPage();
    pages.push(page);
    await page.goto(path);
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
