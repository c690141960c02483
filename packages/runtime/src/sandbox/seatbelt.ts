import type { Confinement, Folders, Surroundings } from "./confinement.ts";

const SYSTEM_FOLDERS = [
  ...[
    "/usr",
    "/bin",
    "/sbin",
    "/opt/homebrew",
    "/System/Library",
    "/System/Cryptexes",
    "/System/Volumes/Preboot",
  ],
  ...["/Library/Apple", "/Library/Developer", "/Library/Frameworks", "/Applications/Xcode.app"],
  ...["/private/etc/ssl", "/private/var/db/timezone", "/private/var/db/dyld", "/private/var/select"],
];
const SYSTEM_FILES = ["/", "/private/etc/hosts", "/private/etc/localtime", "/dev/random", "/dev/urandom"];
/** Not the process table, through which the server's arguments and environment could be read. */
const SYSCTLS = [
  "hw.",
  "machdep.cpu.",
  "kern.os",
  "kern.version",
  "kern.hostname",
  "kern.argmax",
  "kern.maxfiles",
  "kern.usrstack",
  "vm.",
  "sysctl.proc_",
];
const SERVICES = [
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.bsd.dirhelper",
  "com.apple.system.notification_center",
];

/** macOS: a profile for `sandbox-exec` that denies whatever it does not name. Folders keep their own paths. */
export function seatbelt(surroundings: Surroundings): Confinement {
  return {
    ownNetwork: false,
    inside: ({ work, home, tmp, run, skills = "", attachments = "" }) => ({
      work,
      home: home ?? "/var/empty",
      tmp: tmp ?? "/var/empty",
      run: run ?? "",
      skills,
      attachments,
    }),
    prefix: (folders) => [
      ...["/usr/bin/sandbox-exec", "-p", profile(folders, surroundings)],
      ...["/bin/sh", "-c", 'cd "$0" && exec "$@"', folders.work],
    ],
  };
}

/** Of two rules that match, the later one holds. */
function profile(
  { work, home, tmp, mirror, run, skills, attachments, programs = [], ports = [], ownPort }: Folders,
  surroundings: Surroundings,
): string {
  const own = ownPort ? [ownPort] : [];
  const layers = [
    ...[...SYSTEM_FOLDERS, ...surroundings.programs, ...programs].map((path) => ({ path, verb: "allow" })),
    ...surroundings.hidden.map((path) => ({ path, verb: "deny" })),
  ].sort((a, b) => a.path.length - b.path.length);
  return [
    "(version 1)",
    "(deny default)",
    "(allow process-exec process-fork file-read-metadata ipc-posix-sem)",
    "(allow signal process-info* (target same-sandbox))",
    `(allow sysctl-read ${each("sysctl-name-prefix", SYSCTLS)})`,
    `(allow mach-lookup ${each("global-name", SERVICES)})`,
    `(allow file-read* ${each("literal", SYSTEM_FILES)})`,
    ...layers.map(({ path, verb }) => `(${verb} file-read* file-map-executable ${each("subpath", [path])})`),
    `(allow file-read* file-map-executable ${each("subpath", [work, home, tmp, mirror, run, skills, attachments])})`,
    `(allow file-write* ${each("subpath", [work, home, tmp])})`,
    // The server reaches these by their paths, so they cannot be swapped for links.
    `(deny file-write-unlink ${each("literal", [work, home, tmp])})`,
    `(allow file-read* file-write-data ${each("literal", ["/dev/null", "/dev/zero"])} (subpath "/dev/fd"))`,
    ...[...ports, ...own].map((port) => `(allow network-outbound (remote ip "localhost:${port}"))`),
    ...own.map((port) => `(allow network-bind network-inbound (local ip "localhost:${port}"))`),
  ].join("\n");
}

function each(filter: string, values: (string | undefined)[]): string {
  return values
    .flatMap((value) => (value ? [`(${filter} "${value.replace(/[\\"]/g, "\\$&")}")`] : []))
    .join(" ");
}
