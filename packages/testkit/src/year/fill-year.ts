import type { TestDugout } from "../dugout.ts";
import { stepsOn, Year } from "./year.ts";

/**
 * Fills a server whose clock the test sets: three projects, `finished` tasks done over a year, and a day's open work
 * in every state. The clock ends near the real time. Returns the tasks and the run that are worth a picture.
 */
export async function fillYear(dugout: TestDugout, finished = 300) {
  const end = new Date();
  const year = new Year(dugout);
  await year.play(end, finished);
  dugout.now = new Date(Math.max(dugout.now.getTime(), end.getTime() - 100 * 60_000));
  const { admin } = dugout;
  const { WEB: web, BILL: api, MOB: app } = year.teams;
  const { product, design, support } = year.people;
  const { handle: owner } = await admin.ask("{ viewer { handle } }");
  const inDays = (days: number) => new Date(end.getTime() + days * 86_400_000).toISOString().slice(0, 10);
  const file = (title: string, status: string, more: object = {}) => web.task({ title, status, ...more });

  const prices = await file("Show prices on the plans page", "TODO", {
    description: "List the three plans with their monthly and yearly prices, from `billing/plans.json`.",
    reviewer: owner,
    priority: "HIGH",
    labels: ["Feature"],
  });
  await file("Announce the yearly plans", "BACKLOG", { blockedBy: [prices.key], dueOn: inDays(9) });
  await year.build(
    web,
    prices,
    "src/pages/plans-page.ts",
    "The table is in. The Team plan shows as **$8.5** a month.",
  );
  year.pass(14);
  const correction = await admin.comment(
    prices,
    "We sell in euros, and prices go through `formatMoney`. Please don't format them by hand.",
    { status: "IN_PROGRESS" },
  );
  await web.engineer.work(prices, async (run) => {
    await year.use(run, 1);
    await run.updateTask(prices, {
      status: "IN_REVIEW",
      summary: "Prices go through `formatMoney`, in euros.",
    });
  });
  year.pass(6);
  await admin.updateTask(prices, { status: "DONE" });
  const lesson =
    "Before you format money, dates or numbers, look for the project's own formatter and use it.";
  await year.review(prices, {
    summary: "Sent back once: the price was formatted by hand, although the project has a formatter.",
    rules: [{ add: { agent: "engineer", text: lesson, addsCheck: false, evidence: [correction.id] } }],
  });

  await file("Move the blog to the new layout", "BACKLOG", { priority: "LOW", labels: ["Design"] });
  await file("Find out why sign-ups drop on phones", "BACKLOG", { assignee: "captain" });
  await file("Add a changelog feed", "BACKLOG", { labels: ["Feature", "Design"], dueOn: inDays(-2) });
  await file("Sign the new contract with the card provider", "IN_PROGRESS", {
    takenBy: owner,
    dueOn: inDays(2),
  });
  const checkout = await file("Launch the new checkout", "IN_PROGRESS", {
    assignee: "captain",
    priority: "HIGH",
    dueOn: inDays(12),
    description: "One page in place of four, with saved cards and VAT for business customers.",
  });
  const part = (title: string, more: object = {}) => file(title, "TODO", { parent: checkout.key, ...more });
  const parts = [await part("Validate VAT numbers"), await part("Keep the basket for a week")];
  const retries = await part("Retry failed payments");
  await part("Send the receipt by email", { blockedBy: [retries.key] });
  await web.captain.work(checkout, async (run) => {
    await year.use(run, 1);
    await run.comment(checkout, FUNNEL);
  });
  await design.comment(
    checkout,
    "@product The address step is the one to fix first. The new form is in the design file.",
  );
  await product.comment(
    checkout,
    "@design Agreed. Let's keep guest checkout, though: a third of the orders use it.",
  );
  for (const each of parts) {
    await year.build(web, each, "src/pages/checkout.ts", "This is done, with tests.");
    await admin.updateTask(each, { status: "DONE" });
    await year.review(each);
  }
  year.pass(20);
  await web.engineer.work(retries, async (run) => {
    await year.use(run, 1);
    await run.comment(
      retries,
      "@admin The provider allows up to eight retries. I suggest **three, over five days**, with an email after each. Is that right?",
    );
  });
  await file("Check for broken links", "TODO", { cadence: "P1W", assignee: "reviewer" });
  const copy = await file("Rewrite the 404 page", "TODO", { reviewer: owner, labels: ["Design"] });
  await year.build(
    web,
    copy,
    "src/pages/not-found.ts",
    "It now offers search and the five most visited pages.",
  );

  const ask = (person, team, title: string, more: object = {}) =>
    person.createTask({ project: team.key, assignee: "engineer", title, ...more });
  const rounding = await ask(support, api, "Round invoice totals as the tax office does", {
    reviewer: "support",
    priority: "HIGH",
  });
  const stopped = await api.engineer.claim(rounding);
  await year.use(stopped, 2);
  await support.ask(`mutation { stopRun(run: "${stopped.run.id}") { id } }`);
  year.pass(25);
  const sync = await ask(product, api, "Sync payouts to the accounting system");
  const failed = await api.engineer.claim(sync);
  await year.use(failed, 1);
  await failed.finish("FAILED", "The accounting system's sandbox answered 503.");
  await admin.mutate("updateAgent", { agent: app.engineer.id, paused: true }, "id");
  await ask(design, app, "Add a widget for the order tracker");

  const images = await file("Serve images as AVIF", "TODO", { labels: ["Speed"] });
  await year.build(web, images, "src/images.ts", "Images are 38% smaller. Older browsers still get JPEG.");
  dugout.now = new Date(Math.max(dugout.now.getTime(), end.getTime() - 60_000));
  await year.use(await web.reviewer.claim(images), 0.4);
  const running = await web.engineer.claim(
    await file("Fix the cookie banner in Safari", "TODO", { priority: "URGENT", labels: ["Bug"] }),
  );
  await year.use(running, 1, stepsOn("src/cookie-banner.ts", "").slice(0, 13));
  await ask(product, api, "Let customers download all invoices at once");
  const views = {
    "Open bugs": { labels: ["Bug"], status: ["BACKLOG", "TODO", "IN_PROGRESS", "IN_REVIEW"] },
    "Due soon": { dueTo: "P1M", status: ["BACKLOG", "TODO", "IN_PROGRESS", "IN_REVIEW"] },
  };
  for (const [name, filter] of Object.entries(views))
    await admin.mutate("createView", { project: web.key, name, filter, layout: "LIST", shared: true }, "id");
  return { year, prices, checkout, lesson, run: running.run };
}

const FUNNEL = `I have split this into four parts. Last quarter's funnel shows where it matters most:

| Step | Visitors | Went on | Revenue lost | Most common reason for leaving |
|---|--:|--:|--:|---|
| Basket | 9,310,220 | 61% | €1,204,500 | Unexpected delivery costs |
| Address | 5,679,234 | 72% | €2,880,140 | Registration was required |
| Payment | 4,089,048 | 88% | €964,300 | The card was declined |`;
