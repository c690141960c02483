import { type Core, write } from "../kernel/index.ts";
import type { Remote } from "./machine.ts";
import { locateOnForge } from "./repository-input.ts";

/** Stores a renamed repository's new address, since the forge points there only until the old name is taken again. */
export async function followRename(core: Core, { repository, forge }: Remote): Promise<void> {
  const renamed = await forge?.renamedTo();
  if (!renamed || !/^[\w.-]+(\/[\w.-]+)+$/.test(renamed)) return;
  const { owner, repo } = locateOnForge(repository.url, repository.forge, repository.apiUrl);
  const at = repository.url.lastIndexOf(`${owner}/${repo}`);
  if (at < 0) return;
  const url = repository.url.slice(0, at) + renamed + repository.url.slice(at + `${owner}/${repo}`.length);
  await write(core, repository.projectId, async (draft) => {
    const stored = await draft.row("CodeRepository", repository.id);
    if (stored?.url === repository.url) draft.update("CodeRepository", stored, { url });
  });
}
