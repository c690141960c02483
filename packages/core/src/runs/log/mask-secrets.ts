import { type Core, type Directory, type Run, unseal } from "../../kernel/index.ts";

export type Mask = (text: string) => string;
const MASK = "[secret]";
/** Known by their shape: Dugout's tokens, which are stored only as hashes, sign-in links, and providers' keys. */
const SHAPES = /dg[nrt]_[\w-]{43}|(?<=\/sign-in#token=)[\w-]+|(?<![a-zA-Z0-9-])sk-[\w-]{32,}/g;
/** Local model servers take a word such as "ollama" for a key. Masking that would only garble the log. */
const SHORTEST_KEY = 8;
const SHORTEST_SPELLING = 4;

export async function maskFor(core: Core, directory: Directory, run: Run): Promise<Mask> {
  const secrets = await Promise.all(core.reactions.runSecrets.map((source) => source(core, directory, run)));
  return maskOf([...instanceSecrets(core, directory), ...secrets.flat()]);
}

export function maskOf(secrets: string[]): Mask {
  const spellings = [...new Set(secrets.flatMap(spellingsOf))];
  return (text) => {
    // Found before any is replaced, so that of two secrets that overlap no part is left.
    const spans = [...text.matchAll(SHAPES)].map(
      (found): Span => [found.index, found.index + found[0].length],
    );
    for (const spelling of spellings) {
      for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1))
        spans.push([at, at + spelling.length]);
    }
    let [masked, done] = ["", 0];
    for (const [from, to] of spans.sort((a, b) => a[0] - b[0])) {
      if (from >= done) masked += text.slice(done, from) + MASK;
      done = Math.max(done, to);
    }
    return masked + text.slice(done);
  };
}

type Span = [from: number, to: number];

/** As programs print it: plain, in JSON, in a URL, in base64, and a line at a time. */
function spellingsOf(secret: string): string[] {
  const whole = secret.trim().toWellFormed();
  if (whole.length < SHORTEST_SPELLING) return [];
  const bytes = Buffer.from(whole);
  // Without the last group, whose characters depend on what follows.
  const base64 = bytes.subarray(0, bytes.length - (bytes.length % 3)).toString("base64");
  const parts = [base64, ...whole.split("\n").map((line) => line.trim())];
  return [
    whole,
    JSON.stringify(whole).slice(1, -1),
    encodeURIComponent(whole),
    ...parts.filter((part) => part.length >= SHORTEST_KEY),
  ];
}

const known = new WeakMap<Directory, string[]>();

export function instanceSecrets(core: Core, directory: Directory): string[] {
  let secrets = known.get(directory);
  if (!secrets) {
    const keys = directory.rows.credentials.map(({ sealedKey }) =>
      sealedKey ? opened(core, sealedKey) : "",
    );
    const { secretKey, adminToken = "" } = core.settings;
    secrets = [secretKey, adminToken, ...keys].filter((secret) => secret.length >= SHORTEST_KEY);
    known.set(directory, secrets);
  }
  return secrets;
}

/** A key that this server cannot open is one that it cannot have handed out. */
function opened(core: Core, sealed: string): string {
  try {
    return unseal(core, sealed);
  } catch {
    return "";
  }
}
