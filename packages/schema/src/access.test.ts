import { Client } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { type Crawl, crawl } from "@dugout/testkit/crawl";
import { useDugout } from "@dugout/testkit/dugout";
import { useProvider } from "@dugout/testkit/models";
import { checkedCase } from "@dugout/testkit/replays";
import { pairRunner, type RunnerClient } from "@dugout/testkit/runners";
import { endedTrial } from "@dugout/testkit/trials";
import { ADMINS_ONLY, twoProjects } from "@dugout/testkit/two-projects";
import { buildClientSchema, getIntrospectionQuery, getNamedType, isLeafType } from "graphql";
import { beforeAll, expect, it } from "vitest";

// What each field answers to those outside VAULT (a stranger who is an admin elsewhere, and agents of another
// project), and to a viewer of VAULT. A new field needs a row: its arguments aimed at VAULT, and one of these.
const EVERYONE = { stranger: "OK", agents: "OK", viewer: "OK" };
const READ = { stranger: "NOT_FOUND", agents: "NOT_FOUND", viewer: "OK" };
const WRITE = { stranger: "NOT_FOUND", agents: "NOT_FOUND", viewer: "FORBIDDEN" };
const NOBODY = { stranger: "FORBIDDEN", agents: "FORBIDDEN", viewer: "FORBIDDEN" };
const HIDDEN = { stranger: "NOT_FOUND", agents: "NOT_FOUND", viewer: "NOT_FOUND" };
/** For what changes only the caller's own choices. */
const MALFORMED = { stranger: "BAD_INPUT", agents: "BAD_INPUT", viewer: "BAD_INPUT" };

