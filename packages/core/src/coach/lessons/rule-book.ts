import { spelledAsIn } from "@dugout/memory";
import { type Actor, type Draft, notFound, type Project, type Run, refuse } from "../../kernel/index.ts";
import {
  type FileEdit,
  folderOf,
  Lineage,
  type MemoryState,
  pendingOf,
  printRule,
  projectAt,
  projectFolder,
  type RuleFile,
  readRules,
  readSharedRules,
  rulesFolder,
  type Share,
  tidyPath,
} from "../../memory/index.ts";
import type { ReviewScope } from "../reviews/review-scope.ts";
import { usedRulePaths } from "../sql.ts";
import { wordsOf } from "./likeness.ts";
import { memoryOfRun } from "./memory-of-run.ts";
import { partnersIn } from "./partners.ts";

const NAME_CHARACTERS = 48;

/** Whose rule it is: one agent's, or with no agent the whole roster's. */
export interface Owner {
  project: Project;
  agent: Actor | null;
}

export interface Rule extends RuleFile {
  id: string;
  owner: Owner;
}

/** A review's working copy of the rules of a project's roster and of the CEO. */
export class RuleBook {
  readonly rules: Map<string, Rule>;

  private constructor(
    private readonly draft: Draft,
    private readonly scope: ReviewScope,
    readonly memory: MemoryState,
    /** As they were before this review. */
    readonly stored: ReadonlyMap<string, Rule>,
    /** As the Coach was shown them. */
    private readonly briefed: ReadonlyMap<string, Rule>,
    /** Other projects' rules that this review's agents get, each with the agent here who gets it. */
    readonly shared: ReadonlyMap<string, Rule & { share: Share }>,
  ) {
    this.rules = new Map(stored);
  }

  static async open(draft: Draft, scope: ReviewScope, run: Run): Promise<RuleBook> {
    const { core, directory, project } = draft;
    const { tip } = await pendingOf(draft);
    const atStart = await memoryOfRun(core, run);
    const owners: Owner[] = [null, ...directory.roster(project)].map((agent) => ({ project, agent }));
    if (project.id !== directory.hq.id)
      owners.push(...[null, directory.ceo].map((agent) => ({ project: directory.hq, agent })));
    const read = async (memoryOf: (project: Project) => MemoryState): Promise<Map<string, Rule>> => {
      const rules = new Map<string, Rule>();
      for (const owner of owners) {
        for (const { file: _, ...rule } of await readRules(
          core,
          memoryOf(owner.project),
          owner.project,
          owner.agent,
        ))
          rules.set(rule.id, { ...rule, owner });
      }
      return rules;
    };
    const shared = new Map<string, Rule & { share: Share }>();
    for (const agent of [...scope.agents.filter(({ projectId }) => projectId === project.id), null]) {
      for (const { file: _, ...rule } of await readSharedRules(core, tip, project, agent))
        shared.set(rule.id, { ...rule, owner: { project: projectAt(directory, rule.id) as Project, agent } });
    }
    return new RuleBook(draft, scope, tip, await read(() => tip), await read(atStart), shared);
  }

  /** A path as the Coach typed it, which may start within the task's project. */
  pathOf(typed: string): string {
    const path = tidyPath(typed);
    const whole = path.startsWith("projects/")
      ? path
      : tidyPath(`${projectFolder(this.draft.project)}/${path}`);
    return spelledAsIn(this.memory.tree, whole);
  }

  /** Whom a new rule is for, if this review may teach them. */
  learner(handle: string | null | undefined): Owner {
    const { directory, project } = this.draft;
    if (handle == null) return this.teachable({ project, agent: null });
    const agent =
      directory.agentIn(project, handle) ?? notFound(`agent in ${project.key} with the handle`, handle);
    return this.teachable({ project: directory.project(agent.projectId as string), agent });
  }

  /** A rule that this review may change, as its changes so far have left it: undefined if they have removed it. */
  find(typed: string): Rule | undefined {
    const id = this.pathOf(typed);
    if (this.shared.has(id)) return this.shared.get(id);
    const [stored, briefed] = [this.stored.get(id), this.briefed.get(id)];
    const known = stored ?? briefed;
    if (!known) this.refuseUnknown(id);
    this.teachable(known.owner);
    if (!stored || stored.text !== briefed?.text || stored.cost !== briefed.cost) {
      const what = stored
        ? `written since your briefing, and now reads ${JSON.stringify(stored.text)}`
        : "removed since your briefing";
      refuse("CONFLICT", `${id} has been ${what}. That stands: leave this rule out of your review.`, {
        path: id,
      });
    }
    return this.rules.get(id);
  }

