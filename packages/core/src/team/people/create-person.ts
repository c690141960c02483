import { z } from "zod";
import {
  type Actor,
  addActor,
  type Draft,
  globalOperation,
  line,
  newHandle,
  refuse,
  requireFreeHandle,
  text,
  textLimits,
} from "../../kernel/index.ts";

export const emailAddress = text(254)
  .trim()
  .toLowerCase()
  .regex(z.regexes.unicodeEmail, "is not a mail address. Give one like name@example.com");

export function requireFreeAddress({ directory }: Draft, email: string): void {
  if (directory.rows.actors.some((actor) => actor.email === email)) {
    refuse("CONFLICT", `Somebody already has the address ${email}. Use another.`);
  }
}

export const personInput = z.object({
  handle: newHandle,
  name: line(textLimits.name),
  email: emailAddress,
  globalAdmin: z.boolean().nullish(),
});

export function addPerson(draft: Draft, { globalAdmin, ...person }: z.output<typeof personInput>): Actor {
  requireFreeHandle(draft, person.handle, null);
  requireFreeAddress(draft, person.email);
  return addActor(draft, { kind: "PERSON", ...person, globalAdmin: globalAdmin ?? false });
}

export const createPerson = globalOperation({ input: personInput, handle: addPerson });