// `$name` stands for one of the names in `twoProjects`, or in `beforeAll` below.
const fields: Record<string, [args: string, outcomes: typeof EVERYONE]> = {
  "query acpPresets": ["", EVERYONE],
  "query comment": ["id: $comment", READ],
  "query notifications": ["", { ...EVERYONE, agents: "FORBIDDEN" }],
  "mutation updateNotifications": ["input: { digestHour: 24 }", MALFORMED],
  "mutation sendTestMail": ["", { stranger: "CONFLICT", agents: "FORBIDDEN", viewer: "CONFLICT" }],
  "mutation startPush": [
    `endpoint: $providerUrl, p256dh: "${"A".repeat(87)}", auth: "${"A".repeat(22)}"`,
    NOBODY,
  ],
  "mutation stopPush": ["", NOBODY],
  "mutation renameWebhook": ['id: "none", name: "x"', NOBODY],
  "mutation testWebhook": ['id: "none"', NOBODY],
  "query storage": ["", NOBODY],
  "query memoryMirror": ["", NOBODY],
  "mutation setMemoryMirror": ['input: { url: "nowhere" }', NOBODY],
  "mutation removeMemoryMirror": ["", NOBODY],
  "mutation pushMemoryMirror": ["", NOBODY],
  "mutation setIssueLabel": ['project: $project, label: "x"', WRITE],
  "mutation estimateHistoryStudy": ["project: $project", WRITE],
  "mutation startHistoryStudy": ['project: $project, study: "x"', WRITE],
  "mutation submitHistoryStudy": ['summary: "x", rules: []', NOBODY],
  "query auditLog": ["", NOBODY],
  "query pairing": ['code: "x"', NOBODY],
  "query sessions": ["", { ...EVERYONE, agents: "FORBIDDEN" }],
  "mutation answerPairing": ['code: "x", approve: true', NOBODY],
  "mutation beginSecondFactor": ["", NOBODY],
  "mutation confirmSecondFactor": ['code: "x"', NOBODY],
  "mutation removeSecondFactor": ['person: "owner"', NOBODY],
  "mutation unlinkSingleSignOn": ['person: "owner"', NOBODY],
  "mutation endSession": ['id: "x"', { ...HIDDEN, agents: "FORBIDDEN" }],
  "mutation invitePerson": ['input: { handle: "x", name: "x", email: "x@example.com" }', NOBODY],
  "mutation withdrawSignInLink": ['person: "owner"', NOBODY],
  "query case": ["id: $case", READ],
  "query replay": ["id: $replay", READ],
  "query commit": ["oid: $commit", READ],
  "query commits": ["", EVERYONE],
  "query commits of a folder": ["path: $folder", READ],
  "query commits of a task": ["task: $task", READ],
  "query commits of an agent": ["author: $agent", READ],
  "query credentials": ["", NOBODY],
  "query inbox": ["open: null", EVERYONE],
  "query memoryDiff": ["from: $firstHead, to: $head", EVERYONE],
  "query memoryDiff of a folder": ["from: $firstHead, to: $head, path: $folder", READ],
  "query memoryFile": ["path: $document", READ],
  "query memoryFolder": ['path: "projects", deep: true, at: $head', EVERYONE],
  "query memoryFolder of a project": ["path: $folder", READ],
  "mutation setAgentSkills": ["agent: $agent, skills: []", WRITE],
  "mutation shareMemory": ["path: $document, project: $project", WRITE],
  "mutation stopSharing": ["share: $document", HIDDEN],
  "mutation importMemory": ['input: { project: $project, name: "x", files: [] }', WRITE],
  "query importablePaths": ["paths: []", EVERYONE],
  "query memoryHead": ["", EVERYONE],
  "query webhooks": ["", NOBODY],
  "mutation createWebhook": ['input: { url: $providerUrl, project: "HQ" }', NOBODY],
  "mutation deleteWebhook": ['id: "none"', NOBODY],
  "query offeredCredentials": ["", NOBODY],
  "query providerPresets": ["", NOBODY],
  "query people": ["includeDeactivated: true", { ...NOBODY, stranger: "OK" }],
  "query project": ["key: $project", READ],
  "query project HQ": ['key: "HQ"', HIDDEN],
  "query memoryFile of HQ": ['path: "projects/hq/agents/ceo/prompt.md"', HIDDEN],
  "query presentPath": ["path: $document, at: $head", READ],
  "query projects": ["", EVERYONE],
  "query inboxItem": ["id: $inboxItem", HIDDEN],
  "query proposal": ["id: $proposal", READ],
  "query providerModels": ["input: { credential: $credential }", NOBODY],
  "query run": ["id: $run", READ],
  "query serverMachine": ["", EVERYONE],
  "mutation startServerRunner": ["", NOBODY],
  "query runners": ["", EVERYONE],
  "query runs": ["", EVERYONE],
  "query runs of a project": ["project: $project", READ],
  "query spending": ["days: 1", EVERYONE],
  "query stuck": ["", EVERYONE],
  "query sandboxProblem": ["", EVERYONE],
  "query search": ['text: "hus"', EVERYONE],
  "query search for a key": ["text: $task", EVERYONE],
  "query search in HQ's texts": ['text: "adminsonl"', EVERYONE],
  "query search of a project": ['text: "hus", project: $project', READ],
  "query task": ["id: $task", READ],
  "query task by id": ["id: $taskId", READ],
  "query tasks": ["", EVERYONE],
  "query tasks of a project": ["filter: { projects: [$project] }, orderBy: DUE", READ],
  "query tasksById": ["ids: [$task, $taskId]", EVERYONE],
  "query templates": ["", EVERYONE],
  "query tokens": ["actor: $agent", WRITE],
  "query view": ["id: $view", READ],
  "query threadEntry": ["id: $change", READ],
  "query trial": ["id: $trial", READ],
  "query trialEstimate": ["input: { project: $project, cases: [$case] }", WRITE],
  "query viewer": ["", EVERYONE],
  "query viewerToken": ["", EVERYONE],
  "query rulesText": ["project: $project", READ],

  "mutation addComment": ['input: { task: $task, body: "x" }', WRITE],
  "mutation editComment": ['comment: $comment, body: "x"', WRITE],
  "mutation deleteComment": ["comment: $comment", WRITE],
  "mutation answerCancellation": ['task: $task, answer: KEEP, note: "x"', WRITE],
  "mutation bringBackRule": ['rule: $document, text: "x"', WRITE],
  "mutation answerRunnerRequest": ["request: $queuedRun, approve: true", WRITE],
  "mutation giveAgentToRunner": ['input: { agent: $agent, runner: $runner, program: "x" }', WRITE],
  "mutation pairRunner": ['code: "x"', NOBODY],
  "mutation revokeRunner": ["runner: $runner", HIDDEN],
  "mutation takeAgentOffRunner": ["runner: $runner, agent: $agent", HIDDEN],
  "mutation updateRunner": ['input: { runner: $runner, name: "x" }', HIDDEN],
  "mutation connectRunner": ['input: { session: "x", machine: "x", programs: [] }', NOBODY],
  "mutation disconnectRunner": ['session: "x"', NOBODY],
  "mutation claimRunnerRun": ['run: $queuedRun, session: "x", idempotencyKey: "x"', NOBODY],
  "mutation interruptRun": ["", NOBODY],
  "subscription runnerOffers": ["", NOBODY],
  "mutation approveTask": ["input: { task: $task }", WRITE],
  "mutation checkCase": ["case: $case", WRITE],
  "mutation createCase": ['input: { run: $endedRun, criterion: "x" }', WRITE],
  "mutation deleteCase": ["case: $case", WRITE],
  "mutation updateCase": ['input: { case: $case, criterion: "x" }', WRITE],
  "mutation checkCredential": ["input: { credential: $credential }", NOBODY],
  "mutation claimReview": ["task: $doneTask", WRITE],
  "mutation claimRun": ["run: $queuedRun", WRITE],
  "mutation closePullRequest": ["task: $task", WRITE],
  "mutation createAgent": ['input: { project: $project, handle: "x", name: "x", prompt: "x" }', WRITE],
  "mutation createCredential": [
    'input: { name: "x", provider: OPENAI_COMPATIBLE, baseUrl: $providerUrl, model: "x" }',
    NOBODY,
  ],
  "mutation createPerson": ['input: { handle: "x", name: "x", email: "x@example.com" }', NOBODY],
  "mutation createProject": ['input: { key: $project, name: "x" }', NOBODY],
  "mutation createSignInLink": ['person: "owner"', NOBODY],
  "mutation createTask": ['input: { project: $project, title: "x" }', WRITE],
  "mutation createToken": ['actor: $agent, name: "x"', WRITE],
  "mutation createToken for a person": ['actor: "owner", name: "x"', NOBODY],
  "mutation decideProposal": ["proposal: $proposal, approve: true", WRITE],
  "mutation deleteCredential": ["id: $credential", NOBODY],
  "mutation markInboxRead": ["items: [$inboxItem]", HIDDEN],
  "mutation markBranchViewed": [`task: $task, head: "${"0".repeat(40)}"`, WRITE],
  "mutation mergePullRequest": ["task: $task", WRITE],
  "mutation openPullRequest": ["task: $task", WRITE],
  "mutation overrideChecks": ["task: $task", WRITE],
  "mutation rerunCheckCommand": ["task: $task", WRITE],
  "mutation rehireAgent": ["agent: $agent", WRITE],
  "mutation removeMcpServer": ['agent: $agent, name: "x"', NOBODY],
  "mutation removeRepository": ["project: $project", WRITE],
  "mutation requestCancellation": ['task: $task, reason: "x"', WRITE],
  "mutation withdrawCancellation": ["task: $task", WRITE],
  "mutation restoreFile": ["path: $document, from: $commit, base: $head", WRITE],
  "mutation restoreText": ["task: $task, change: $change", WRITE],
  "mutation retireAgent": ["agent: $agent", WRITE],
  "mutation revertCommit": ["oid: $commit", WRITE],
  "mutation revokeToken": ["id: $token", HIDDEN],
  "mutation wakeLater": ['task: $task, at: "PT1H", reason: "x"', WRITE],
  "mutation runNow": ["task: $task", WRITE],
  "mutation submitCorrection": ['input: { project: $project, correction: "x" }', WRITE],
  "mutation runRetrospective": ["project: $project", WRITE],
  "mutation setAgentSecret": ['agent: $agent, name: "X", value: "xxxxxxxx"', NOBODY],
  "mutation setAgentsMayMerge": ["project: $project, allowed: true", WRITE],
  "mutation setMcpServer": ['input: { agent: $agent, name: "x", command: ["x"] }', NOBODY],
  "mutation setRepository": ["input: { project: $project, url: $remote }", WRITE],
  "mutation setRole": ["project: $project, person: $viewer, role: ADMIN", WRITE],
  "mutation setCheckCommand": ['project: $project, command: "true"', WRITE],
  "mutation updateMergeRules": ["project: $project, mergeMethod: SQUASH", WRITE],
  "mutation setSetupCommand": ['project: $project, command: "true"', WRITE],
  "mutation startRun": ["task: $task", WRITE],
  "mutation setTrialShare": ["project: $project, percent: 10", WRITE],
  "mutation startTrial": ["input: { project: $project, cases: [$case] }", WRITE],
  "mutation stopTrial": ["trial: $trial", WRITE],
  "mutation stopRun": ["run: $run", WRITE],
  "mutation submitRetrospective": ['summary: "x", findings: []', NOBODY],
  "mutation submitReview": ['input: { summary: "x" }', NOBODY],
  "mutation updateAgent": ['input: { agent: $agent, name: "x" }', WRITE],
  "mutation updateCredential": ['input: { credential: $credential, name: "x" }', NOBODY],
  "mutation updateGrants": ["input: { agent: $agent, workspace: true }", NOBODY],
  "mutation updatePerson": ["input: { person: $viewer, globalAdmin: true }", NOBODY],
  "mutation updateProject": ['input: { project: $project, name: "x" }', WRITE],
  "mutation updateTask": ['input: { task: $task, title: "x" }', WRITE],
  "mutation updateTasks": ["input: { tasks: [$task], priority: LOW }", WRITE],
  "mutation createView": ['input: { project: $project, name: "x", shared: true }', WRITE],
  "mutation updateView": ['input: { view: $view, name: "x" }', WRITE],
  "mutation deleteView": ["view: $view", WRITE],
  "mutation updateLabel": ['input: { label: $label, name: "x" }', WRITE],
  "mutation deleteLabel": ["label: $label", WRITE],
  "mutation deleteTask": ["task: $task, confirm: $task", WRITE],
  "mutation deleteProject": ["project: $project, confirm: $project", WRITE],
  "mutation writeMemory": [
    'input: { base: $head, message: "x", files: [{ path: $document, content: "x" }] }',
    WRITE,
  ],
  // These act on the run whose token they are called with, and so can name no other.
  "mutation finishRun": ["outcome: FAILED", NOBODY],
  "mutation reportRun": ['input: { log: ["x"] }', NOBODY],

  "subscription activity": ["", EVERYONE],
  "subscription assignedRuns": ["", { ...NOBODY, agents: "OK" }],
  "subscription inbox": ["", EVERYONE],
  "subscription memoryCommits": ["project: $project, after: $commit", READ],
  "subscription runEnded": ["run: $endedRun", READ],
  "subscription runLog": ["run: $run", READ],
  "subscription runState": ["task: $task", READ],
  "subscription settingsChanged": ["", EVERYONE],
  "subscription taskEvents": ['project: $project, after: "0"', READ],
  "subscription trialProgress": ["project: $project", READ],
};

