import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import axe from "axe-core";
import { expect } from "./browser.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const GRAVE = ["serious", "critical"];
/** A finding has its rule's impact, so these would only cost time. */
const UNHEEDED = Object.fromEntries(
  (axe as unknown as { _audit: { rules: { id: string; impact: string }[] } })._audit.rules
    .filter(({ impact }) => !GRAVE.includes(impact))
    .map(({ id }) => [id, { enabled: false }]),
);
const PHONE = { width: 390, height: 800 };

/**
 * Checks the page as it stands: no serious or critical axe violation, light or dark, and nothing cut off at a
 * phone's width. With DUGOUT_SCREENSHOTS set to a folder, it also leaves three pictures there.
 */
export async function inspect(page: Page, name: string): Promise<void> {
  const folder = process.env.DUGOUT_SCREENSHOTS;
  const picture = (kind: string) => folder && page.screenshot({ path: join(folder, `${name}-${kind}.png`) });
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  if (!(await page.evaluate("'axe' in window"))) await loadAxe(page);

  // Only the colours differ between the themes.
  for (const [colorScheme, options] of [
    ["dark", { runOnly: ["color-contrast", "link-in-text-block"] }],
    ["light", { rules: UNHEEDED }],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await picture(colorScheme);
    // Only the findings leave the page, since axe's whole report is slow to carry over.
    const serious = await page.evaluate(
      async ({ options, grave }) => {
        const { axe: inPage } = window as unknown as { axe: typeof axe };
        const { violations } = await inPage.run({ ...options, resultTypes: ["violations"] });
        return violations
          .filter(({ impact }) => grave.includes(impact))
          .flatMap(({ id, nodes }) =>
            nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`),
          );
      },
      { options, grave: GRAVE },
    );
    expect(serious, `${name}, ${colorScheme}`).toEqual([]);
  }

  const desktop = page.viewportSize() ?? PHONE;
  await page.setViewportSize(PHONE);
  await picture("phone");
  const overflowing = await page.evaluate(() =>
    [...document.querySelectorAll("html, main, .page-header, .page-scroll, .dialog")]
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .map((element) => element.className || element.tagName),
  );
  expect(overflowing, `${name}, wider than a phone`).toEqual([]);
  await page.setViewportSize(desktop);
}

/** As a script, whose compiled code Chromium keeps from one page to the next. It keeps none for `page.evaluate`. */
async function loadAxe(page: Page): Promise<void> {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Runtime.evaluate", { expression: AXE });
  await tools.detach();
}
