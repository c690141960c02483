import type { Identity } from "@dugout/memory";
import type { Actor, Directory, Viewer } from "../../kernel/index.ts";

/** The addresses that Dugout makes up end in this. No mail can reach them. */
const OWN_DOMAIN = "dugout.invalid";
export const SERVER: Identity = { name: "Dugout", email: `server@${OWN_DOMAIN}` };

export const MAX_MESSAGE = 20_000;

const CLAIM = /^[ \t]*(task|run|proposal|reverts|author|[\w-]+-by)[ \t]*:|^---|^# -+ >8/i;

/** The address is made from the handle, so that it names one actor whatever they call themselves. */
export function identityOf(directory: Directory, actor: Actor | null): Identity {
  if (!actor) return SERVER;
  const group = actor.projectId ? `${directory.project(actor.projectId).key.toLowerCase()}.agents` : "people";
  return { name: actor.name, email: `${actor.handle}@${group}.${OWN_DOMAIN}` };
}

/** A line of the author's that would read as one of Dugout's trailers, or hide them from Git, is quoted. */
export function commitMessage(text: string, trailers: Record<string, string | null | undefined>): string {
  const lines = text
    .split(/\r\n|[\n\r\v\f\x85\u2028\u2029]/)
    .map((line) => line.replace(/(?!\t)\p{Cc}/gu, "").trimEnd())
    .join("\n")
    .trim()
    .split("\n");
  const own = lines.map((line) => (CLAIM.test(line) ? `> ${line}` : line)).join("\n") || "Change the memory";
  const added = Object.entries(trailers).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : []));
  return added.length > 0 ? `${own}\n\n${added.join("\n")}` : own;
}

/** Whether a name or an address in a pushed commit is the server's, or belongs to one of `among` who is not the pusher. */
export function posesAsAnother(
  { actor, directory }: Viewer,
  { name, email }: Identity,
  among: Actor[],
): boolean {
  const fold = (text: string): string =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, "");
  const [called, address] = [fold(name), email.trim().toLowerCase()];
  const answersTo = (other: Actor): boolean =>
    called !== "" && [fold(other.name), fold(other.handle)].includes(called);
  const isOwnAddress = [actor.email?.toLowerCase(), identityOf(directory, actor).email].includes(address);
  const others = among.filter((other) => other.id !== actor.id);
  if (
    !isOwnAddress &&
    (address.includes(OWN_DOMAIN) || others.some((other) => other.email?.toLowerCase() === address))
  )
    return true;
  // Two people may share a name, and then the address tells them apart.
  const namesakes = others.filter((other) => answersTo(other) && !(isOwnAddress && other.kind === "PERSON"));
  return !answersTo(actor) && (namesakes.length > 0 || called === fold(SERVER.name));
}