const NOT_WITH_A_RUN_TOKEN = ["mutation finishRun", "mutation reportRun", "subscription assignedRuns"];

const dugout = useDugout();
const provider = useProvider(dugout);
let schema, names: Record<string, string>, ghosts: Record<string, string>;
let runner: RunnerClient;
let callers: { name: string; as: keyof typeof EVERYONE; client: Client; secrets: string[] }[];

beforeAll(async () => {
  const { admin } = dugout;
  const firstHead = await admin.ask("{ memoryHead }");
  const { open, vault, viewer, stranger } = await twoProjects(dugout);
  schema = buildClientSchema((await admin.raw(getIntrospectionQuery())).data);
  const [ended] = (
    await admin.ask('{ project(key: "VAULT") { runs(status: [SUCCEEDED]) { nodes { id } } } }')
  ).runs.nodes;
  const worked = (await admin.ask('{ project(key: "VAULT") { runs { nodes { id caseProblem } } } }')).runs
    .nodes;
  const tried = await checkedCase(dugout, {
    run: worked.find((run) => !run.caseProblem).id,
    criterion: "hush",
  });
  const trial = await admin.mutate("startTrial", { project: "VAULT", cases: [tried.id], repeats: 1 }, "id");
  await endedTrial(admin, trial.id);
  runner = await pairRunner(dugout, admin, { name: "hush" });
  const hidden = {
    runner: runner.id,
    trial: trial.id,
    ...vault.names,
    case: tried.id,
    replay: tried.checks[0].id,
    document: `${vault.names.folder}/docs/a.md`,
    endedRun: ended.id,
  };
  const [{ id: credential }] = await admin.ask("{ credentials { id } }");
  const known = {
    firstHead,
    head: await admin.ask("{ memoryHead }"),
    credential,
    viewer: viewer.id,
    remote: open.remote,
    providerUrl: provider.url,
  };
  names = { ...hidden, ...known };
  const ghostOf = (name) =>
    name
      .replace("VAULT", "GHOST")
      .replace("vault", "ghost")
      .replace(/[0-9a-f]{12}$/, (end) => [...end].reverse().join(""));
  ghosts = {
    ...Object.fromEntries(Object.entries(hidden).map(([key, name]) => [key, ghostOf(name)])),
    ...known,
  };

  const ofVault = ["hush", "vault", ...Object.values(hidden)];
  const ofAdmins = [ADMINS_ONLY, provider.apiKey, provider.url];
  callers = [
    { name: "a stranger", as: "stranger", client: stranger, secrets: [...ofVault, ...ofAdmins] },
    { name: "a viewer", as: "viewer", client: viewer, secrets: ["plain.", "open-1", ...ofAdmins] },
    {
      name: "another project's agent",
      as: "agents",
      client: open.team.captain,
      secrets: [...ofVault, ...ofAdmins],
    },
    { name: "its run", as: "agents", client: open.run, secrets: [...ofVault, ...ofAdmins] },
    {
      name: "the CEO's run there",
      as: "agents",
      client: open.ceoRun,
      secrets: [...ofVault, provider.apiKey],
    },
  ];
});

