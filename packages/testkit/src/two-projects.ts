import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { submitRetrospective } from "./coach.ts";
import type { TestDugout } from "./dugout.ts";
import { upload } from "./files.ts";
import { git, MemoryClient } from "./memory.ts";

/** In all that only global admins may read: HQ, credentials, grants and people's addresses. */
export const ADMINS_ONLY = "adminsonly";

/** A project with one of everything. Every text in it holds `word`. Answers with the names of those things. */
async function fill(dugout: TestDugout, key: string, word: string, ceo, ceoInHq) {
  const { admin } = dugout;
  const team = await dugout.team({ key, name: word });
  const memory = new MemoryClient(admin, key);
  const coach = await dugout.agent("HQ", "coach");
  const hired = await admin.mutate(
    "createAgent",
    { project: key, handle: `${word}-agent`, name: word, prompt: word },
    "id",
  );
  await admin.mutate("updateAgent", { agent: hired.id, paused: true }, "id");
  await admin.ask(
    `mutation { setAgentSecret(agent: "${hired.id}", name: "${ADMINS_ONLY.toUpperCase()}", value: "${ADMINS_ONLY}") { id } }`,
  );
  await admin.mutate("setMcpServer", { agent: hired.id, name: ADMINS_ONLY, command: [ADMINS_ONLY] }, "id");
  const remote = join(dugout.settings.dataDir, `${word}.git`);
  await git(dugout.settings.dataDir, "init", "--initial-branch=main", remote);
  await git(remote, "commit", "--allow-empty", "--message", word);
  await admin.mutate("setRepository", { project: key, url: remote }, "id");

  const file = await upload(admin, key, `${word}.txt`, word);
  const task = await team.task({ title: word, description: word, attachments: [file.id], labels: [word] });
  const view = await admin.mutate(
    "createView",
    { project: key, name: word, shared: true, filter: { labels: [word] } },
    "id",
  );
  await admin.updateTask(task, { description: `${word} again` });
  const change = (await admin.thread(task))[0];
  const run = await team.engineer.claim(task);
  await run.report({ log: [word] });
  await run.comment(task, `@admin ${word}?`);
  await admin.ask(`mutation { requestCancellation(task: "${task.key}", reason: "${word}") { id } }`);
  const queued = await team.task({ title: word, assignee: "captain", parent: task.key });
  const commit = await memory.write({ "docs/a.md": word }, { message: word });
  const { proposal } = await team.captain.work(
    await team.task({ title: word, assignee: "captain" }),
    (captain) => memory.as(captain).change({ "custom-prompt.md": word }, { message: word }),
  );

  // The CEO and the Coach work in every project, and so could carry things from one to another.
  const filed = await ceoInHq.createTask({ project: key, title: word, assignee: "ceo" });
  await memory.as(ceoInHq).write({ "docs/ceo.md": word }, { message: word });
  const ceoRun = await ceo.claim(filed);
  await ceoRun.comment(filed, word);
  const reviewed = await team.task({ title: word, assignee: "ceo" });
  const { id: said } = await ceo.work(reviewed, (own) => own.comment(reviewed, word));
  const correction = await admin.comment(reviewed, "@engineer see this");
  await team.engineer.work(reviewed);
  await admin.updateTask(reviewed, { status: "DONE" });
  const rules = ["engineer", "ceo"].map((agent) => ({
    add: { agent, text: `Say ${word}.`, addsCheck: false, evidence: [said, correction.id] },
  }));
  await (await coach.claim(reviewed)).mutate("submitReview", { summary: word, rules }, "id");
  const unreviewed = await team.task({ title: word });
  await team.engineer.work(unreviewed);
  await admin.updateTask(unreviewed, { status: "DONE" });

  await git(remote, "checkout", "-b", `dugout/${queued.key.toLowerCase()}`);
  await writeFile(join(remote, word), word);
  await git(remote, "add", word);
  await git(remote, "commit", "--message", word);
  await admin.ask(`mutation { openPullRequest(task: "${queued.key}", title: "${word}") { id } }`);
  for (const text of [`Never ${word}.`, null]) await memory.write({ "agents/captain/rules/a.md": text });
  const reworked = await team.task({ title: word });
  for (let sent = 0; sent < 6; sent++)
    await admin.updateTask(reworked, { status: sent % 2 ? "TODO" : "IN_REVIEW" });
  const pass = await admin.ask(
    `mutation { runRetrospective(project: "${key}") { run { id } signals { id } } }`,
  );
  await submitRetrospective(await coach.claimRun(pass.run.id), [{ signal: pass.signals[0].id, body: word }]);

  const names = {
    project: key,
    folder: memory.folder,
    task: task.key,
    taskId: task.id,
    doneTask: unreviewed.key,
    change: change.id,
    comment: correction.id,
    view: view.id,
    label: (await admin.task(task, "labels { id }")).labels[0].id,
    run: run.run.id,
    queuedRun: (await team.captain.queuedRun(queued)).id,
    agent: hired.id,
    commit: commit.oid,
    proposal: proposal.id,
    token: (await admin.ask(`{ tokens(actor: "${team.engineer.id}") { id } }`))[0].id,
    inboxItem: (await admin.inbox(task))[0].id,
  };
  return { names, remote, team, run, ceoRun, memory };
}

/** VAULT, whose texts all hold "hush", beside OPEN, and those who should get little or nothing of VAULT. */
export async function twoProjects(dugout: TestDugout) {
  const { admin } = dugout;
  const ceo = await dugout.agent("HQ", "ceo");
  await dugout.agent("HQ", "coach");
  const paths = [
    "custom-prompt.md",
    "agents/ceo/prompt.md",
    "agents/ceo/rules/a.md",
    "agents/coach/prompt.md",
    "docs/a.md",
  ];
  await new MemoryClient(admin, "HQ").write(
    Object.fromEntries(paths.map((path) => [path, `${ADMINS_ONLY} ${path}`])),
    { message: ADMINS_ONLY },
  );
  const ceoInHq = await ceo.claim(await admin.createTask({ project: "HQ", title: ADMINS_ONLY }));
  await ceoInHq.report({ log: [ADMINS_ONLY] });
  const open = await fill(dugout, "OPEN", "plain", ceo, ceoInHq);
  const vault = await fill(dugout, "VAULT", "hush", ceo, ceoInHq);

  const viewer = await dugout.person("VAULT", "VIEWER", { email: `viewer@${ADMINS_ONLY}.example` });
  const stranger = await dugout.person("OPEN", "ADMIN", { email: `stranger@${ADMINS_ONLY}.example` });
  await dugout.setRole("VAULT", stranger.id, "MEMBER");
  await admin.comment(vault.names.doneTask, `@${stranger.handle} @${viewer.handle} hush`);
  await admin.comment(open.names.doneTask, `@${stranger.handle} plain`);
  await dugout.setRole("VAULT", stranger.id, null);
  // Whoever may write a rule can name any task as its source.
  await open.memory.write({
    "agents/reviewer/rules/a.md": `---\ntasks: [HQ-1]\nmarked: HQ-1\n---\nBe plain.`,
  });

  return { open, vault, viewer, stranger };
}
