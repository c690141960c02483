import { createPerson, setRole, updatePerson } from "@dugout/core/team";
import { asInput, builder } from "../builder.ts";
import { ProjectType } from "../projects/project.ts";
import { PersonType } from "./actor.ts";
import { RoleType } from "./people.ts";

const CreatePersonInput = builder.inputType("CreatePersonInput", {
  fields: (t) => ({
    handle: t.string({ required: true }),
    name: t.string({ required: true }),
    email: t.string({ required: true }),
    globalAdmin: t.boolean(),
  }),
});

const UpdatePersonInput = builder.inputType("UpdatePersonInput", {
  description: "People may change their own name. The rest is for global admins, of whom one always remains.",
  fields: (t) => ({
    person: t.id({ required: true }),
    handle: t.string(),
    name: t.string(),
    email: t.string(),
    globalAdmin: t.boolean(),
    active: t.boolean({
      description: "False locks the person out and revokes their tokens. Their words stay.",
    }),
  }),
});

builder.mutationFields((t) => ({
  updatePerson: t.field({
    type: PersonType,
    description: "Changes a person's details, or deactivates them.",
    args: { input: t.arg({ type: UpdatePersonInput, required: true }) },
    resolve: (_, { input }, caller) => updatePerson(caller, asInput(input)),
  }),
  createPerson: t.field({
    type: PersonType,
    description: "Adds a person, who gets in by a sign-in link. For global admins.",
    args: { input: t.arg({ type: CreatePersonInput, required: true }) },
    resolve: (_, { input }, caller) => createPerson(caller, input),
  }),
  setRole: t.field({
    type: ProjectType,
    description: "Without a role, takes the person out of the project.",
    args: {
      project: t.arg.string({ required: true }),
      person: t.arg.id({ required: true }),
      role: t.arg({ type: RoleType }),
    },
    resolve: (_, args, caller) => setRole(caller, args),
  }),
}));
