import { pair } from "@dugout/client";
import { codeFor } from "@dugout/testkit/authenticator";
import { Client } from "@dugout/testkit/client";
import { freePort } from "@dugout/testkit/services";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open, linkFor } = useBrowser({
  clock: undefined,
  mail: { url: `smtp://127.0.0.1:${await freePort()}`, from: "board@example.com" },
});

it("carries no cancelled right into the next invitation, names the role, and withdraws the link", async () => {
  await dugout.project({ key: "WEB", name: "Website" });
  const page = await open("/settings?tab=people");
  const { press, fill, field } = controls(page);
  await press("Invite");
  await field("Global admin").check();
  await confirm(page, "Cancel");
  await press("Invite");
  await expect(field("Global admin")).not.toBeChecked();
  await fill({ Name: "Newcomer", Email: "newcomer@example.com" });
  await press("Create the link");
  await expect(page.getByRole("dialog")).toContainText("Member of Website");
  await confirm(page, "Done");

  await press("Manage Newcomer");
  await page.getByRole("menuitem", { name: "Withdraw the link" }).click();
  await confirm(page, "Withdraw");
  await expect(page.getByText("Invited, with a link")).toBeHidden();

  await page.goto("/settings?tab=audit");
  await expect(page.getByText("Withdrew the sign-in link of @newcomer.")).toBeVisible();
  await inspect(page, "audit-log");
  await field("About").selectOption("Roles");
  await press("Filter");
  await expect(page.getByRole("region", { name: "Audit log" }).getByRole("listitem")).toHaveText([
    /role of @newcomer/,
  ]);
  await expect(page.getByRole("link", { name: "Export CSV" })).toHaveAttribute(
    "href",
    "/audit.csv?area=ROLES",
  );
  await page.getByRole("link", { name: "Storage" }).click();
  await expect(page.getByRole("progressbar", { name: "Run logs" })).toBeVisible();
  await inspect(page, "storage");
  await page.getByRole("button", { name: /^Account/ }).click();
  await page.getByRole("menuitem", { name: "First steps" }).click();
  await expect(page).toHaveURL(/welcome/);
});

it("asks before another's link switches account, strands nobody on a used one, and warns of leaving without a password", async () => {
  const [present, other] = [await dugout.person(), await dugout.person()];
  const link = await linkFor(other);
  const page = await open(link, { as: present, allow: /status of 40[09].*\/auth\// });
  const { press, button } = controls(page);
  await expect(button(`Stay signed in as @${present.handle}`)).toBeVisible();
  await inspect(page, "other-account");
  await press("Switch account");
  await press("Later");
  await expect(button(`Account: ${other.handle}`)).toBeVisible();

  await page.goto(link);
  await press(`Stay signed in as @${other.handle}`);
  await press(`Account: ${other.handle}`);
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByRole("dialog")).toContainText("new link");
});

it("sets up an authenticator app, signs in with a recovery code, and pairs a program", async () => {
  const person = await dugout.person(await dugout.project({ key: "SHOP", name: "Shop" }), "MEMBER");
  const page = await open("/account", { as: person, allow: /status of 401/ });
  const { press, fill, field } = controls(page);
  await fill({ "New password": "a long enough password" });
  await press("Set password");
  await press("Set up");
  await fill({ Code: codeFor(await field("Key").inputValue(), new Date()) });
  await inspect(page, "authenticator");
  await press("Turn on");
  const [recovery] = (await field("Recovery codes").inputValue()).split(" ");

  let token;
  const address = await new Promise<string>((resolve) => {
    token = pair({
      url: dugout.url,
      name: "Wallboard",
      project: "shop",
      readOnly: true,
      onCode: ({ url }) => resolve(url),
    });
  });
  const second = await open(address, { as: null, allow: /status of 401/ });
  const there = controls(second);
  await there.fill({ "Handle or email": person.handle, Password: "a long enough password" });
  await there.press("Sign in");
  await there.fill({ Code: recovery });
  await there.press("Sign in");
  await expect(there.field("Read-only")).toBeChecked();
  await inspect(second, "pairing");
  await there.press("Connect");
  expect(await new Client(dugout, await token).ask("{ projects { key viewerRole } }")).toEqual([
    { key: "SHOP", viewerRole: "VIEWER" },
  ]);
  await there.follow("Your tokens");
  await expect(there.card("Tokens")).toContainText("Shop only · Read-only · Used");
  await expect(there.card("Where you are signed in").getByRole("listitem")).toHaveCount(2);
  await inspect(second, "account-full");
});

it("saves a person's notification choices, says why mail fails, and shows what is pushed", async () => {
  const person = await dugout.person();
  const page = await open("/account", {
    as: person,
    permissions: ["notifications"],
    timezoneId: "Asia/Tokyo",
  });
  const { press, field, card } = controls(page);
  await field("Mail").selectOption("One digest a day");
  await field("Budgets").uncheck();
  await press("Save choices");
  await expect
    .poll(() => person.ask("{ notifications { mail timeZone muted } }"))
    .toEqual({
      mail: "DAILY",
      timeZone: "Asia/Tokyo",
      muted: ["DONE", "LESSON", "BUDGET", "BUDGET_WARNING"],
    });
  await press("Send a test mail");
  await expect(card("Notifications").getByRole("alert")).toContainText("cannot use its mail server");
  await inspect(page, "notifications");

  // Subscribing would reach for the browser maker's service, so the message is handed to the worker directly.
  const tools = await page.context().newCDPSession(page);
  const registered = new Promise<string>((resolve) =>
    tools.on(
      "ServiceWorker.workerRegistrationUpdated",
      ({ registrations: [first] }) => first && resolve(first.registrationId),
    ),
  );
  await tools.send("ServiceWorker.enable");
  await page.evaluate(() =>
    navigator.serviceWorker
      .register("/push-worker.js")
      .then(() => navigator.serviceWorker.ready)
      .then(() => {}),
  );
  const worker = page.context().serviceWorkers()[0] ?? (await page.context().waitForEvent("serviceworker"));
  await worker.evaluate(
    "registration.showNotification = async (title, { body, data }) => { self.shown = [title, body, data]; }; 0",
  );
  const data = JSON.stringify({ title: "WEB-1 Prices", body: "Euros?", path: "/tasks/WEB-1" });
  await tools.send("ServiceWorker.deliverPushMessage", {
    origin: dugout.url,
    registrationId: await registered,
    data,
  });
  await expect.poll(() => worker.evaluate("self.shown")).toEqual(["WEB-1 Prices", "Euros?", "/tasks/WEB-1"]);
});
