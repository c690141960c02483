import { addToInboxes, closeInboxItems } from "../board/index.ts";
import { type Core, type Credential, type Draft, secondsAfter, write } from "../kernel/index.ts";
import { pausedUntil, reportAbsentAgents, serveWakes } from "../runs/index.ts";

type Connection = Pick<Credential, "provider" | "baseUrl" | "sealedKey" | "model">;

export function sameConnection(a: Connection, b: Connection): boolean {
  return (["provider", "baseUrl", "sealedKey", "model"] as const).every((field) => a[field] === b[field]);
}

/** Takes the credential out of service, with one inbox item however many runs meet the fault. */
export async function recordFault(core: Core, used: Credential, fault: string): Promise<void> {
  await ifUnchanged(core, used, (draft, credential) => {
    if (credential.fault !== null) return;
    const fallback = draft.directory.inService(credential).find(({ id }) => id !== credential.id);
    draft.update("Credential", credential, { fault });
    const meanwhile = fallback ? `use its fallback "${fallback.name}", where they can,` : "are disconnected";
    addToInboxes(
      draft,
      draft.directory.adminsOf(draft.project).filter((person) => person.globalAdmin),
      {
        kind: "PROBLEM",
        subjectId: credential.id,
        text: `The agents on the credential "${credential.name}" ${meanwhile} until it is changed or passes a check. ${fault}`,
      },
    );
  });
  await serveWakes(core);
  await reportAbsentAgents(core);
}

/** No run starts on the credential for this long. */
export function recordRateLimit(core: Core, used: Credential, seconds: number): Promise<void> {
  return ifUnchanged(core, used, (draft, credential) => {
    const until = secondsAfter(draft.now, seconds);
    if ((pausedUntil(credential, draft.now) ?? draft.now) < until)
      draft.update("Credential", credential, { rateLimitedUntil: until, rateLimitedAt: draft.now });
  });
}

export function recordRecovery(core: Core, used: Credential): Promise<void> {
  return ifUnchanged(core, used, async (draft, credential) =>
    draft.update("Credential", credential, await clearFault(draft, credential)),
  );
}

/** Closes the fault's inbox item, and returns the change that clears it. */
export async function clearFault(
  draft: Draft,
  credential: Credential,
): Promise<Pick<Credential, "fault" | "rateLimitedUntil">> {
  await closeInboxItems(draft, credential.id, ["PROBLEM"]);
  return { fault: null, rateLimitedUntil: null };
}

/** What a provider said of an old key must not be held against the one that has replaced it. */
async function ifUnchanged(
  core: Core,
  used: Credential,
  change: (draft: Draft, credential: Credential) => unknown,
): Promise<void> {
  await write(core, (await core.directories.known()).hq.id, async (draft) => {
    const credential = draft.directory.credentials.get(used.id);
    if (credential && sameConnection(credential, used)) await change(draft, credential);
  });
}
