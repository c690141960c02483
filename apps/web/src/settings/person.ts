import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";

export const Person = graphql(
  `fragment Person on Person { __typename id handle name email active globalAdmin }`,
);

export type Person = ResultOf<typeof Person>;

export const UpdatePerson = graphql(
  `mutation UpdatePerson($input: UpdatePersonInput!) { updatePerson(input: $input) { ...Person } }`,
  [Person],
);

export const SetRole = graphql(`
  mutation SetRole($project: String!, $person: ID!, $role: Role) {
    setRole(project: $project, person: $person, role: $role) { id members { role person { id } } }
  }
`);

export const roles: Record<Enum<"Role">, { label: string; hint: string }> = {
  VIEWER: { label: "Viewer", hint: "Reads everything in the project." },
  MEMBER: { label: "Member", hint: "Files and steers tasks, and writes documents." },
  ADMIN: { label: "Admin", hint: "Also changes agents, prompts, roles and budgets." },
};

export const roleOptions = Object.entries(roles).map(([value, { label }]) => ({
  value: value as Enum<"Role">,
  label,
}));

export function standingOf(person: {
  globalAdmin: boolean;
  memberships: { role: Enum<"Role">; project: { name: string } }[];
}): string {
  if (person.globalAdmin) return "Global admin";
  const held = person.memberships.map(({ project, role }) => `${roles[role].label} of ${project.name}`);
  return held.join(", ") || "In no project yet";
}
