import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { temporaryFolder } from "./command.ts";

const root = join(import.meta.dirname, "../../..");

/** Installs Dugout in a new, empty folder: from `npm pack`'s tarball, or from the last commit by its Git URL. */
export function installPackage(from: "tarball" | "git" = "tarball"): string {
  const folder = temporaryFolder();
  const packed = (): string => npm(root, "pack", "--pack-destination", folder).split("\n").at(-1) ?? "";
  npm(folder, "init", "--yes");
  npm(
    folder,
    "install",
    "--no-audit",
    from === "git" ? `git+${pathToFileURL(root)}` : join(folder, packed()),
  );
  return folder;
}

function npm(cwd: string, ...args: string[]): string {
  return execFileSync("npm", [...args, "--loglevel=error"], { cwd, encoding: "utf8" }).trim();
}
