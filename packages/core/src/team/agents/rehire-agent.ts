import { z } from "zod";
import { type Actor, newHandle, projectOperation, reference, requireFreeHandle } from "../../kernel/index.ts";
import { memoryAt, shareAt } from "../../memory/index.ts";
import { commitRoster, copyFolder } from "./commit-roster.ts";
import { findAgent, projectOfAgent } from "./find-agent.ts";

/** Brings a retired agent back with the instructions and rules that it left with. `handle` is for where its own is taken. */
export const rehireAgent = projectOperation({
  input: z.object({ agent: reference, handle: newHandle.nullish() }),
  project: ({ viewer }, input) => projectOfAgent(viewer.directory, findAgent(viewer, input.agent)),
  permit: "administer",
  async handle(draft, input): Promise<Actor> {
    const { core, project } = draft;
    const agent = findAgent(draft.viewer, input.agent);
    if (!agent.retiredAt) return agent;
    const handle = input.handle ?? agent.handle;
    requireFreeHandle(draft, handle, project);
    // The last commit about it is its retirement, which removed its folder.
    const retirement = await core.db.prisma.commit.findFirstOrThrow({
      where: { projectId: project.id, agentId: agent.id },
      orderBy: { number: "desc" },
      select: { number: true },
    });
    const before = await core.db.prisma.commit.findUniqueOrThrow({
      where: { number: retirement.number - 1 },
      select: { oid: true },
    });
    const left = await copyFolder(draft, await memoryAt(core, before.oid), agent, handle);
    // Other projects' admins could not end a share while it was away, so none comes back unasked.
    const files = left.filter(({ path }) => !shareAt(path));
    await commitRoster(draft, agent, { message: `Rehire @${handle}`, joins: { handle, files } });
    return draft.update("Actor", agent, { handle, retiredAt: null, managerId: null });
  },
});