function operation(row: string, using = names) {
  const [kind, name] = row.split(" ");
  const field = schema.getRootType(kind).getFields()[name];
  const args = fields[row][0].replace(/\$(\w+)/g, (_, key) => JSON.stringify(using[key]));
  const query = (selection: string) => `${kind} { ${name}${args && `(${args})`} ${selection} }`;
  return {
    kind,
    field,
    args,
    query,
    plain: query(isLeafType(getNamedType(field.type)) ? "" : "{ __typename }"),
  };
}

/** The whole response; of a subscription, the first. */
async function send(client: Client, query: string) {
  if (!query.startsWith("subscription")) return client.raw(query);
  const stream = client.subscribe(query);
  const failed = ({ message, code }) => ({ errors: [{ message, extensions: { code } }] });
  return stream
    .next()
    .then((first) => ({ data: { first } }), failed)
    .finally(stream.close);
}

const outcomeOf = (response) => response.errors?.[0].extensions.code ?? "OK";

/** What the caller sent may be said back to them. */
function leaks(answer: string, secrets: string[], sent: string): string[] {
  const [told, asked] = [answer.toLowerCase(), sent.toLowerCase()];
  const echoes = (secret) => asked.includes(secret) && answer.startsWith('{"errors"');
  return secrets
    .map((secret) => secret.toLowerCase())
    .filter((secret) => told.includes(secret) && !echoes(secret));
}

