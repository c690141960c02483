/** The folders of this machine that a sandbox is given. */
export interface Folders {
  work: string;
  /** Without these two, the sandbox has only a scratch folder that goes with it. */
  home?: string | undefined;
  tmp?: string | undefined;
  /** The project's mirror, read-only. It lies beside `work`, as `../origin.git`, inside as well as outside. */
  mirror?: string | undefined;
  /** Both read-only. */
  skills?: string | undefined;
  attachments?: string | undefined;
  /** The run's sockets and settings, read-only. */
  run?: string | undefined;
  /** Further programs, read-only, at their own paths. */
  programs?: string[] | undefined;
  /** Loopback ports of this machine that it may connect to, where it has no network of its own. */
  ports?: number[] | undefined;
  /** A loopback port on which it may listen, and call itself. */
  ownPort?: number | undefined;
}

/** One operating system's way of shutting a program in. */
export interface Confinement {
  /** Whether a sandbox has its own loopback, so that the ways out are Unix sockets in the run's folder. */
  ownNetwork: boolean;
  /** Where the folders are, seen from inside. */
  inside(folders: Folders): Record<"work" | "home" | "tmp" | "run" | "skills" | "attachments", string>;
  /** The start of a command line that runs the rest of it in the sandbox, in `work`. */
  prefix(folders: Folders): string[];
}

/** What every sandbox on this machine sees, and what none may. */
export interface Surroundings {
  /** Folders and files of programs that lie outside the system's own. */
  programs: string[];
  /** Hidden even where they lie within a folder that is shown. */
  hidden: string[];
  /** The value of PATH inside. */
  path: string;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder.replace(/\/$/, "")}/`);
}
