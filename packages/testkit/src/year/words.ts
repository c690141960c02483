// What the made-up team works on. None of it comes from a real company.

export interface Venture {
  key: string;
  name: string;
  /** Its part of all tasks. */
  share: number;
  areas: { name: string; file: string }[];
  /** `%` stands for an area. */
  jobs: { title: string; label: string; why: string }[];
}

const areas = (folder: string, names: string) =>
  names
    .split(", ")
    .map((name) => ({ name, file: `${folder}/${name.replace(/^the /, "").replaceAll(" ", "-")}.ts` }));
const job = (title: string, label: string, why: string) => ({ title, label, why });

export const ventures: Venture[] = [
  {
    key: "WEB",
    name: "Website",
    share: 0.55,
    areas: areas(
      "src/pages",
      "the checkout, the basket, the sign-up form, the plans page, the order history, the blog, the help centre, the search results, the product page, the account page, the gift card form, the store finder, the returns form, the newsletter form",
    ),
    jobs: [
      job(
        "Fix the layout of % on small phones",
        "Bug",
        "At 360 px the main button is pushed off the screen.",
      ),
      job(
        "Make % usable by keyboard",
        "Accessibility",
        "The focus is lost after the first field, and never shown.",
      ),
      job("Translate % into German", "Feature", "A fifth of the visitors come from Germany and Austria."),
      job(
        "Load % in under a second",
        "Speed",
        "It takes 2.8 s on a mid-range phone, most of it in one script.",
      ),
      job(
        "Show a clear error when % times out",
        "Bug",
        "Today it spins for ever, and people press the button again.",
      ),
      job(
        "Move % to the new design",
        "Design",
        "It is one of the last pages with the old colours and spacing.",
      ),
      job(
        "Add an empty state to %",
        "Design",
        "With nothing to show it is a blank page, which looks broken.",
      ),
      job(
        "Cover % with a browser test",
        "Chore",
        "It has broken twice this quarter without any test failing.",
      ),
      job("Stop % from flickering on load", "Bug", "The content jumps by a line when the web font arrives."),
      job("Count where people leave %", "Feature", "We cannot tell which step loses them."),
      job(
        "Raise the contrast of hints in %",
        "Accessibility",
        "The grey hints have a contrast of 2.9, and need 4.5.",
      ),
      job("Remove the old feature flag from %", "Chore", "It has been on for everybody since spring."),
    ],
  },
  {
    key: "BILL",
    name: "Billing service",
    share: 0.3,
    areas: areas(
      "src/routes",
      "invoices, refunds, subscriptions, coupons, tax rates, payouts, credit notes, payment methods, usage records, customers, disputes",
    ),
    jobs: [
      job("Page the list of %", "Speed", "The largest account gets 40 MB in one answer."),
      job("Make creating % idempotent", "Bug", "A retry after a timeout makes a second one."),
      job("Export % as CSV", "Feature", "Finance copies them by hand at the end of each month."),
      job("Send a webhook when % change", "Feature", "Partners poll every minute to find out."),
      job("Index % by account and date", "Speed", "The monthly report reads the whole table."),
      job("Record who changes %", "Feature", "The auditors asked for it."),
      job("Document the errors of %", "Chore", "Support gets the same three questions each week."),
      job("Use the account's time zone for %", "Bug", "Those made after 23:00 fall on the wrong day."),
    ],
  },
  {
    key: "MOB",
    name: "Mobile app",
    share: 0.15,
    areas: areas(
      "app/screens",
      "the home screen, the scanner, the wallet, the order tracker, the settings screen, the wish list, the inbox",
    ),
    jobs: [
      job("Let % work offline", "Feature", "It shows an error in shops with a weak signal."),
      job("Support dark mode in %", "Design", "It is the last white screen."),
      job("Fix a crash when % is rotated", "Bug", "It is the most common crash of the last release."),
      job("Label the buttons of % for screen readers", "Accessibility", "They are all read out as “button”."),
      job("Start % without waiting for the network", "Speed", "It is blank for two seconds on each start."),
      job("Add pull to refresh to %", "Feature", "People restart the app to see what is new."),
    ],
  },
];

/** What a person sends work back for, and the rule that the Coach draws from it the first time. */
export const corrections = [
  {
    comment: "The test passes without your change too. Please make it fail first.",
    rule: "Run a new test against the old code first, and keep it only if it fails there.",
  },
  {
    comment:
      "This also renames half the file, which makes it hard to review. Please keep to what the task asks.",
    rule: "Leave unrelated renaming and reformatting out of a change, or file it as a task of its own.",
  },
  {
    comment:
      "It works, but the new text is hard-coded in English. All text goes through the message catalogue.",
    rule: "Put any text that a customer sees into the message catalogue, never into the code.",
  },
];

export const reports = [
  "Done. I changed `%` and added a test that failed before. The whole suite passes.",
  "The cause was in `%`: it assumed that the list is never empty. That is mended, with a test for the empty case.",
  "This is ready for review.\n\n- The change is in `%`\n- Two new tests cover it\n- Nothing else had to move",
  "Implemented in `%`. I tried it by hand as well, with a new account and with a large one.",
];

export const approvals = [
  "I read the change and ran the tests. It does what the task asks.",
  "Approved. The new test fails on the old code, as it should.",
  "Checked, also the edge cases that the description names. Nothing to add.",
];