/** Reading a document is noted, and the search index follows in its own time. */
async function storedState() {
  const url = dugout.settings.databaseUrl;
  const tables = await runSql(
    url,
    "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^Search|Open|^Node'",
  );
  const digests = tables.map(
    ({ tablename }) =>
      `(SELECT md5(string_agg(t::text, '' ORDER BY t::text)) FROM "${tablename}" t) AS "${tablename}"`,
  );
  return runSql(url, `SELECT ${digests}`);
}

it("has a row for every query, mutation and subscription that is served", () => {
  const served = ["query", "mutation", "subscription"].flatMap((kind) =>
    Object.keys(schema.getRootType(kind).getFields()).map((name) => `${kind} ${name}`),
  );
  const covered = new Set(Object.keys(fields).map((row) => row.split(" ", 2).join(" ")));
  expect(
    served.filter((field) => !covered.has(field)),
    "add these to `fields` in this file",
  ).toEqual([]);
});

it("answers each caller as the table says, the same for what is hidden as for what is not there, and changes nothing", async () => {
  const before = await storedState();
  for (const [row, [, outcomes]] of Object.entries(fields)) {
    const { plain, args } = operation(row);
    expect.soft(outcomeOf(await new Client(dugout, "").raw(plain)), row).toBe("UNAUTHENTICATED");
    for (const { name, as, client, secrets } of callers) {
      if ("run" in client && NOT_WITH_A_RUN_TOKEN.includes(row)) continue;
      const response = await send(client, plain);
      const label = `${row}, as ${name}: ${response.errors?.[0].message}`;
      expect.soft(outcomeOf(response), label).toBe(outcomes[as]);
      expect.soft(leaks(JSON.stringify(response), secrets, args), label).toEqual([]);
      if (as === "viewer") continue;
      let missing = JSON.stringify(await send(client, operation(row, ghosts).plain));
      for (const key in names) missing = missing.replaceAll(ghosts[key], names[key]);
      missing = missing.replaceAll("ghost", "vault");
      expect.soft(JSON.stringify(response), label).toBe(missing);
    }
  }
  expect(await storedState()).toEqual(before);
});

