import { addActor, type Core, HQ_KEY, write } from "../../kernel/index.ts";
import { insertHq } from "../sql.ts";
import { newProject, staff } from "./create-project.ts";
import { hqTemplate } from "./templates.ts";

/** Gives a new database its HQ, CEO, Coach and first admin. Safe to repeat, and for several nodes at once. */
export async function foundInstance(core: Core): Promise<void> {
  if ((await core.directories.fresh()).actors.size > 0) return;

  // A write takes its turn on a project's sequence, so HQ's own rows cannot come from one.
  const hq = newProject(HQ_KEY, "Headquarters", core.clock.now());
  await core.db.query(insertHq({ project: JSON.stringify(hq) }));

  await write(core, (await core.directories.fresh()).hq.id, async (draft) => {
    if (draft.directory.actors.size > 0) return;
    addActor(draft, { kind: "PERSON", handle: "owner", name: "Owner", globalAdmin: true });
    await staff(draft, draft.project, await hqTemplate(core));
  });
}
