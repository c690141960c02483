import { possibleReviewers } from "@dugout/core/board";
import { Role } from "@dugout/core/enums";
import { listPeople, type Member, membershipsOf, membersOf, mentionable } from "@dugout/core/team";
import { builder } from "../builder.ts";
import { ProjectType } from "../projects/project.ts";
import { ActorType, PersonType } from "./actor.ts";

export const RoleType = builder.enumType(Role, { name: "Role" });

const MemberType = builder.objectRef<Member>("Member").implement({
  fields: (t) => ({
    project: t.expose("project", { type: ProjectType }),
    person: t.expose("person", { type: PersonType }),
    role: t.expose("role", { type: RoleType }),
  }),
});

builder.objectFields(PersonType, (t) => ({
  email: t.string({
    nullable: true,
    description: "Shown to global admins only.",
    resolve: (person, _, { viewer }) => (viewer.actor.globalAdmin ? person.email : null),
  }),
  active: t.boolean({ resolve: (person) => !person.retiredAt }),
  memberships: t.field({
    type: [MemberType],
    description: "In the projects that the viewer can see.",
    resolve: (person, _, { viewer }) => membershipsOf(viewer, person),
  }),
}));

builder.prismaObjectFields("Project", (t) => ({
  members: t.field({
    type: [MemberType],
    description: "Everybody who can see it. Global admins are admins of every project.",
    resolve: (project, _, { viewer }) => membersOf(viewer.directory, project),
  }),
  reviewers: t.field({
    type: [ActorType],
    description: "Whom a task can name as its reviewer.",
    resolve: (project, _, { viewer }) => possibleReviewers(viewer.directory, project),
  }),
  mentionable: t.field({
    type: [ActorType],
    description: "Whom a comment can mention, besides `@admin`.",
    resolve: (project, _, { viewer }) => mentionable(viewer.directory, project),
  }),
}));

builder.queryFields((t) => ({
  people: t.field({
    type: [PersonType],
    description: "For admins. Only global admins are shown deactivated people.",
    args: { includeDeactivated: t.arg.boolean({ defaultValue: false }) },
    resolve: (_, args, { viewer }) => listPeople(viewer, args.includeDeactivated ?? false),
  }),
}));
