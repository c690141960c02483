import Head from "next/head";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { Refusal } from "../api/refusal.ts";
import { changeSession, checkSession } from "../api/session.ts";
import { Button } from "../ui/button.tsx";
import { Problem } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { goOn } from "./go-on.ts";
import { PasswordForm } from "./password-form.tsx";
import { PasswordSignIn } from "./password-sign-in.tsx";

const PROBLEM_COOKIE = "dugout-sign-in-problem";

type Arrival =
  | { step: "sign in"; refusal: Refusal | undefined }
  | { step: "choose a password" }
  /** With `token`, the link is good but somebody else's. */
  | { step: "signed in already"; handle: string; refusal: Refusal; token: string | undefined };

export function SignInPage(): ReactNode {
  const [arrival, setArrival] = useState<Arrival>();

  const arrive = useCallback(async (token: string | null, switchAccount = false): Promise<void> => {
    const linked = token ? await changeSession("link", { token, switchAccount }) : undefined;
    if (linked?.data) return linked.data.singleSignOn ? goOn() : setArrival({ step: "choose a password" });
    const { data, refusal: unchecked } = await checkSession();
    const refusal = linked?.refusal ?? unchecked ?? takeProblem();
    if (!data?.handle) return setArrival({ step: "sign in", refusal });
    if (!refusal) return goOn();
    const theirs = String(refusal.code) === "OTHER_ACCOUNT";
    setArrival({
      step: "signed in already",
      handle: data.handle,
      refusal,
      token: (theirs && token) || undefined,
    });
  }, []);

  useEffect(() => {
    const look = (): void => {
      const token = new URLSearchParams(location.hash.slice(1)).get("token");
      if (token) history.replaceState(history.state, "", location.pathname + location.search);
      void arrive(token);
    };
    look();
    // Pasting a link into this tab changes only the fragment.
    addEventListener("hashchange", look);
    return () => removeEventListener("hashchange", look);
  }, [arrive]);

  return (
    <main className="centered">
      <Head>
        <title>Sign in · Dugout</title>
      </Head>
      {!arrival ? (
        <Waiting />
      ) : (
        <div className="sign-in">
          <span className="avatar logo large" />
          {arrival.step === "sign in" && <PasswordSignIn problem={arrival.refusal} />}
          {arrival.step === "choose a password" && (
            <>
              <h1>Choose a password</h1>
              <p className="muted">Your link worked only this once. A password gets you in from now on.</p>
              <PasswordForm onDone={goOn} onLater={goOn} />
            </>
          )}
          {arrival.step === "signed in already" && (
            <>
              <h1>You are signed in already</h1>
              <Problem refusal={arrival.refusal} />
              <Button look="primary" onClick={goOn}>
                Stay signed in as @{arrival.handle}
              </Button>
              {arrival.token && (
                <Button onClick={() => arrive(arrival.token ?? null, true)}>Switch account</Button>
              )}
            </>
          )}
        </div>
      )}
    </main>
  );
}

/** What the server left when single sign-on failed. */
function takeProblem(): Refusal | undefined {
  const message = new RegExp(`${PROBLEM_COOKIE}=([^;]+)`).exec(document.cookie)?.[1];
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
  document.cookie = `${PROBLEM_COOKIE}=; Path=/sign-in; Max-Age=0`;
  return message ? { message: decodeURIComponent(message) } : undefined;
}
