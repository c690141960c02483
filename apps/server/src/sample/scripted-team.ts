import { Dugout, type Run } from "@dugout/client";
import type { VariablesOf } from "@dugout/client/graphql";
import * as documents from "./documents.ts";

export const FINISHED_NAME = "Sample (scripted)";

interface Member {
  id: string;
  name: string;
  tokenId: string;
  client: Dugout;
}

type Review = VariablesOf<typeof documents.submitReview>["input"];

export interface CoachCommit {
  oid: string;
  message: string;
  files: { path: string; patch: string }[];
}

/**
 * A new project whose agents follow a script until `dismiss`. All that it changes lies within that
 * project, so the rest of the instance, and the Coach above all, is right wherever the script is cut off.
 */
export class ScriptedTeam {
  private readonly members = new Map<string, Member>();

  private constructor(
    private readonly url: string,
    private readonly admin: Dugout,
    readonly key: string,
    private readonly dailyRunLimit: number,
  ) {}

  static async hire(url: string, admin: Dugout, key: string): Promise<ScriptedTeam> {
    const input = { key, name: "Sample (scripted, unfinished)", template: "software" };
    const { createProject: project } = await admin.request(documents.createProject, { input });
    const team = new ScriptedTeam(url, admin, key, project.dailyRunLimit);
    for (const { id, handle, name } of project.agents) {
      await admin.request(documents.updateAgent, {
        input: { agent: id, name: `${name} (scripted)`, runtime: "EXTERNAL" },
      });
      const { createToken: token } = await admin.request(documents.createToken, { actor: id });
      team.members.set(handle, {
        id,
        name,
        tokenId: token.id,
        client: new Dugout({ url, token: token.secret }),
      });
    }
    return team;
  }

  async file(title: string, description: string): Promise<string> {
    const input = { project: this.key, assignee: "engineer", title, description };
    return (await this.admin.request(documents.createTask, { input })).createTask.key;
  }

  /** One run, on this task only: a subscription would also bring the script whatever a person files here. */
  async turn<T>(handle: string, task: string, act: (run: Run) => Promise<T>): Promise<T> {
    let result: T | undefined;
    await (this.members.get(handle) as Member).client.start(task, async (run) => {
      await run.log("This run follows the sample's script. No model is called.");
      result = await act(run);
    });
    return result as T;
  }

  /** The reviewer finishes the task, and the script reviews it in the Coach's place. */
  async finish(task: string, verdict: string, review: Review): Promise<CoachCommit | null> {
    await this.turn("reviewer", task, async (run) => {
      // With no budget the project's reviews wait, so a Coach that has a real model spends nothing on this one.
      await this.setBudget(0);
      await run.comment(verdict);
      await run.updateTask({ status: "DONE" });
    });
    const { claimReview: claim } = await this.admin.request(documents.claimReview, { task });
    const coach = new Dugout({ url: this.url, token: claim.token });
    const { submitReview: submitted } = await coach.request(documents.submitReview, { input: review });
    await this.setBudget(this.dailyRunLimit);
    return submitted.commit;
  }

  /** Leaves an ordinary project, whose agents work as soon as there is a credential. */
  async dismiss(): Promise<void> {
    for (const { id, name, tokenId } of this.members.values()) {
      await this.admin.request(documents.revokeToken, { id: tokenId });
      await this.admin.request(documents.updateAgent, { input: { agent: id, name, runtime: "MODEL" } });
    }
    await this.admin.request(documents.updateProject, { input: { project: this.key, name: FINISHED_NAME } });
  }

  private async setBudget(dailyRunLimit: number): Promise<void> {
    await this.admin.request(documents.updateProject, { input: { project: this.key, dailyRunLimit } });
  }
}
