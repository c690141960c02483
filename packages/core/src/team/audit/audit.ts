import {
  type Actor,
  type AuditArea,
  type AuditEntry,
  type Caller,
  type Core,
  type Draft,
  newId,
  type Page,
  type PageRequest,
  type Prisma,
  permitBoard,
  permitGlobalAdmin,
  plainHandle,
  readPage,
  type Viewer,
  type Where,
} from "../../kernel/index.ts";

/** Records what the write's actor did, as part of the write. */
export function audit(draft: Draft, area: AuditArea, text: string, project: string | null = null): void {
  const by = { actor: draft.actor?.handle ?? null, token: draft.viewer ? tokenName(draft.viewer) : null };
  draft.insert("AuditEntry", { id: newId(), at: draft.now, area, ...by, project, text });
}

function tokenName({ actor, token, sessionId, runner }: Viewer): string | null {
  if (token) return token.name;
  return actor.kind === "PERSON" && !sessionId && !runner ? "DUGOUT_ADMIN_TOKEN" : null;
}

/** Signing in takes no project's turn. Await this before the browser is given its cookie, or make it part of a transaction. */
export function auditSignIn({ db, clock }: Core, person: Actor, text: string): Prisma.PrismaPromise<unknown> {
  const data = { id: newId(), at: clock.now(), area: "SIGN_IN", actor: person.handle, text } as const;
  return db.prisma.auditEntry.createMany({ data });
}

export interface AuditFilter {
  area?: AuditArea | null | undefined;
  actor?: string | null | undefined;
  project?: string | null | undefined;
  text?: string | null | undefined;
  since?: Date | null | undefined;
  until?: Date | null | undefined;
}

/** Newest first, for global admins. Their read-only token will do, so that a collector needs no more. */
export function readAuditLog(
  { core, viewer }: Caller,
  request: AuditFilter & PageRequest,
): Promise<Page<AuditEntry>> {
  permitBoard(viewer);
  permitGlobalAdmin(
    viewer.token?.projectId ? viewer : { ...viewer, actor: viewer.directory.actor(viewer.actor.id) },
  );
  const { area, actor, project, text, since, until } = request;
  const where: Where<"AuditEntry"> = {
    area: area ?? undefined,
    actor: actor ? plainHandle(actor) : undefined,
    project: project?.trim().toUpperCase() || undefined,
    text: text ? { contains: text.trim().replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } : undefined,
    at: { gte: since ?? undefined, lt: until ?? undefined },
  };
  return readPage(core.db, "AuditEntry", { where, key: "id", newestFirst: true }, request);
}
