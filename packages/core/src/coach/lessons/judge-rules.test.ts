import { refused } from "@dugout/testkit/client";
import { Coached, Reviewing } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { describe, expect, it } from "vitest";

const dugout = useDugout();

const MAKE = "When you change a column, also change the export that reads it.";
const CHECK = "Open a downloaded spreadsheet before approving any schema work.";
const OTHER = "Ask for a screenshot of each new page.";
const CLEARER = "Before you commit a migration, search exports/ for its table and update every match.";

describe("two rules from one mistake", () => {
  /** The review of a task that the engineer made and the reviewer passed. */
  async function reviewing(c) {
    const task = await c.team.task();
    await c.team.engineer.work(task, (own) => own.updateTask(task, { status: "IN_REVIEW" }));
    await c.team.reviewer.work(task, (own) => own.updateTask(task, { status: "DONE" }));
    const comments = [
      await dugout.admin.comment(task, "The export broke."),
      await dugout.admin.comment(task, "And the page is ugly."),
    ];
    return Object.assign(new Reviewing(await c.coach.claim(task), task, [comments[0].id]), {
      unrelated: [comments[1].id],
    });
  }

  async function taught() {
    const c = await Coached.start(dugout);
    const r = await reviewing(c);
    const { changes } = await r.submit([
      r.add(MAKE),
      r.add(CHECK, { agent: "reviewer" }),
      r.add(OTHER, { agent: "reviewer", evidence: r.unrelated }),
    ]);
    const [make, check, other] = changes.map(({ rule }) => rule);
    return { c, make, check, other };
  }

  const kinds = ({ changes }) => changes.map(({ kind }) => kind);

  it("are not marked singly, unlike a rule from another mistake on that task", async () => {
    const { c, make, check, other } = await taught();
    expect(await c.rules("engineer", "judgedWith { id agent { handle } }")).toEqual([
      { judgedWith: [{ id: check, agent: { handle: "reviewer" } }] },
    ]);
    const r = await reviewing(c);
    expect(r.run.briefing).toContain(`judged with ${make}`);
    for (const changes of [[{ mark: check }], [{ credit: make }, { mark: check }], [{ mark: make }]])
      expect((await refused(r.submit(changes), "BAD_INPUT")).message).toContain("judged together");
    expect(kinds(await r.submit([{ credit: make }, { mark: other }]))).toEqual(["CREDIT", "MARK"]);
  });

  it("lose their marks by a credit to either, and go together", async () => {
    const { c, make, check } = await taught();
    const judge = async (...changes) => kinds(await (await reviewing(c)).submit(changes));
    const both = [{ mark: make }, { mark: check }];
    expect(await judge(...both)).toEqual(["MARK", "MARK"]);
    expect(await judge({ credit: make })).toEqual(["CREDIT", "UNMARK"]);
    expect(await c.rules("reviewer")).toMatchObject([{}, { text: CHECK, markedOn: null, catches: 0 }]);

    // The reviewer has no part in this one, so the engineer's rule is judged alone.
    expect(kinds(await c.review(() => [{ mark: make }]))).toEqual(["MARK"]);
    expect(await judge(...both)).toEqual(["MARK", "MARK"]);
    expect(await judge(...both)).toEqual(["DROP", "DROP"]);
  });
});

describe("a rule that was ignored", () => {
  const MISSES = "misses missedOn { key } needsRewording evidence { entry { id } }";
  const ASKS = "rules that were ignored";

  it("shows the miss, and is put up for a rewording that may cite it, until it has one", async () => {
    const c = await Coached.start(dugout);
    const { rule } = await c.teach(MAKE);
    const [{ evidence }] = await c.rules("engineer", MISSES);
    const first = await c.reviewing();
    expect(first.run.briefing).not.toContain(ASKS);
    await refused(first.submit([first.miss(rule), { credit: rule }]), "BAD_INPUT");
    expect(await first.submit([first.miss(rule)])).toMatchObject({
      commit: null,
      changes: [{ kind: "MISS" }],
    });
    expect(await c.rules("engineer", MISSES)).toEqual([
      { misses: 1, missedOn: [{ key: first.task.key }], needsRewording: true, evidence },
    ]);

    const next = await c.reviewing();
    expect(next.run.briefing).toContain(`${rule}: on ${first.task.key} (evidence ${first.evidence})`);
    const citing = { evidence: first.evidence };
    await refused(next.submit([next.reword(rule, CLEARER, citing), next.add(OTHER, citing)]), "BAD_INPUT");
    await next.submit([next.reword(rule, CLEARER, citing)]);
    expect(await c.rules("engineer", `text ${MISSES}`)).toMatchObject([
      { text: CLEARER, misses: 1, needsRewording: false },
    ]);

    const last = await c.reviewing();
    expect(last.run.briefing).not.toContain(ASKS);
    await refused(last.submit([last.reword(rule, MAKE, citing)]), "BAD_INPUT");
  });

  it("is not one that was written after the work", async () => {
    const c = await Coached.start(dugout);
    const { task, evidence } = await c.finished();
    const { rule } = await c.teach(MAKE);
    const r = new Reviewing(await c.coach.claim(task), task, evidence);
    expect((await refused(r.submit([r.miss(rule)]), "BAD_INPUT")).message).toContain(
      "No run on this task had",
    );
  });
});
