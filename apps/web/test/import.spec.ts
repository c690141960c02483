import { csv, jira, largeJira } from "@dugout/testkit/import-samples";
import { importAs } from "@dugout/testkit/imports";
import { it } from "vitest";
import { expect, useBrowser } from "./browser.ts";
import { controls } from "./controls.ts";
import { inspect } from "./inspect.ts";

const { dugout, open } = useBrowser();

it("imports from an empty board, with a preview, and shows where a task comes from", async () => {
  const key = await dugout.project({ name: "Bikes" });
  const page = await open(`/p/${key}`);
  const { press, follow, card } = controls(page);
  const choose = (name: string, text: string) =>
    page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await follow("Import tasks");
  await expect(card("How to get the files")).toBeVisible();
  await inspect(page, "import-empty");

  await choose("jira.csv", "Title,Created\nA,never");
  await expect(card("Files")).toContainText('"never" under "Created" in row 2 of jira.csv is not a date');
  await choose(
    "jira.csv",
    csv(jira)
      .replace("2/14/2027", "2/3/2027")
      .replaceAll(/(?<=\/|20)27\b/g, "25"),
  );
  await page.getByLabel("2 March 2025: the day comes first").check();
  await expect(card("Preview")).toContainText(
    "This adds 6 tasks, 3 comments, 2 labels, 3 links to a parent and 1 blocker to Bikes.",
  );
  await page.getByText(/neither in the files/).click();
  await expect(card("What does not fit")).toContainText("BIKE-6, a sub-task of 999");
  await inspect(page, "import-preview");

  await press("Import");
  await expect(card("Imported")).toContainText("Added 6 tasks");
  await follow("See the tasks");
  await page.getByText("Rear brake squeals").first().click();
  await expect(page.getByText("Jira BIKE-2")).toBeVisible();
  await expect(page.getByRole("article", { name: "Imported comment by Mechanic Two" })).toContainText(
    "toe-in",
  );
  await inspect(page, "imported-task");
});

it("keeps an open list live through the flood of a large import", async () => {
  const key = await dugout.project();
  const page = await open(`/p/${key}/list`);
  await expect(page.getByText("No tasks yet")).toBeVisible();
  await importAs(dugout.admin, key, { "jira.csv": [...largeJira(200)].join("") });
  await dugout.admin.createTask({ project: key, title: "After the flood", status: "BACKLOG" });
  await expect(page.getByText("After the flood")).toBeVisible();
  await expect(page.getByText(`${key}-200`)).toBeVisible();
});
