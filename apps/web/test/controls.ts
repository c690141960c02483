import type { Locator, Page } from "@playwright/test";
import { expect } from "./browser.ts";

/** Finds and uses controls by their role and whole label. */
export function controls(scope: Page | Locator) {
  const exact = true;
  const button = (name: string) => scope.getByRole("button", { name, exact });
  const link = (name: string) => scope.getByRole("link", { name, exact });
  const field = (label: string) =>
    scope.getByLabel(label, { exact }).and(scope.locator("input, textarea, select"));
  return {
    button,
    link,
    field,
    card: (name: string) => scope.getByRole("region", { name, exact }),
    press: (name: string) => button(name).click(),
    follow: (name: string) => link(name).click(),
    async fill(values: Record<string, string>) {
      for (const [label, value] of Object.entries(values)) await field(label).fill(value);
    },
  };
}

/** Presses a button of the open dialog, and waits for that to close. */
export async function confirm(page: Page, name: string): Promise<void> {
  await controls(page.getByRole("dialog")).press(name);
  await expect(page.getByRole("dialog")).toBeHidden();
}

export async function survivesReload(page: Page, shown: Locator): Promise<void> {
  await expect(shown).toBeVisible();
  await page.reload();
  await expect(shown).toBeVisible();
}

/** Picks from the open chooser. */
export function choose(page: Page, name: string): Promise<void> {
  return page.getByRole("option", { name: new RegExp(`^${name}`) }).click();
}

export async function filterBy(page: Page, facet: string, ...values: string[]): Promise<void> {
  await controls(page).press("Filter");
  for (const name of [facet, ...values]) await choose(page, name);
}
