import { join } from "node:path";
import { useDugout } from "@dugout/testkit/dugout";
import { git, MemoryClient } from "@dugout/testkit/memory";
import { ended, settled, useProvider } from "@dugout/testkit/models";
import { call, providers } from "@dugout/testkit/provider";
import { describe, expect, it } from "vitest";

const RULE = "Write dates as year, month, day.";
const CORRECTION = "We never write dates as 7/1/2030. Use 2030-01-07.";
const REVIEW = "review { run { id } summary { body } commit { oid } }";

/** The Coach's commit as the real Git program sees it in the data directory. */
async function expectInGit(dugout, task, { run, commit }) {
  const repository = join(dugout.settings.dataDir, "memory.git");
  await expect.poll(() => git(repository, "log", "--format=%H").catch(String)).toContain(commit.oid);
  const shown = await git(repository, "show", "--format=%an%n%(trailers)", commit.oid);
  expect(shown).toMatch(new RegExp(`^Coach\nTask: ${task.key}\nRun: ${run.id}\n`));
  expect(shown).toContain(`+${RULE}`);
  expect(await git(repository, "fsck", "--strict", "--no-dangling")).toBe("");
}

describe("with MODEL agents and nothing set up but a credential", () => {
  const dugout = useDugout();
  const provider = useProvider(dugout);

  it.each(providers)(
    "learns a correction, keeps it through a restart and forgets it on revert (%s)",
    async (kind) => {
      await dugout.admin.mutate(
        "updateCredential",
        { credential: provider.credentialId, provider: kind },
        "id",
      );
      const project = await dugout.project();
      const deliver = ({ briefing }) =>
        call("add_comment", { body: briefing.includes(CORRECTION) ? "2030-01-07" : "7/1/2030" });
      provider.script(
        { agent: "engineer", task: `${project}-1` },
        deliver,
        call("update_task", { status: "IN_REVIEW" }),
      );
      provider.script(
        { agent: "coach", task: `${project}-1` },
        ({ briefing }) =>
          call("read_run_log", { run: /([\da-f-]{36}).*@engineer.*SUCCEEDED/.exec(briefing)?.[1] }),
        call("submit_review", {
          summary: "Dates.",
          rules: [{ add: { text: RULE, addsCheck: false, evidence: [] } }],
        }),
        ({ briefing }) => {
          const evidence = [new RegExp(`id ([\\da-f-]{36}).*\n${CORRECTION}`).exec(briefing)?.[1]];
          const add = { agent: "engineer", text: RULE, addsCheck: false, evidence };
          return call("submit_review", { summary: "The date format was corrected.", rules: [{ add }] });
        },
      );
      const systemPromptOfNext = async () => {
        const task = await dugout.admin.createTask({
          project,
          assignee: "engineer",
          title: "Date the next release",
        });
        await ended(dugout, task);
        return provider.requestsOf({ agent: "engineer", task: task.key })[0].system;
      };

      const first = await dugout.admin.createTask({
        project,
        assignee: "engineer",
        title: "Date the release",
      });
      await settled(dugout, first);
      expect(provider.requestsOf({ task: first.key })[0].system).not.toContain(RULE);
      await dugout.admin.comment(first, CORRECTION);
      await settled(dugout, first);
      provider.script({ agent: "reviewer", task: first.key }, call("update_task", { status: "DONE" }));
      await dugout.admin.comment(first, "@reviewer that is right now.");
      await settled(dugout, first);

      const { review } = await dugout.admin.task(first, REVIEW);
      expect(review.summary.body).toBe("The date format was corrected.");
      expect(
        provider.requestsOf({ agent: "coach", task: first.key }).map(({ results }) => results.at(-1)),
      ).toEqual([
        undefined,
        expect.stringContaining("→ add_comment"),
        expect.stringMatching(/^BAD_INPUT.*evidence/),
      ]);
      await expectInGit(dugout, first, review);

      const thread = await dugout.admin.thread(first);
      await dugout.restart();
      expect(await dugout.admin.thread(first)).toEqual(thread);
      expect(await dugout.admin.task(first, `status ${REVIEW}`)).toEqual({ status: "DONE", review });
      expect(await systemPromptOfNext()).toContain(RULE);

      await new MemoryClient(dugout.admin, project).revert(review.commit.oid);
      expect(await systemPromptOfNext()).not.toContain(RULE);
    },
  );

  it("reminds a Coach that only talks, and fails its run if it never submits", async () => {
    const task = await dugout.admin.createTask({ project: await dugout.project() });
    await settled(dugout, task);
    provider.script({ agent: "coach", task: task.key }, "Looks clean.", "Yes, clean.", "Clean, as I said.");
    await dugout.admin.updateTask(task, { status: "DONE" });
    expect(await ended(dugout, task, 2)).toMatchObject([
      { status: "NOTHING_TO_DO" },
      { status: "FAILED", error: "It ended without submitting." },
    ]);
    expect(JSON.stringify(provider.requests.at(-1)?.body)).toContain("until you call submit_review");
    expect((await dugout.admin.thread(task)).filter((entry) => entry.body)).toEqual([]);
  });
});

describe("with EXTERNAL agents", () => {
  const dugout = useDugout();

  it("learns a correction, keeps it through a restart and forgets it on revert", async () => {
    const team = await dugout.team();
    const coach = await dugout.agent("HQ", "coach");
    const systemPromptOfNext = async () => team.engineer.work(await team.task(), (run) => run.systemPrompt);

    const first = await team.task({ title: "Date the release" });
    await team.engineer.work(first, async (run) => {
      expect(run.systemPrompt).not.toContain(RULE);
      await run.comment(first, "7/1/2030");
    });
    const correction = await dugout.admin.comment(first, CORRECTION);
    await team.engineer.work(first, async (run) => {
      expect(run.briefing).toContain(CORRECTION);
      await run.updateTask(first, { status: "IN_REVIEW" });
    });
    await team.reviewer.work(first, (run) => run.updateTask(first, { status: "DONE" }));

    const reviewing = await coach.claim(first);
    expect(reviewing.briefing).toContain(CORRECTION);
    const add = { agent: "engineer", text: RULE, addsCheck: false, evidence: [correction.id] };
    await reviewing.mutate(
      "submitReview",
      { summary: "The date format was corrected.", rules: [{ add }] },
      "id",
    );
    const { review } = await dugout.admin.task(first, REVIEW);
    await expectInGit(dugout, first, review);

    await dugout.restart();
    expect(await systemPromptOfNext()).toContain(RULE);
    await new MemoryClient(dugout.admin, team.key).revert(review.commit.oid);
    expect(await systemPromptOfNext()).not.toContain(RULE);
  });
});
