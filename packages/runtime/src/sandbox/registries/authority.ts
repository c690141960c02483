import "reflect-metadata";
import { KeyObject, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import { createSecureContext, type SecureContext } from "node:tls";
import * as x509 from "@peculiar/x509";
import { LRUCache } from "lru-cache";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DAY = 86_400_000;

/** A certificate authority whose key never leaves this process's memory. Only sandboxes are told to trust it. */
export interface Authority {
  certificate: X509Certificate;
  /** For answering in a host's name. */
  contextFor(host: string): Promise<SecureContext>;
}

/** Certificates are checked against the machine's own time, so the injected clock has no say here. */
export async function createAuthority(): Promise<Authority> {
  const newKeys = () => crypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const [keys, hostKeys] = [await newKeys(), await newKeys()];
  const lasting = (days: number): { notBefore: Date; notAfter: Date } => ({
    notBefore: new Date(Date.now() - DAY),
    notAfter: new Date(Date.now() + days * DAY),
  });
  // Python 3.13 refuses a certificate that lacks any of these extensions.
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    name: "CN=Dugout sandbox proxy",
    keys,
    signingAlgorithm: ALGORITHM,
    ...lasting(3650),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  const issue = async (host: string): Promise<SecureContext> => {
    const certificate = await x509.X509CertificateGenerator.create({
      subject: "O=Dugout",
      issuer: root.subject,
      publicKey: hostKeys.publicKey,
      signingKey: keys.privateKey,
      signingAlgorithm: ALGORITHM,
      ...lasting(30),
      extensions: [
        new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? "ip" : "dns", value: host }]),
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        await x509.AuthorityKeyIdentifierExtension.create(keys.publicKey),
      ],
    });
    const key = KeyObject.from(hostKeys.privateKey).export({ type: "pkcs8", format: "pem" });
    return createSecureContext({ key, cert: certificate.toString() });
  };
  const contexts = new LRUCache<string, Promise<SecureContext>>({ max: 100, ttl: DAY, memoMethod: issue });
  return { certificate: new X509Certificate(root.toString()), contextFor: (host) => contexts.memo(host) };
}
