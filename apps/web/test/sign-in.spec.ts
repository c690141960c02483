import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { inspect } from "./inspect.ts";

const { dugout, open, linkFor } = useBrowser();

it("signs in by link, sets a password, and comes back with it to the page that was asked for", async () => {
  const person = await dugout.person();
  const link = await linkFor(person);
  const page = await open(link.replace("#", "?next=/runners#"), {
    as: null,
    allow: /status of 40[01].*\/auth\//,
  });
  await page.getByLabel("New password").fill("short");
  expect(page.url()).not.toContain("token");
  await page.getByRole("button", { name: "Set password" }).click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("8");
  await inspect(page, "arrival");
  await page.getByLabel("New password").fill("a long enough password");
  await page.getByRole("button", { name: "Set password" }).click();
  await expect(page).toHaveURL("/runners");
  await page.getByRole("link", { name: "Home" }).click();
  await expect(page.getByRole("heading", { name: "You are in no project yet" })).toBeVisible();
  await expect(page.getByRole("link", { name: "Set a password" })).toBeHidden();
  await page.goto("/account");

  await page.getByRole("button", { name: /^Account/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.getByLabel("Handle or email").fill(person.handle);
  await page.getByLabel("Password").fill("not the password");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toBeVisible();
  await inspect(page, "sign-in");
  await page.getByLabel("Password").fill("a long enough password");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Your account" })).toBeVisible();

  const again = await open(link, { as: null, allow: /status of 400/ });
  await expect(again.getByRole("main").getByRole("alert")).toContainText(/link/);
});

it("keeps the chosen theme across a reload, and has a page for an unknown address", async () => {
  const page = await open("/no/such/page", { allow: /status of 404/ });
  await expect(page.getByRole("heading", { name: "There is no such page" })).toBeVisible();
  await inspect(page, "not-found");
  await page.getByRole("button", { name: /^Account/ }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
