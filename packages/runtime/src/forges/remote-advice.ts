/** In order: the first whose pattern is in Git's words gives the fix. */
const ADVICE: [RegExp, string][] = [
  [
    /dubious ownership/,
    "The folder belongs to another user of the server. Run Dugout as its owner, or connect a remote that both can reach.",
  ],
  [
    /Host key verification failed/,
    "The server does not know this host's ssh key. Connect to it once with ssh as the user who runs Dugout, or use the https address with a token.",
  ],
  [
    /Permission denied \(/,
    "Over ssh no token is used. Give the user who runs Dugout an ssh key without a passphrase that may write to it, or use the https address with a token.",
  ],
  [
    /ssh: (command )?not found|cannot run ssh/,
    "The server has no ssh client. Install one there, or use the https address with a token.",
  ],
  [
    /certificate/i,
    "The server does not trust its certificate. Install that authority there, or name it in GIT_SSL_CAINFO.",
  ],
  [
    /Could not resolve host/,
    "The server cannot find that host. Check its name, and the server's DNS and proxy settings.",
  ],
  [/\barchived\b/i, "It is archived, and takes no commits. Unarchive it on the forge."],
  [
    /authenticat|username|permission|denied|read.?only|\b40[13]\b/i,
    "A global admin must give the project a credential that may write to it.",
  ],
  [
    /not found|\b404\b/i,
    "Check its address, which is the one that you would clone. A private repository also looks missing to a token that may not read it.",
  ],
  [
    /is this a git repository|unable to update url base/,
    "That address leads to a web page. Give the one that you would clone.",
  ],
];

export function adviceFor(gitsWords: string): string {
  return (
    ADVICE.find(([pattern]) => pattern.test(gitsWords))?.[1] ??
    "Check that it is up, and its address in the project's settings."
  );
}
