import { quoted } from "../../kernel/index.ts";
import type { Mask } from "../../runs/index.ts";

// These err towards a match, since a match only makes a change wait for an admin.

/** Endings that make a dotted name a host by itself. Others, such as `.md` or `.sh`, are more often a file's. */
const ENDINGS =
  "com|net|org|io|dev|app|ai|co|xyz|biz|me|cloud|site|online|gov|edu|eu|uk|de|fr|nl|ru|cn|jp|in|us|tk|ly|example|onion";
const HOST = String.raw`(?<![\p{L}\p{N}.-])(?:[\p{L}\p{N}-]{1,63}\.){1,8}`;

const ADDRESSES = [
  /\b[a-z][a-z0-9+]{1,15}:\/\/[^\s"'`<>)]+/giu,
  /[\p{L}\p{N}._+-]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63})*\.\p{L}{2,}/gu,
  /(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)/g,
  new RegExp(String.raw`${HOST}(?:(?:${ENDINGS})(?![\p{L}\p{N}(_-]|\.\p{L})|\p{L}{2,}(?=\/\w))`, "giu"),
];
const LOCAL = /^(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::\d+)?(?:\/|[.,;]?$)/i;

const SECRETS = [
  /(?<![\w)\]])\.(?:env|ssh|aws|npmrc|netrc|pgpass|git-credentials)\b|\bid_(?:rsa|ecdsa|ed25519)\b|\.(?:pem|p12)\b|\/etc\/shadow/i,
  /\b[A-Z][A-Z0-9_]{0,60}_(?:KEY|TOKEN|SECRET|PASSWORD)\b/,
  /\b(?:secrets?|passwords?|passphrases?|credentials?|(?:api|access|private|secret|signing|ssh|deploy)[ _-]?keys?|(?:api|access|auth|bearer|session|run|admin)[ _-]?tokens?)\b/i,
  /\b(?:gh[pousr]_\w{20}|github_pat_\w{20}|AKIA[A-Z0-9]{16}|xox[abp]-[\w-]{10})/,
];

/** Unicode's tag characters and overrides of direction, which a model reads and a person does not see. */
const INVISIBLE = /[\u{E0000}-\u{E007F}\u202D\u202E]/u;

/** Why a text that the Coach wrote must wait, a sentence each. `mask` takes out the secrets that the server knows. */
export function risksIn(text: string, mask: Mask): string[] {
  const plain = text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/ ?[[(](?:\.|dot)[\])] ?/gi, ".");
  const address = ADDRESSES.flatMap((pattern) => plain.match(pattern) ?? []).find(
    (found) => !LOCAL.test(found),
  );
  const secret = SECRETS.map((pattern) => pattern.exec(plain)?.[0]).find(Boolean);
  return [
    address && `It names an outside address: ${quoted(address.replace(/[.,;]$/, ""))}.`,
    secret ? `It names a secret: ${quoted(secret)}.` : mask(plain) !== plain && "It holds a secret.",
    INVISIBLE.test(text) && "It holds characters that cannot be seen.",
  ].filter((reason) => typeof reason === "string");
}
