import { readFile } from "node:fs/promises";
import { createSecureContext, rootCertificates, type SecureContext } from "node:tls";
import type { Authority } from "./authority.ts";

/** Where Debian, Fedora, SUSE, and Alpine or macOS keep the machine's own. */
const BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
/** Each names a file that takes the place of a program's own list of authorities. */
const BUNDLE_VARIABLES = [
  "SSL_CERT_FILE",
  "CURL_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "REQUESTS_CA_BUNDLE",
  "PIP_CERT",
  "CARGO_HTTP_CAINFO",
  "CONDA_SSL_VERIFY",
  "BUNDLE_SSL_CA_CERT",
];

/** Whom the server and the sandboxes believe. */
export interface Trust {
  authority: Authority;
  /** For checking a registry: the machine's authorities, and not Dugout's. */
  outside: SecureContext;
  /** For a sandbox: the machine's and Dugout's. */
  files: Record<"authorities.pem" | "authorities.jks" | "node-authorities.pem", string | Buffer>;
}

let trust: Promise<Trust> | undefined;

/** One for the process, made when the first sandbox needs it. */
export function sharedTrust(): Promise<Trust> {
  trust ??= createTrust();
  return trust;
}

async function createTrust(): Promise<Trust> {
  const authority = await (await import("./authority.ts")).createAuthority();
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
  const texts = await Promise.all(
    [SSL_CERT_FILE, NODE_EXTRA_CA_CERTS, ...BUNDLES].map((path) =>
      path ? readFile(path, "latin1").catch(() => "") : "",
    ),
  );
  const machine = certificatesIn([...texts, ...rootCertificates]);
  const own = authority.certificate.raw.toString("base64");
  // Node reads its extra ones at every start, so it gets only those that the operator has added.
  const extra = certificatesIn(texts.slice(0, 2));
  return {
    authority,
    outside: createSecureContext({ ca: asPem(machine) }),
    files: {
      "authorities.pem": asPem([own, ...machine]),
      "authorities.jks": asKeyStore([own, ...machine]),
      "node-authorities.pem": asPem([own, ...extra]),
    },
  };
}

/** What makes the package managers use those files, which lie in `folder`. Java reads no variable for its proxy either. */
export function trustVariables(folder: string, proxy: URL): Record<string, string> {
  const java = [
    `-Djavax.net.ssl.trustStore=${folder}/authorities.jks`,
    ...["http", "https"].map(
      (scheme) => `-D${scheme}.proxyHost=${proxy.hostname} -D${scheme}.proxyPort=${proxy.port}`,
    ),
    "-Daether.connector.http.useSystemProperties=true",
  ].join(" ");
  return {
    ...Object.fromEntries(BUNDLE_VARIABLES.map((name) => [name, `${folder}/authorities.pem`])),
    NODE_EXTRA_CA_CERTS: `${folder}/node-authorities.pem`,
    MAVEN_OPTS: java,
    GRADLE_OPTS: java,
  };
}

/** In base64, each once. */
function certificatesIn(texts: string[]): string[] {
  const found = texts.join("\n").matchAll(/-----BEGIN CERTIFICATE-----([^-]+)-----END/g);
  return [...new Set([...found].map(([, body = ""]) => body.replace(/\s/g, "")))];
}

function asPem(certificates: string[]): string {
  return certificates
    .map(
      (body) => `-----BEGIN CERTIFICATE-----\n${body.replace(/.{1,64}/g, "$&\n")}-----END CERTIFICATE-----\n`,
    )
    .join("");
}

/** Java's JKS format. Its closing digest is checked only where a password is given, and none is. */
function asKeyStore(certificates: string[]): Buffer {
  const number = (value: number, bytes = 4): Buffer =>
    Buffer.from(value.toString(16).padStart(2 * bytes, "0"), "hex");
  const word = (text: string): Buffer[] => [number(text.length, 2), Buffer.from(text)];
  const entries = certificates.flatMap((body, at) => {
    const bytes = Buffer.from(body, "base64");
    return [number(2), ...word(`${at}`), number(0, 8), ...word("X.509"), number(bytes.length), bytes];
  });
  return Buffer.concat([
    number(0xfeedfeed),
    number(2),
    number(certificates.length),
    ...entries,
    Buffer.alloc(20),
  ]);
}
