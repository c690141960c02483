import { delimiter, dirname } from "node:path";
import { findExecutable, pathFolders } from "./folders.ts";
import { installedFolders, type Packages, provide } from "./install.ts";

export const programs = {
  git: { title: "Git", conda: "git", brew: "git", apt: "git" },
  "redis-server": { title: "Redis", conda: "redis-server", brew: "redis", apt: "redis-server" },
  nginx: { title: "nginx", conda: "nginx", brew: "nginx", apt: "nginx" },
  pgbouncer: { title: "PgBouncer", brew: "pgbouncer", apt: "pgbouncer" },
  bwrap: { title: "bubblewrap", conda: "bubblewrap", apt: "bubblewrap" },
  socat: { title: "socat", conda: "socat", brew: "socat", apt: "socat" },
  gitea: { title: "Gitea", conda: "gitea", brew: "gitea" },
  "git-lfs": { title: "Git LFS", conda: "git-lfs", brew: "git-lfs", apt: "git-lfs" },
  // Without windows to draw, it takes about half the processor time.
  "chromium-headless-shell": { title: "Chromium's headless shell", apt: "chromium-headless-shell" },
  chromium: {
    title: "Chromium",
    apt: "chromium",
    aliases: ["chromium-browser", "google-chrome", "Google Chrome"],
  },
} satisfies Record<string, Packages & { aliases?: string[] }>;

export type Program = keyof typeof programs;

const usualFolders = ["/usr/sbin", "/usr/local/sbin", "/Applications/Google Chrome.app/Contents/MacOS"];

export function findProgram(name: Program): string | undefined {
  const program = programs[name];
  const names = [name, ...("aliases" in program ? program.aliases : [])];
  return findExecutable([...pathFolders(), ...usualFolders, ...installedFolders()], names);
}

/** The path of the machine's copy of a program, which is installed first if there is none. */
export function provideProgram(name: Program): Promise<string> {
  return provide(programs[name], () => findProgram(name));
}

/** Lets code that runs a program by its bare name find one that Dugout has installed. */
export function putOnPath(program: string): void {
  const folder = dirname(program);
  if (!pathFolders().includes(folder)) process.env.PATH = [...pathFolders(), folder].join(delimiter);
}
