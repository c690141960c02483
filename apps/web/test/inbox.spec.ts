import { Coached } from "@dugout/testkit/coach";
import { queuedOn } from "@dugout/testkit/runs";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();

it("answers a question, releases a hold and decides a proposal in place, with a count in the title", async () => {
  const coached = await Coached.start(dugout, { approveCoachChanges: true });
  const { team } = coached;
  const page = await open("/inbox", { as: await dugout.person(team.key, "ADMIN") });
  await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();
  await inspect(page, "inbox-empty");

  const asked = await team.task({ title: "Choose a currency" });
  await team.engineer.work(asked, (run) => run.comment(asked, "@admin should prices be in **euros**?"));
  await dugout.admin.mutate("updateProject", { project: team.key, limits: { attempts: 1 } }, "id");
  const failed = await team.task({ title: "Import the orders" });
  await (await team.engineer.claim(failed)).finish("FAILED", "The export is empty.");
  await coached.teach("State the currency beside every price.");
  await expect(page).toHaveTitle("(3) Inbox · Dugout");
  const item = (name) => page.getByRole("article", { name });
  await expect(item(/Proposal/)).toContainText("State the currency beside every price.");
  await expect(item(/On hold/)).toContainText("The export is empty.");
  await inspect(page, "inbox");

  await item(/Question/)
    .getByRole("textbox")
    .fill("Yes, euros.");
  await item(/Question/)
    .getByRole("button", { name: "Answer" })
    .click();
  await expect(item(/Question/)).toBeHidden();
  expect(await queuedOn(dugout.admin, asked)).toEqual({ engineer: ["REPLY"] });
  await item(/On hold/)
    .getByRole("button", { name: "Release the hold" })
    .click();
  await expect(page).toHaveTitle("(1) Inbox · Dugout");
  expect((await dugout.admin.task(failed)).hold).toBeNull();
  await item(/Proposal/)
    .getByRole("button", { name: "Approve" })
    .click();
  await expect(page).toHaveTitle("Inbox · Dugout");
  expect(await coached.rules()).toMatchObject([{ text: "State the currency beside every price." }]);

  await page.getByRole("link", { name: "All", exact: true }).click();
  await expect(item(/Proposal/)).toContainText("Approved by");
});

it("says why a change waits, lets it be edited, and undoes an applied lesson", async () => {
  const coached = await Coached.start(dugout);
  const page = await open("/inbox", { as: await dugout.person(coached.team.key, "ADMIN") });
  const item = (name) => page.getByRole("article", { name });
  await coached.teach("Keep amounts of money as whole cents.");
  await coached.review((r) => [
    r.add("Take locks in the order of their ids."),
    r.add("Check prices at rates.example."),
  ]);
  await expect(item(/Lessons/)).toContainText("lessons from 2 reviews");
  await expect(item(/Lessons/)).toContainText("Take locks in the order of their ids.");
  await expect(item(/Proposal/)).toContainText("It names an outside address");
  await inspect(page, "inbox-lessons");

  await item(/Proposal/)
    .getByRole("button", { name: "Edit" })
    .click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("textbox")).toHaveValue("Check prices at rates.example.\n");
  await dialog.getByRole("textbox").fill("Check prices against the price list.");
  await inspect(page, "inbox-edit-proposal");
  await dialog.getByRole("button", { name: "Approve" }).click();
  await expect(item(/Proposal/)).toHaveCount(0);

  await item(/Lessons/)
    .getByRole("button", { name: "Undo" })
    .last()
    .click();
  await dialog.getByRole("button", { name: "Revert 1 file" }).click();
  await expect(dialog).toHaveCount(0);
  expect((await coached.rules()).map(({ text }) => text)).toEqual([
    "Check prices against the price list.",
    "Take locks in the order of their ids.",
  ]);
  await item(/Lessons/)
    .getByRole("button", { name: "Mark as read" })
    .click();
  await expect(item(/Lessons/)).toHaveCount(0);

  await page.goto(`${dugout.url}/p/${coached.team.key}/coach`);
  await expect(page.getByText("There is no second reader")).toBeVisible();
  await inspect(page, "coach-without-second-reader");
});

it("raises a desktop notification for someone who has asked for them and is elsewhere", async () => {
  const team = await dugout.team();
  const person = await dugout.person(team.key, "MEMBER");
  const page = await open("/inbox", { as: person });
  // A headless browser has no desktop to notify, and always has the focus.
  await page.evaluate(() => {
    document.hasFocus = () => false;
    window.Notification = new Proxy(Notification, {
      construct: (_, [title]) => Object.assign(window, { notified: title }),
    });
    let permission = "default";
    Object.defineProperty(Notification, "permission", { get: () => permission });
    Notification.requestPermission = async () => (permission = "granted");
  });
  const toggle = page.getByRole("button", { name: "Desktop notifications" });
  await toggle.click();
  await expect(toggle).toHaveAttribute("aria-pressed", "true");
  const task = await team.task({ title: "Look at this" });
  await dugout.admin.comment(task, `@${person.handle} over here`);
  await expect.poll(() => page.evaluate("window.notified")).toBe(`${task.key} Look at this`);
  await page.getByRole("button", { name: "Mark as read" }).click();
  await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();
});

it("asks again by itself after one failed read, and marks as read what lies behind Show more", async () => {
  const team = await dugout.team();
  const person = await dugout.person(team.key, "MEMBER");
  for (let count = 0; count < 27; count++)
    await dugout.admin.comment(await team.task({ status: "BACKLOG" }), `@${person.handle} look`);
  const page = await open("/runs", { as: person, allow: /status of 502/ });
  await expect(page).toHaveTitle("(27) Runs · Dugout");
  await page.route("/graphql", (route) => route.fulfill({ status: 502, body: "Bad Gateway" }));
  await page.getByRole("link", { name: /^Inbox/ }).click();
  await expect(page.getByRole("heading", { name: "This could not be loaded" })).toBeVisible();
  await page.unroute("/graphql");

  await expect(page.getByRole("article")).toHaveCount(25);
  await page.getByRole("button", { name: "Mark all as read" }).click();
  await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();
});
