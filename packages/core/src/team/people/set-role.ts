import { z } from "zod";
import {
  type Actor,
  type Draft,
  findPerson,
  findProject,
  newId,
  type Project,
  projectOperation,
  type Role,
  reference,
  refuse,
} from "../../kernel/index.ts";

export const roleInput = z.enum(["VIEWER", "MEMBER", "ADMIN"]).nullish();

export const setRole = projectOperation({
  input: z.object({ project: reference, person: reference, role: roleInput }),
  project: ({ viewer }, input) => findProject(viewer, input.project),
  permit: "administer",
  handle(draft, { person, role }): Project {
    giveRole(draft, draft.project, findPerson(draft.viewer, person), role ?? null);
    return draft.project;
  },
});

export function giveRole(draft: Draft, project: Project, person: Actor, role: Role | null): void {
  const { directory } = draft;
  if (project.id === directory.hq.id)
    refuse("FORBIDDEN", "HQ is for global admins only. Make the person one, or choose another project.");
  const held = directory.rows.memberships.find(
    (each) => each.projectId === project.id && each.personId === person.id,
  );
  if (held && role) draft.update("Membership", held, { role });
  else if (held) draft.delete("Membership", held);
  else if (role)
    draft.insert("Membership", { id: newId(), projectId: project.id, personId: person.id, role });
  if (held) draft.followUp(project.id, "passOnItems", { personId: person.id });
}
