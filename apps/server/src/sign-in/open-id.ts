import { refuse, type SingleSignOn } from "@dugout/core/kernel";
import type { Claims } from "@dugout/core/team";
import { betterAuth } from "better-auth/minimal";
import { genericOAuth } from "better-auth/plugins/generic-oauth";

/** What ties the provider's answer to the browser that asked. */
export interface Attempt {
  state: string;
  codeVerifier: string;
  nonce: string;
  redirectURI: string;
}

export interface OpenId {
  authorizationUrl(attempt: Attempt): Promise<string>;
  claimsFor(attempt: Attempt, code: string): Promise<Claims>;
}

/** Asks the provider for its endpoints each time, so one that was down or has changed its keys needs no restart. */
export async function discover({
  issuer,
  clientId,
  clientSecret,
  adminGroup,
}: SingleSignOn): Promise<OpenId> {
  const discoveryUrl = `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
  const offered = await fetch(discoveryUrl, { signal: AbortSignal.timeout(10_000) })
    .then((response) => response.json() as Promise<{ scopes_supported?: string[] }>)
    .catch(() => undefined);
  // Some providers send groups only for this scope, and others refuse a scope that they do not know.
  const groups = adminGroup && offered?.scopes_supported?.includes("groups") ? ["groups"] : [];
  const scopes = ["openid", "email", "profile", ...groups];
  const config = { providerId: "company", discoveryUrl, clientId, clientSecret, scopes };
  const auth = betterAuth({
    baseURL: "http://dugout.invalid",
    secret: clientSecret,
    logger: { disabled: true },
    telemetry: { enabled: false },
    plugins: [
      genericOAuth({
        config: offered ? [{ ...config, authentication: "basic", requireIdTokenVerification: true }] : [],
      }),
    ],
  });
  const [provider] = (await auth.$context).socialProviders;
  if (!provider)
    refuse("UNAVAILABLE", `The sign-in provider does not answer at ${issuer}. Try again, or tell an admin.`);

  return {
    authorizationUrl: async ({ nonce, ...attempt }) =>
      String(await provider.createAuthorizationURL({ ...attempt, idTokenNonce: nonce })),
    async claimsFor({ codeVerifier, redirectURI, nonce }, code) {
      const tokens = await provider
        .validateAuthorizationCode({ code, codeVerifier, redirectURI })
        .catch(() => null);
      const signed =
        tokens?.idToken && (await provider.getUserInfo({ ...tokens, expectedIdTokenNonce: nonce }));
      if (!tokens || !signed) {
        refuse(
          "UNAUTHENTICATED",
          "The provider did not confirm this sign-in. Try again; if it goes on, an admin should check the client's id and secret.",
        );
      }
      const claims = signed.data as Record<string, unknown>;
      if (adminGroup && claims.groups === undefined) {
        const more = (await provider.getUserInfo({ accessToken: tokens.accessToken }))?.data as
          | typeof claims
          | undefined;
        if (more?.sub === claims.sub) claims.groups = more?.groups;
      }
      return {
        subject: String(claims.sub),
        email: signed.user.email ?? undefined,
        // Microsoft Entra ID says it in a claim of its own.
        emailVerified: signed.user.emailVerified || claims.xms_edov === true,
        name: signed.user.name,
        groups: [claims.groups].flat().filter((group) => typeof group === "string"),
      };
    },
  };
}
