import type { Row } from "@dugout/core/kernel";
import {
  commitsBehind,
  findMemoryMirror,
  pushMemoryMirror,
  removeMemoryMirror,
  setMemoryMirror,
} from "@dugout/core/workspaces";
import { builder } from "../builder.ts";

const MirrorType = builder.objectRef<Row<"MemoryMirror">>("MemoryMirror").implement({
  description: "The Git remote to which the whole memory is pushed. Its token can be written and never read.",
  fields: (t) => ({
    id: t.exposeID("id"),
    url: t.exposeString("url"),
    branch: t.exposeString("branch"),
    username: t.exposeString("username", { nullable: true }),
    hasToken: t.boolean({ resolve: ({ sealedToken }) => sealedToken !== null }),
    pushedOid: t.exposeString("pushedOid", {
      nullable: true,
      description: "The newest commit that it has taken.",
    }),
    pushedAt: t.expose("pushedAt", { type: "DateTime", nullable: true }),
    commitsBehind: t.int({ resolve: (mirror, _, { core }) => commitsBehind(core, mirror) }),
    problem: t.exposeString("problem", {
      nullable: true,
      description: "Why the last push failed, with the fix.",
    }),
    retryAt: t.field({
      type: "DateTime",
      nullable: true,
      resolve: ({ problem, notBefore }) => (problem ? notBefore : null),
    }),
  }),
});

builder.queryField("memoryMirror", (t) =>
  t.field({
    type: MirrorType,
    nullable: true,
    description: "For global admins.",
    resolve: (_, __, caller) => findMemoryMirror(caller),
  }),
);

const MirrorInput = builder.inputType("SetMemoryMirrorInput", {
  fields: (t) => ({
    url: t.string({ required: true, description: "https, http, ssh or a folder on the server." }),
    branch: t.string({ description: "By default main." }),
    token: t.string({ description: "Absent keeps it while the host stays the same, and null removes it." }),
    username: t.string({ description: "Where the remote wants one with the token." }),
  }),
});

builder.mutationFields((t) => ({
  setMemoryMirror: t.field({
    type: MirrorType,
    description: "Tries the remote first, and is refused with the cause if it would not take the memory.",
    args: { input: t.arg({ type: MirrorInput, required: true }) },
    resolve: (_, { input }, caller) => setMemoryMirror(caller, input),
  }),
  pushMemoryMirror: t.field({
    type: MirrorType,
    nullable: true,
    description: "Pushes now. A failure is in the answer's `problem`.",
    resolve: (_, __, caller) => pushMemoryMirror(caller, {}),
  }),
  removeMemoryMirror: t.boolean({
    description: "Stops mirroring, and leaves the remote as it is. False if there was no mirror.",
    resolve: (_, __, caller) => removeMemoryMirror(caller, {}),
  }),
}));
