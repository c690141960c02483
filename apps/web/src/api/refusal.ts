import type { CombinedError } from "urql";
import type { Enum } from "./graphql.ts";
import { wrongType } from "./plain-words.ts";

/** Why something was not done, in the server's words. */
export interface Refusal {
  message: string;
  code?: Enum<"ErrorCode"> | "OFFLINE";
  /** The input field at fault. */
  field?: string;
  /** The rest of the error's `extensions`. */
  details?: Record<string, unknown>;
}

export type Outcome<Data = unknown> =
  { data: Data; refusal?: undefined } | { data?: undefined; refusal: Refusal };

const offline: Refusal = {
  code: "OFFLINE",
  message: "The server cannot be reached. Try again once the connection is back.",
};

/** For an answer that is missing or is not Dugout's own, such as a proxy's error page. */
export function unanswered(response: { status: number } | undefined): Refusal {
  return response?.status === 413
    ? {
        code: "TOO_LARGE",
        message: "This is too large for the proxy in front of Dugout. An admin can raise its limit.",
      }
    : { ...offline };
}

export function refusalOf(error: CombinedError): Refusal {
  const [first] = error.graphQLErrors;
  if (!first) return unanswered(error.response);
  const { code, field, ...details } = first.extensions as Pick<Refusal, "code" | "field">;
  // After its first paragraph a conflict quotes the overlap between Git's markers, which is for programs.
  const message = "conflicts" in details ? (first.message.split("\n\n")[0] as string) : first.message;
  return { message, code, field, details, ...wrongType(message) };
}
