// Takes the pictures in docs/images: npm run screenshots -w apps/web. The server is real, and holds a year of made-up work.
// With DUGOUT_LOOK set to addresses, it checks those pages and leaves their pictures in DUGOUT_SCREENSHOTS instead.
import { join } from "node:path";
import { fillYear } from "@dugout/testkit/year/fill-year";
import { describe, it } from "vitest";
import { startSample } from "../../server/src/sample/start-sample.ts";
import { expect, useBrowser } from "../test/browser.ts";
import { inspect } from "../test/inspect.ts";

const { dugout, open } = useBrowser({});
const folder = join(import.meta.dirname, "../../../docs/images");
const { DUGOUT_LOOK: look, DUGOUT_TASKS: finished = "300" } = process.env;

it("takes the pictures", { timeout: 900_000 }, async () => {
  const { prices, checkout, lesson, run } = await fillYear(dugout, Number(finished));
  const page = await open("/account", { viewport: { width: 1360, height: 640 } });
  await page.getByLabel("New password").fill("only for these pictures");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Password saved")).toBeVisible();
  await page.clock.setFixedTime(dugout.now);
  const names = {
    DONE: `/tasks/${prices.key}`,
    OPEN: `/tasks/${checkout.key}`,
    RUN: `/p/WEB/runs/${run.id}`,
  };

  if (look) {
    await page.setViewportSize({ width: 1280, height: 900 });
    for (const address of look.split(" ")) {
      await page.goto(names[address] ?? address);
      await page.waitForLoadState("networkidle");
      await inspect(page, address.replace(/\W+/g, "-").replace(/^-|-$/g, "") || "home");
    }
    return;
  }

  const take = async (name: string, path: string, awaited: string, height: number) => {
    await page.setViewportSize({ width: 1360, height });
    await page.goto(path);
    await expect(page.getByText(awaited).first()).toBeVisible();
    await page.waitForLoadState("networkidle");
    await page.evaluate(() => document.fonts.ready);
    await page.screenshot({ path: join(folder, `${name}.png`) });
  };
  await take("home", "/", "This month", 800);
  await take("board", "/p/WEB", "Check for broken links", 720);
  await take("inbox", "/inbox", "eight retries", 680);
  await take("task", names.DONE, lesson, 1080);
  await take("run", names.RUN, "Now the change", 680);
});

describe("on a server of its own", () => {
  const { dugout, open } = useBrowser();

  it("takes the picture of the sample's trial", async () => {
    const lines: string[] = [];
    const { core, url, admin } = dugout;
    await startSample({
      core,
      url,
      token: admin.token,
      print: (line) => lines.push(line),
      signal: new AbortController().signal,
    });
    const page = await open(/\/p\/SAMPLE\/trials\/\S+/.exec(lines.join("\n"))?.[0] ?? "", {
      viewport: { width: 1360, height: 800 },
    });
    await expect(page.getByText("totalCents").first()).toBeVisible();
    await page.waitForLoadState("networkidle");
    await page.evaluate(() => document.fonts.ready);
    await page.screenshot({ path: join(folder, "trial.png") });
  });
});
