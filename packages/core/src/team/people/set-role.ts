import { z } from "zod";
import {
  findPerson,
  findProject,
  newId,
  type Project,
  projectOperation,
  reference,
  refuse,
} from "../../kernel/index.ts";

export const setRole = projectOperation({
  input: z.object({
    project: reference,
    person: reference,
    role: z.enum(["VIEWER", "MEMBER", "ADMIN"]).nullish(),
  }),
  project: ({ viewer }, input) => findProject(viewer, input.project),
  permit: "administer",
  handle(draft, { role, ...input }): Project {
    const { directory, project } = draft;
    if (project === directory.hq)
      refuse("FORBIDDEN", "HQ is for global admins only. Make the person one, or choose another project.");
    const person = findPerson(draft.viewer, input.person);
    const held = directory.rows.memberships.find(
      (each) => each.projectId === project.id && each.personId === person.id,
    );
    if (held && role) draft.update("Membership", held, { role });
    else if (held) draft.delete("Membership", held);
    else if (role)
      draft.insert("Membership", { id: newId(), projectId: project.id, personId: person.id, role });
    if (held) draft.followUp(project.id, "passOnItems", { personId: person.id });
    return project;
  },
});
