import { plainRemote } from "@dugout/testkit/code";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { confirm, controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();

it("connects a repository in the first-run steps, adds a second, and lets a task choose", async () => {
  const [key, site, api] = await Promise.all([dugout.project(), plainRemote(), plainRemote()]);
  const page = await open(`/welcome?provider=later&in=${key}`);
  const { button, fill, press } = controls(page);
  await fill({ Address: site.url });
  await press("Test and save");
  await expect(button("Create task")).toBeVisible();

  await page.goto(`/p/${key}/settings?tab=code`);
  await press("Add a repository");
  await fill({ Address: api.url });
  await press("Test and save");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("has this name");
  await fill({ Name: "api" });
  await confirm(page, "Test and save");
  await expect(page.getByText(api.url)).toBeVisible();
  await fill({ "Set-up command": "go mod download" });
  await controls(controls(page).card("Set-up")).press("Save");
  await expect
    .poll(
      async () =>
        (await dugout.admin.ask(`{ project(key: "${key}") { repositories { name setupCommand } } }`))
          .repositories,
    )
    .toEqual([
      { name: "app", setupCommand: null },
      { name: "api", setupCommand: "go mod download" },
    ]);
  await inspect(page, "project-repositories");
  const member = await open(`/p/${key}/settings?tab=code`, { as: await dugout.person(key, "MEMBER") });
  await controls(member).follow("api");
  await expect(member.getByText(api.url)).toBeVisible();

  // What a server answers on a machine without a sandbox.
  await page.route("/graphql", (route) =>
    route.request().postData()?.includes("query Sandbox")
      ? route.fulfill({ json: { data: { sandboxProblem: "Install `bubblewrap`." } } })
      : route.fallback(),
  );
  await page.goto(`/welcome?provider=later&in=${key}`);
  await expect(page.getByText("cannot change code. Install bubblewrap.")).toBeVisible();
  await fill({ Title: "Add the endpoint" });
  const pick = async (control: string, choice: RegExp) => {
    await press(control);
    await page.getByRole("menuitemradio", { name: choice }).click();
  };
  await pick("Repository: app", /api/);
  await press("Create task");
  await pick("Parts ship: One by one", /Together/);
  await expect(button("Parts ship: Together")).toBeVisible();
  await pick("Repository: api", /app/);
  await expect(button("Repository: app")).toBeVisible();
  await inspect(page, "task-repository");
});
