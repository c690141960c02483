import { existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { type Confinement, type Folders, isWithin, type Surroundings } from "./confinement.ts";

const ROOT_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"];
/** Of /etc, only what programs need in order to run. A server that is root could otherwise read all of it. */
const SETTINGS =
  /^(alternatives|ld\.so\.(cache|conf|conf\.d)|localtime|os-release|debian_version|mime\.types|protocols|services|fonts|terminfo|java-.*|python3.*|perl|ca-certificates|crypto-policies)$/;
const CERTIFICATES = [
  "ssl/certs",
  "ssl/cert.pem",
  "ssl/openssl.cnf",
  "pki/tls/certs",
  "pki/tls/cert.pem",
  "pki/ca-trust",
];
export const SANDBOX_USER = 1000;
export const GIVEN_PLACES = { skills: "/skills", attachments: "/attachments" };

/** Linux: new namespaces of every kind, an empty root into which folders are bound, and no capability. */
export function bubblewrap(program: string, surroundings: Surroundings): Confinement {
  const settings = [...readdirSync("/etc").filter((name) => SETTINGS.test(name)), ...CERTIFICATES];
  const system = [
    ...["--unshare-all", "--unshare-user", "--uid", `${SANDBOX_USER}`, "--gid", `${SANDBOX_USER}`],
    ...["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--hostname", "sandbox"],
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/dev/shm", "--remount-ro", "/dev"],
    ...ROOT_FOLDERS.filter(existsSync).flatMap((folder) =>
      lstatSync(folder).isSymbolicLink() ? ["--symlink", readlinkSync(folder), folder] : readOnly(folder),
    ),
    ...settings
      .map((name) => `/etc/${name}`)
      .filter(existsSync)
      .flatMap((path) => readOnly(path)),
  ];
  return {
    ownNetwork: true,
    inside: ({ home }) => ({
      work: "/workspace",
      home: home ? "/home/agent" : "/tmp",
      tmp: "/tmp",
      run: "/run/dugout",
      ...GIVEN_PLACES,
    }),
    prefix: (folders) => [program, ...system, ...given(folders, surroundings), "--chdir", "/workspace", "--"],
  };
}

function given(
  { work, home, tmp, mirror, run, skills, attachments, programs = [] }: Folders,
  surroundings: Surroundings,
): string[] {
  const shown = [...surroundings.programs, ...programs];
  const hidden = surroundings.hidden.filter((path) =>
    [...ROOT_FOLDERS, ...shown].some((folder) => isWithin(path, folder)),
  );
  // Shallow before deep, so that the most particular word on a folder is the last.
  const layers = [
    ...shown.map((path) => ({ path, args: readOnly(path) })),
    ...hidden.map((path) => ({ path, args: ["--tmpfs", path] })),
  ].sort((a, b) => a.path.length - b.path.length);
  return [
    ...(tmp ? ["--bind", tmp, "/tmp"] : ["--tmpfs", "/tmp"]),
    ...(home ? ["--bind", home, "/home/agent"] : []),
    ...layers.flatMap((layer) => layer.args),
    // What could be written there would lie in memory, and count against no limit.
    ...hidden.flatMap((path) => ["--remount-ro", path]),
    ...["--bind", work, "/workspace"],
    ...(mirror ? readOnly(mirror, "/origin.git") : []),
    ...(skills ? readOnly(skills, GIVEN_PLACES.skills) : []),
    ...(attachments ? readOnly(attachments, GIVEN_PLACES.attachments) : []),
    ...(run ? readOnly(run, "/run/dugout") : []),
    ...(run ? ["passwd", "group", "hosts"].flatMap((name) => readOnly(join(run, name), `/etc/${name}`)) : []),
    ...["--remount-ro", "/"],
  ];
}

function readOnly(from: string, at = from): string[] {
  return ["--ro-bind", from, at];
}
