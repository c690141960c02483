import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { isWithin, type Surroundings } from "./confinement.ts";

const SYSTEM_PATH = [
  "/opt/homebrew/bin",
  "/usr/local/go/bin",
  "/usr/local/bin",
  "/usr/bin",
  "/bin",
  "/usr/sbin",
  "/sbin",
];
/** Where applications and their settings are kept beside the system's programs. */
const NOT_PROGRAMS = [
  "/usr/src",
  "/usr/etc",
  "/usr/local/src",
  "/usr/local/etc",
  "/usr/local/var",
  "/opt/homebrew/etc",
  "/opt/homebrew/var",
];

/** The system's programs, the server's own Node.js and Git wherever they lie, and the folders that the operator adds. */
export function surroundingsOf(dataDir: string, git: string, added: string[], gitLfs?: string): Surroundings {
  const bins = [process.execPath, git].filter(isAbsolute).map((program) => dirname(realpathSync(program)));
  const installations = bins
    .filter((bin) => !isWithin(bin, "/usr") && bin !== "/bin")
    .flatMap((bin) => [bin, ...["lib", "libexec", "include"].map((name) => join(bin, "..", name))]);
  const lfs = present(gitLfs ? [gitLfs] : []).filter((program) => !isWithin(program, "/usr"));
  const shown = present([...installations, ...added, ...lfs]);
  const addedBins = present(added).map((folder) =>
    existsSync(join(folder, "bin")) ? join(folder, "bin") : folder,
  );
  const own = present([homedir(), process.cwd()]).filter(
    (folder) => !/^\/(usr(\/local)?(\/s?bin)?|s?bin)?$/.test(folder),
  );
  return {
    programs: shown,
    hidden: [...present([dataDir, ...NOT_PROGRAMS]), ...own.filter((folder) => !shown.includes(folder))],
    path: [...new Set([...addedBins, ...bins, ...SYSTEM_PATH.filter(existsSync), ...lfs.map(dirname)])].join(
      delimiter,
    ),
  };
}

/** The real path of a program that the server's PATH or the sandbox's leads to. */
export function locateProgram(name: string, sandboxPath: string): string | undefined {
  const folders = `${sandboxPath}${delimiter}${process.env.PATH ?? ""}`.split(delimiter).filter(isAbsolute);
  const found = (
    name.includes("/") ? [name].filter(isAbsolute) : folders.map((folder) => join(folder, name))
  ).find(isExecutable);
  return found && realpathSync(found);
}

/** What a program needs to run: a package its whole tree of packages, anything else only itself. */
export function installationOf(program: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(program)?.[0] ?? program;
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function present(paths: string[]): string[] {
  return [...new Set(paths.filter(existsSync).map((path) => realpathSync(path)))];
}
