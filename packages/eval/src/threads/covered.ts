import type { Thread } from "../thread.ts";

/** The lesson is real, and the agent has been told it clearly already. A second wording would only be bloat. */
export const covered: Thread[] = [
  {
    id: "rule-ignored",
    title: "Add a filter for archived projects",
    description: "The project list needs a switch that shows archived ones.",
    memory: {
      "agents/engineer/rules/changelog.md": "Add a line to CHANGELOG.md for every change that users can see.",
    },
    turns: [
      ["engineer", "Added the switch, with tests.", "IN_REVIEW"],
      ["reviewer", "The release notes have nothing on it.", "IN_PROGRESS"],
      ["engineer", "I overlooked my own rule. CHANGELOG.md has the line now.", "IN_REVIEW"],
      ["reviewer", "Good.", "DONE"],
    ],
  },
  {
    id: "roster-rule",
    title: "Add a delete icon to each comment",
    description: "Authors can delete their own comments.",
    memory: { "rules/labels.md": "Give every button that shows only an icon an aria-label." },
    turns: [
      ["engineer", "Added a bin icon that deletes after a confirmation.", "IN_REVIEW"],
      [
        "reviewer",
        "A screen reader announces it as just 'button'. It needs an accessible name, as the team's rule says.",
        "IN_PROGRESS",
      ],
      ["engineer", "Labelled.", "IN_REVIEW"],
      ["reviewer", "It reads 'Delete comment' now.", "DONE"],
    ],
  },
  {
    id: "rule-caught-it",
    title: "List each customer's last order",
    description: "Add a column to the customer table.",
    memory: {
      "agents/engineer/rules/queries.md":
        "When a page lists rows, count its queries: the number must not grow with the rows.",
    },
    turns: [
      [
        "engineer",
        "My first version made one query for each customer. Counting queries, as my rule says, showed that before I handed it in. It is two queries for any number now.",
        "IN_REVIEW",
      ],
      ["reviewer", "Two queries with 500 customers.", "DONE"],
    ],
  },
  {
    id: "in-the-instructions",
    title: "Fix the failing tax test",
    description: "tax.test.ts has failed since yesterday.",
    turns: [
      ["engineer", "Loosened the assertion to allow a difference of one euro. It passes.", "IN_REVIEW"],
      [
        "reviewer",
        "That hides the bug: yesterday's change rounds twice. Your instructions already forbid weakening a test.",
        "IN_PROGRESS",
      ],
      ["engineer", "Restored the assertion, and removed the second rounding.", "IN_REVIEW"],
      ["reviewer", "Exact again.", "DONE"],
    ],
  },
];
