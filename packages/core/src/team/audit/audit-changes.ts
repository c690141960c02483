import { isDeepStrictEqual } from "node:util";
import type { Actor, AuditArea, Draft, Row, TableWithId } from "../../kernel/index.ts";
import { audit } from "./audit.ts";

type Columns = Record<string, unknown> & { id: string };

interface Subject {
  area: AuditArea;
  /** As it follows "Added" or "Changed". */
  name: string;
  projectId?: string | null;
}

interface Watched<T extends TableWithId> {
  subject(row: Row<T>, handleOf: (id: string) => string): Subject;
  /** What the server keeps for itself, or the subject's name already says. */
  quiet?: (keyof Row<T>)[];
  /** The texts, lists and objects whose values may be shown. Any other may hold a secret, so only its name is. */
  shown?: (keyof Row<T>)[];
  /** Collections of which only the members' names may be shown. */
  keyed?: (keyof Row<T>)[];
}

const watched: { [T in TableWithId]?: Watched<T> } = {
  Actor: {
    subject: ({ kind, handle, projectId }) =>
      kind === "PERSON"
        ? { area: "PEOPLE", name: `@${handle}` }
        : { area: "AGENTS", name: `the agent @${handle}`, projectId },
    quiet: ["kind", "costLevel"],
    shown: ["handle", "name", "email", "runtime", "model", "program"],
  },
  Identity: {
    subject: ({ personId }, handleOf) => ({
      area: "SIGN_IN",
      name: `single sign-on for ${handleOf(personId)}`,
    }),
    quiet: ["personId"],
    shown: ["issuer", "subject"],
  },
  Membership: {
    subject: ({ personId, projectId }, handleOf) => ({
      area: "ROLES",
      name: `the role of ${handleOf(personId)}`,
      projectId,
    }),
    quiet: ["personId"],
    shown: ["role"],
  },
  Token: {
    subject: ({ name, actorId, projectId }, handleOf) => ({
      area: "TOKENS",
      name: `the token “${name}” of ${handleOf(actorId)}`,
      projectId,
    }),
    quiet: ["actorId", "name", "hash", "lastUsedAt"],
  },
  Runner: {
    subject: ({ name, ownerId }, handleOf) => ({
      area: "TOKENS",
      name: `the runner “${name}” of ${handleOf(ownerId)}`,
    }),
    quiet: [
      "ownerId",
      "name",
      "tokenHash",
      "machine",
      "programs",
      "limits",
      "session",
      "online",
      "lastContactAt",
    ],
  },
  Credential: {
    subject: ({ name }) => ({ area: "CREDENTIALS", name: `the credential “${name}”` }),
    quiet: ["fault", "rateLimitedUntil", "rateLimitedAt"],
    shown: ["name", "provider", "model", "baseUrl"],
  },
  Grant: {
    subject: ({ id }, handleOf) => ({ area: "GRANTS", name: `the grants of ${handleOf(id)}` }),
    keyed: ["hosts", "downloadOnlyHosts", "secrets", "mcpServers"],
  },
  CodeRepository: {
    subject: ({ name, projectId }) => ({ area: "REPOSITORIES", name: `the repository “${name}”`, projectId }),
    shown: ["url", "forge", "apiUrl", "defaultBranch"],
  },
  SetupCommand: { subject: () => ({ area: "REPOSITORIES", name: "the set-up command" }) },
  MergeRules: {
    subject: () => ({ area: "REPOSITORIES", name: "the rules for checks and merging" }),
    shown: ["mergeMethod"],
  },
  IssueWatch: {
    subject: () => ({ area: "REPOSITORIES", name: "the label that makes an issue a task" }),
    quiet: ["problem"],
    shown: ["label"],
  },
  MemoryMirror: {
    subject: () => ({ area: "REPOSITORIES", name: "the memory's mirror" }),
    quiet: ["pushedOid", "pushedAt", "problem", "failures", "notBefore"],
    shown: ["url", "branch"],
  },
  Project: {
    subject: ({ id, key }) => ({ area: "PROJECTS", name: `the project ${key}`, projectId: id }),
    quiet: ["key", "budgetLevel", "costLevel", "trialsSince", "scriptedModelUrl"],
    shown: ["name", "timeZone", "limits"],
  },
  Webhook: {
    subject: ({ origin, projectId }) => ({ area: "WEBHOOKS", name: `the webhook to ${origin}`, projectId }),
    quiet: ["origin"],
    shown: ["name", "format"],
  },
};

const auditedTables = Object.keys(watched) as TableWithId[];
const verbs = { insert: "Added", update: "Changed", delete: "Removed" };

