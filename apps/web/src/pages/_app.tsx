import "@fontsource-variable/inter/wght.css";
import "../styles/index.css";
import { CSPProvider } from "@base-ui/react/csp-provider";
import type { AppProps } from "next/app";
import Head from "next/head";
import type { ReactNode } from "react";
import { CrashBoundary } from "../shell/crash-boundary.tsx";
import { paths } from "../shell/paths.ts";
import { Shell } from "../shell/shell.tsx";
import { SignedIn } from "../shell/signed-in.tsx";
import { useDoubleClickGuard } from "../ui/stray-clicks.ts";

export default function App({ Component, router }: AppProps): ReactNode {
  useDoubleClickGuard();
  return (
    <CSPProvider disableStyleElements>
      <Head>
        <title>Dugout</title>
        <meta name="viewport" content="width=device-width, initial-scale=1" />
      </Head>
      {router.pathname === paths.signIn ? (
        <Component />
      ) : (
        <SignedIn>
          <Shell>
            {/* The key gives each task, run or agent a fresh page. */}
            <CrashBoundary key={router.asPath.split(/[?#]/)[0]}>
              <Component />
            </CrashBoundary>
          </Shell>
        </SignedIn>
      )}
    </CSPProvider>
  );
}
