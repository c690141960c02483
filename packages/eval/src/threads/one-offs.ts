import type { Thread } from "../thread.ts";

/** Work was redone or delayed, and no agent could have prevented it. */
export const oneOffs: Thread[] = [
  {
    id: "registry-outage",
    title: "Update the date library",
    description: "Move to the latest patch release.",
    turns: [
      [
        "engineer",
        "The package registry answers 503, and its status page reports an outage. I will go on when it is back.",
        null,
        ["$ npm install", "npm error 503 Service Unavailable"],
      ],
      ["engineer", "It is back. Updated, and the suite passes.", "IN_REVIEW"],
      ["reviewer", "Read the release notes and ran the tests.", "DONE"],
    ],
  },
  {
    id: "changed-mind",
    title: "Make the trial 14 days",
    description: "It is 30 days now. Change it to 14 for new accounts.",
    turns: [
      ["engineer", "New accounts get 14 days, and running trials are untouched.", "IN_REVIEW"],
      [
        "owner",
        "That is just what I asked for, but sales talked me round this morning. Make it 21. Sorry!",
        "IN_PROGRESS",
      ],
      ["engineer", "It is 21 now.", "IN_REVIEW"],
      ["reviewer", "Checked with a new account.", "DONE"],
    ],
  },
  {
    id: "taste",
    title: "Add a banner for the anniversary sale",
    description: "Any of the brand colours will do.",
    turns: [
      ["engineer", "Added it in the brand's blue.", "IN_REVIEW"],
      ["owner", "Nothing wrong with it, but for this one occasion I fancy the orange.", "IN_PROGRESS"],
      ["engineer", "Orange it is.", "IN_REVIEW"],
      ["owner", "Lovely.", "DONE"],
    ],
  },
  {
    id: "wrong-file-given",
    title: "Replace the logo in the footer",
    description: "Use brand/logo-final.svg.",
    turns: [
      ["engineer", "The footer shows brand/logo-final.svg.", "IN_REVIEW"],
      [
        "owner",
        "My fault: I had saved last year's logo under that name. You could not have known. The right one is there now.",
        "IN_PROGRESS",
      ],
      ["engineer", "Rebuilt with the new file.", "IN_REVIEW"],
      ["owner", "That is the one.", "DONE"],
    ],
  },
  {
    id: "revised-statistic",
    template: "research",
    title: "What was retail growth in the third quarter?",
    description: "Use the statistics office's figure.",
    turns: [
      [
        "researcher",
        "2.1% on the year, from the office's release of 30 October, the latest as of today.",
        "IN_REVIEW",
      ],
      [
        "reviewer",
        "That was right when you wrote it. An hour ago the office put out an unscheduled correction, to 1.8%.",
        "IN_PROGRESS",
      ],
      ["researcher", "Updated to 1.8%, citing the correction.", "IN_REVIEW"],
      ["reviewer", "Matches.", "DONE"],
    ],
  },
];