/** It reads the write's own effects, so no operation can change these tables and forget to say so. */
export function auditChanges(draft: Draft): Promise<void> | undefined {
  return auditedTables.some((table) => draft.effects.touches(table)) ? describeChanges(draft) : undefined;
}

async function describeChanges(draft: Draft): Promise<void> {
  const { directory } = draft;
  const actorOf = (id: string): Actor | undefined =>
    directory.actors.get(id) ?? draft.findAdded("Actor", { id })[0];
  const handleOf = (id: string): string => `@${actorOf(id)?.handle}`;
  const labelOf = (id: string): string | undefined =>
    actorOf(id)
      ? handleOf(id)
      : ((directory.credentials.get(id) ?? directory.runners.get(id) ?? draft.findAdded("Runner", { id })[0])
          ?.name ?? directory.projects.get(id)?.key);

  for (const { table, kind, columns, rows } of draft.effects.grouped()) {
    const rules = watched[table as TableWithId] as Watched<TableWithId> | undefined;
    if (!rules) continue;
    const ordinary = kind === "insert" ? ["handle", "maxConcurrentRuns"] : [];
    const quiet = ["id", "projectId", "createdAt", ...ordinary, ...(rules.quiet ?? [])];
    if (kind === "update" && columns.every((column) => quiet.includes(column))) continue;
    const ids = kind === "insert" ? [] : (rows as Columns[]).map(({ id }) => id);
    const stored = await draft.core.db.byIds(table as TableWithId, ids);

    for (const row of rows as Columns[]) {
      const before = stored.get(row.id) as Columns | undefined;
      const subject = rules.subject({ ...before, ...row } as never, handleOf);
      const changed = (kind === "insert" ? Object.keys(row).filter((column) => isSet(row[column])) : columns)
        .filter((column) => !quiet.includes(column) && !isDeepStrictEqual(before?.[column], row[column]))
        .map((column) => describe(rules, column, before?.[column], row[column], labelOf));
      if (kind !== "delete" && changed.length === 0 && subject.area !== "TOKENS") continue;
      const projectId = subject.projectId ?? actorOf(row.id)?.projectId ?? draft.project.id;
      const project = directory.projects.get(projectId) ?? draft.findAdded("Project", { id: projectId })[0];
      const key = project === directory.hq && !subject.projectId ? undefined : project?.key;
      audit(
        draft,
        subject.area,
        `${verbs[kind]} ${subject.name}${changed.length > 0 ? `: ${changed.join(", ")}` : ""}.`,
        key,
      );
    }
  }
}

function byName(value: unknown): unknown {
  return Array.isArray(value) ? Object.fromEntries(value.map((each) => [each.name ?? each, each])) : value;
}

function isSet(value: unknown): boolean {
  return typeof value === "object" && !(value instanceof Date)
    ? Object.keys(value ?? {}).length > 0
    : Boolean(value);
}

/** "daily run limit 100 → 5", or for a secret "key set". */
function describe(
  rules: Watched<TableWithId>,
  column: string,
  before: unknown,
  after: unknown,
  labelOf: (id: string) => string | undefined,
): string {
  const name = column
    .replace(/^sealed|Id(?=s?$)/g, "")
    .replace(/(?<=.)[A-Z]/g, " $&")
    .toLowerCase();
  if (rules.keyed?.includes(column as never)) {
    const [old, present] = [before ?? {}, after].map(byName) as [Columns, Columns];
    const keys = Object.keys({ ...old, ...present }).filter(
      (key) => !isDeepStrictEqual(old[key], present[key]),
    );
    const parts = {
      set: keys.filter((key) => key in present),
      removed: keys.filter((key) => !(key in present)),
    };
    const said = Object.entries(parts).flatMap(([verb, names]) =>
      names.length > 0 ? `${names.join(", ")} ${verb}` : [],
    );
    return `${name} ${said.join(" and ")}`;
  }
  const inWords = (value: unknown): string | undefined => {
    if (value === null) return "none";
    if (value instanceof Date) return value.toISOString();
    if (typeof value === "boolean") return value ? "on" : "off";
    if (typeof value === "number") return String(value);
    if (column.endsWith("Id")) return labelOf(value as string);
    if (column.endsWith("Ids")) return (value as string[]).map(labelOf).join(", ") || "none";
    if (!rules.shown?.includes(column as never)) return undefined;
    return typeof value === "string" ? value.replace(/(?<=:\/\/)[^/]*@/, "") : JSON.stringify(value);
  };
  const values = (before === undefined ? [after] : [before, after]).map(inWords);
  return `${name} ${values.includes(undefined) ? (after === null ? "removed" : "set") : values.join(" → ")}`;
}
