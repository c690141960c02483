import { type Outcome, unanswered } from "./refusal.ts";
import { createStore, useStore } from "./store.ts";

export interface Session {
  signedIn: boolean;
  handle: string | null;
  hasPassword: boolean;
  needsCurrentPassword: boolean;
  hasSecondFactor: boolean;
  /** The instance has it, or for someone who is signed in, their account does. */
  singleSignOn: boolean;
}

/** Undefined until the server has said. */
export const session = createStore<Session | undefined>(undefined);

/** Whether they could sign in again without a new link. */
export function useCanReturn(): boolean {
  const { hasPassword, singleSignOn } = useStore(session) ?? {};
  return Boolean(hasPassword || singleSignOn);
}

/** For the few routes beside GraphQL, which answer in JSON. */
export async function callRoute<Data>(path: string, init?: RequestInit): Promise<Outcome<Data>> {
  let response: Response | undefined;
  try {
    response = await fetch(path, init);
    const body = await response.json();
    if (response.ok) return { data: body };
    const { message, code, field, extensions } = body.errors?.[0] ?? body;
    return { refusal: { message, code: extensions?.code ?? code, field } };
  } catch {
    return { refusal: unanswered(response) };
  }
}

export function checkSession(): Promise<Outcome<Session>> {
  return callRoute<Session>("/auth/session").then(remember);
}

export function changeSession(
  step: "link" | "sign-in" | "password" | "sign-out",
  body: object = {},
): Promise<Outcome<Session>> {
  const init = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  return callRoute<Session>(`/auth/${step}`, init).then(remember);
}

function remember(outcome: Outcome<Session>): Outcome<Session> {
  if (outcome.data) session.set(outcome.data);
  return outcome;
}
