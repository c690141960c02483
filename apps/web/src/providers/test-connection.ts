import { graphql, type VariablesOf } from "../api/graphql.ts";
import type { Refusal } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";

const Check = graphql(
  `mutation Check($input: CheckCredentialInput!) { checkCredential(input: $input) { ok message } }`,
);

/** Why a test call with these fields failed, if it did. */
export async function testConnection(
  input: VariablesOf<typeof Check>["input"],
): Promise<Refusal | undefined> {
  const { data, refusal } = await act(Check, { input });
  if (refusal) return refusal;
  return data.checkCredential.ok ? undefined : { message: data.checkCredential.message };
}