/** Everything that a client can reach from the rows that `wanted` picks. */
async function readEverything(client: Client, wanted: (row: string) => boolean): Promise<Crawl> {
  const result: Crawl = { answers: new Map(), visited: new Set(), seen: new Set() };
  // From the projects everything is near, which keeps the queries small.
  const rows = new Set(["query projects", ...Object.keys(fields)]);
  for (const row of [...rows].filter((each) => each.startsWith("query") && wanted(each))) {
    const { field, query } = operation(row);
    await crawl(schema, field, (selection) => client.raw(query(selection)), result);
  }
  return result;
}

it.each([0, 1, 2, 3, 4])("leaks nothing through any chain of fields to caller %i", async (index) => {
  const { name, as, client, secrets } = callers[index];
  const { answers, visited } = await readEverything(client, (row) => fields[row][1][as] === "OK");
  for (const [path, answer] of answers) {
    expect.soft(leaks(answer, secrets, ""), `${path}, as ${name}`).toEqual([]);
    expect.soft(JSON.parse(answer).errors?.[0].message, `${path}, as ${name}`).toBeUndefined();
  }
  const crossings = [
    "Agent.runs",
    "Run.systemPrompt",
    "Commit.task",
    "LearnedRule.learnedFrom",
    "Review.proposals",
    "Person.memberships",
    "Branch.diff",
    "Finding.signal",
    "RejectedRule.commit",
  ];
  expect([...visited]).toEqual(expect.arrayContaining(crossings));
});

