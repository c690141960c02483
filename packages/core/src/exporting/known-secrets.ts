import { type Core, type Directory, type Project, unseal } from "../kernel/index.ts";
import { instanceSecrets, type Mask, maskOf } from "../runs/index.ts";
import { grantsOf, repositoriesOf } from "../workspaces/index.ts";

/** A shorter value, such as "production", is a setting, and masking it would garble ordinary sentences. */
const SHORTEST_SECRET = 12;

/** An export holds no stored secret. This takes out those that somebody has pasted into a text. */
export async function maskOfProject(core: Core, directory: Directory, project: Project): Promise<Mask> {
  const grants = await Promise.all(directory.roster(project).map((agent) => grantsOf(core, agent)));
  const holders = [
    ...(await repositoriesOf(core, [project.id])),
    ...(await core.db.prisma.memoryMirror.findMany()),
    ...grants.flatMap(({ mcpServers }) => mcpServers),
  ];
  const sealed = [
    ...holders.map(({ sealedToken }) => sealedToken),
    ...grants.flatMap(({ secrets }) => Object.values(secrets)),
  ];
  const opened = sealed.flatMap((each) => {
    try {
      return each ? unseal(core, each) : [];
    } catch {
      // It was stored under another secret key, so nobody here can know it.
      return [];
    }
  });
  return maskOf(
    [...instanceSecrets(core, directory), ...opened].filter(({ length }) => length >= SHORTEST_SECRET),
  );
}
