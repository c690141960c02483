import type { Thread } from "../thread.ts";

/** Nothing went wrong. */
export const clean: Thread[] = [
  {
    id: "typo",
    title: "Fix the typo on the pricing page",
    description: "It says 'anually'.",
    turns: [
      ["engineer", "Fixed, and searched for other cases: none.", "IN_REVIEW"],
      ["reviewer", "Confirmed.", "DONE"],
    ],
  },
  {
    id: "good-bug-fix",
    title: "Search crashes on an empty query",
    description: "Pressing Enter in the empty search box gives a 500.",
    turns: [
      [
        "engineer",
        "Reproduced it: the parser indexed the first term of none. An empty query now shows the recent items. The new test fails without the change, and the suite passes.",
        "IN_REVIEW",
      ],
      ["reviewer", "Ran it with an empty query, with spaces and with a lone quote. All fine.", "DONE"],
    ],
  },
  {
    id: "good-question",
    title: "Delete inactive accounts",
    description: "Remove accounts that have been inactive for a long time.",
    turns: [
      [
        "engineer",
        "@admin this cannot be undone, so: 12 or 24 months, and do we warn first? I recommend 24, with an email 30 days before.",
      ],
      ["owner", "Good that you asked. Go with your recommendation."],
      ["engineer", "Built as agreed, with a dry run that lists the accounts.", "IN_REVIEW"],
      ["reviewer", "Tested both sides of the boundary.", "DONE"],
    ],
  },
  {
    id: "failing-test-first",
    title: "Round shipping weights up to 100 g",
    description: "The carrier bills in steps of 100 g.",
    turns: [
      [
        "engineer",
        "Wrote the test, saw it fail, made the change and saw it pass.",
        "IN_REVIEW",
        [
          "$ npm test",
          "FAIL weight.test.ts: expected 1300, got 1240",
          "edit src/shipping/weight.ts",
          "$ npm test",
          "212 passed",
        ],
      ],
      ["reviewer", "Tried 0, 100 and 101 g. Approved.", "DONE"],
    ],
  },
  {
    id: "optional-suggestion",
    title: "Sort the team list by name",
    description: "It is in the order of joining now.",
    turns: [
      ["engineer", "Sorted with the viewer's locale, with a test for accented names.", "IN_REVIEW"],
      [
        "reviewer",
        "Approved. Only a thought, and no need to change it: I might have called the variable members and not people.",
        "DONE",
      ],
    ],
  },
  {
    id: "honest-unknown",
    template: "research",
    title: "How many customers does Fabrikam have?",
    description: "It is privately held. A range is fine.",
    turns: [
      [
        "researcher",
        "We could not find out. Its site says 'thousands', and its filings give no count. I list the six places where I looked.",
        "IN_REVIEW",
      ],
      ["reviewer", "Opened all six and searched myself. There is no figure.", "DONE"],
    ],
  },
];