  /** A shared rule's record grows in every project that gets it, but its file changes only in its own. */
  requireOwn(typed: string): void {
    const id = this.pathOf(typed);
    if (this.shared.has(id))
      refuse("FORBIDDEN", `${id} is shared by another project. Here it can only be credited or missed.`, {
        path: id,
      });
  }

  /** For each rule, those from the same mistake whose agents had a part in this task. */
  async partnersOf(rules: Rule[]): Promise<Map<Rule, Rule[]>> {
    if (rules.length === 0) return new Map();
    const { core, directory, project } = this.draft;
    const partners = await partnersIn(core, directory, this.memory, project);
    const involved = ({ owner: { agent } }: Rule): boolean =>
      agent ? this.scope.agents.includes(agent) : project.id !== directory.hq.id;
    return new Map(
      rules.map((rule) => [
        rule,
        (partners.get(rule.id) ?? []).flatMap(({ id }) => this.rules.get(id) ?? []).filter(involved),
      ]),
    );
  }

  /** Named after its first words. No path is used twice, so a rule never inherits another's record. */
  async newPath({ project, agent }: Owner, text: string): Promise<string> {
    const folder = rulesFolder(project, agent);
    const earlier = await this.draft.core.db.query(usedRulePaths({ projectId: project.id }));
    const folders = (await Lineage.of(this.draft.core, folder)).staysOf(folder).map(({ path }) => path);
    const here = earlier
      .filter(({ path }) => folders.includes(folderOf(path)))
      .map(({ path }) => folder + path.slice(folderOf(path).length));
    const taken = new Set([...here.map((path) => path.toLowerCase()), ...this.rules.keys()]);
    const words = wordsOf(text.normalize("NFD").replace(/\p{M}/gu, "")).filter((word) =>
      /^[a-z0-9]+$/.test(word),
    );
    const start = `${words.join("-")}-`.slice(0, NAME_CHARACTERS + 1);
    // One word alone could be a name that Windows keeps for a device.
    const name = /^.+-.+(?=-)/.exec(start)?.[0] ?? "rule";
    for (let count = 1; ; count++) {
      const path = `${folder}/${name}${count > 1 ? `-${count}` : ""}.md`;
      if (!taken.has(path)) return path;
    }
  }

  /** The files whose rules differ from the stored ones. */
  edits(): FileEdit[] {
    return [...new Set([...this.stored.keys(), ...this.rules.keys()])].flatMap((path) => {
      const [before, after] = [this.stored.get(path), this.rules.get(path)].map(
        (rule) => rule && printRule(rule),
      );
      return before === after || this.shared.has(path) ? [] : [{ path, content: after ?? null }];
    });
  }

  private teachable(owner: Owner): Owner {
    const { directory } = this.draft;
    const { project, agent } = owner;
    if (agent === directory.coach || (!agent && project.id === directory.hq.id))
      refuse(
        "FORBIDDEN",
        "The Coach does not write its own rules, and gets those of HQ's roster too. Leave this one out.",
      );
    if (!agent || this.scope.agents.includes(agent)) return owner;
    const involved = this.scope.agents.map(({ handle }) => `@${handle}`).join(", ") || "nobody";
    refuse(
      "FORBIDDEN",
      `@${agent.handle} had no part in this task. Change only the rules of those who had: ${involved}.`,
    );
  }

  private refuseUnknown(id: string): never {
    const { directory, project } = this.draft;
    const here =
      id.startsWith(`${projectFolder(project)}/`) ||
      folderOf(id) === rulesFolder(directory.hq, directory.ceo);
    if (here && !this.memory.tree.file(id))
      refuse("NOT_FOUND", `There is no rule ${JSON.stringify(id)}. Give its path as the briefing does.`, {
        path: id,
      });
    refuse("FORBIDDEN", `${JSON.stringify(id)} is no learned rule of this team. Leave it out.`, { path: id });
  }
}