it("would see those secrets, as a global admin does", async () => {
  const { answers } = await readEverything(dugout.admin, (row) =>
    /^query (projects|search|credentials|people)$/.test(row),
  );
  const secrets = ["hush", "vault", "plain.", "open-1", ADMINS_ONLY, provider.url];
  expect(leaks([...answers.values()].join(), secrets, "")).toEqual(secrets);
});

it("gives a global admin's token for another project what a stranger gets, and a read-only one no write", async () => {
  const limited = async (limit) =>
    new Client(
      dugout,
      (await dugout.admin.ask(`mutation { createToken(actor: "owner", name: "x", ${limit}) { secret } }`))
        .secret,
    );
  const [elsewhere, reading] = [await limited('project: "OPEN"'), await limited("readOnly: true")];
  const { secrets } = callers[0];
  const before = await storedState();
  for (const [row, [, { stranger }]] of Object.entries(fields)) {
    const { kind, plain, args } = operation(row);
    if (kind === "mutation") expect.soft(outcomeOf(await send(reading, plain)), row).toBe("FORBIDDEN");
    if (stranger === "OK" || stranger === "BAD_INPUT") continue;
    const response = await send(elsewhere, plain);
    expect.soft(["FORBIDDEN", "NOT_FOUND"], row).toContain(outcomeOf(response));
    expect.soft(leaks(JSON.stringify(response), secrets, args), row).toEqual([]);
  }
  expect(await storedState()).toEqual(before);
  const { answers } = await readEverything(elsewhere, (row) => fields[row][1].stranger === "OK");
  for (const [path, answer] of answers) expect.soft(leaks(answer, secrets, ""), path).toEqual([]);
});

it("gives a global admin's runner nothing but its own four fields, and through those no other agent's run", async () => {
  await runner.connect({ session: "x" });
  const before = await storedState();
  const own = /^\w+ (connectRunner|disconnectRunner|runnerOffers)$/;
  for (const row of Object.keys(fields).filter((each) => !own.test(each))) {
    const outcome = outcomeOf(await send(runner, operation(row).plain));
    // These look up what they are given, and a runner sees none of it.
    const looksUp =
      row === "mutation claimRunnerRun" ||
      (row.startsWith("subscription") && fields[row][1].stranger === "NOT_FOUND");
    expect.soft(outcome, row).toBe(looksUp ? "NOT_FOUND" : "FORBIDDEN");
  }
  for (const path of ["/mcp", "/files?project=VAULT&name=x"]) {
    const headers = { authorization: `Bearer ${runner.token}` };
    expect
      .soft((await fetch(dugout.url + path, { method: "POST", headers, body: "{}" })).status, path)
      .toBe(403);
  }
  expect(await storedState()).toEqual(before);

  const reachable = new Set(["ConnectedRunner", "RunnerClaim", "RunnerOffer"]);
  for (const name of reachable) {
    for (const field of Object.values<any>(schema.getType(name).getFields()))
      if (!isLeafType(getNamedType(field.type))) reachable.add(getNamedType(field.type).name);
  }
  expect([...reachable]).toEqual(["ConnectedRunner", "RunnerClaim", "RunnerOffer", "RunnersAgent"]);
});

it("meets NUL and any script in any name or text without a fault of its own", async () => {
  const odd = "\0🙂数据 עברית'\"%";
  const oddNames = Object.fromEntries(Object.keys(names).map((key) => [key, odd]));
  for (const row of Object.keys(fields)) {
    const oddTexts = operation(row).plain.replaceAll('"x"', JSON.stringify(odd));
    const queries = [operation(row, oddNames).plain, ...(oddTexts.includes("🙂") ? [oddTexts] : [])];
    for (const query of queries)
      expect.soft(outcomeOf(await send(dugout.admin, query)), query).not.toBe("UNAVAILABLE");
  }
});
