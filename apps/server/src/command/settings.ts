import { homedir, totalmem } from "node:os";
import { join, resolve } from "node:path";
import type { SandboxLimits, Settings, SingleSignOn } from "@dugout/core/kernel";
import { isRoot } from "../programs/folders.ts";
import { SetupError } from "../setup-error.ts";

export type Flags = { dataDir?: string; port?: string; host?: string };

const roles = ["all", "api", "worker"] as const;

/** An `api` node executes no runs, and a `worker` serves only its health and metrics. */
export type NodeRole = (typeof roles)[number];

export interface CommandSettings {
  dataDir: string;
  host: string;
  port: number;
  /** The address that people use, where it is not the one that the server listens on. */
  publicUrl: string | undefined;
  databaseUrl: string | undefined;
  redisUrl: string | undefined;
  secretKey: string | undefined;
  adminToken: string | undefined;
  leaseSeconds: number;
  heartbeatSeconds: number;
  maxRules: number;
  secondReaderSeconds: number;
  requestsPerSecond: number;
  soleNode: boolean;
  sandboxLimits: SandboxLimits;
  packageCacheMb: number;
  role: NodeRole;
  drainSeconds: number;
  /** How many daily backups of a private cluster stay, and how many from before upgrades. */
  backups: number;
  diskWarningMb: number;
  singleSignOn: SingleSignOn | undefined;
  mail: Settings["mail"];
  pushServices: string[];
}

export const defaultPort = 4700;

const redisSchemes = ["", "+cluster", "+sentinel"].flatMap((kind) => [`redis${kind}`, `rediss${kind}`]);

/** A flag wins over its variable, and a blank variable counts as unset. */
export function readSettings(flags: Flags): CommandSettings {
  const portName = flags.port === undefined ? "DUGOUT_PORT" : "--port";
  const publicUrl = address("DUGOUT_PUBLIC_URL", ["https", "http"]);
  return {
    dataDir: dataDirectory(flags.dataDir ?? variable("DUGOUT_DATA_DIR")),
    host: flags.host?.trim() || variable("DUGOUT_HOST") || "127.0.0.1",
    port: whole(portName, flags.port ?? variable("DUGOUT_PORT"), 0, 65_535) ?? defaultPort,
    publicUrl: publicUrl && new URL(publicUrl).origin,
    databaseUrl: address("DUGOUT_DATABASE_URL", ["postgresql", "postgres"]),
    redisUrl: address("DUGOUT_REDIS_URL", redisSchemes),
    secretKey: variable("DUGOUT_SECRET_KEY"),
    adminToken: variable("DUGOUT_ADMIN_TOKEN"),
    leaseSeconds: seconds("DUGOUT_LEASE_SECONDS") ?? 60,
    heartbeatSeconds: seconds("DUGOUT_HEARTBEAT_SECONDS") ?? 1800,
    maxRules: count("DUGOUT_MAX_RULES", 0, 1000) ?? 20,
    secondReaderSeconds: seconds("DUGOUT_SECOND_READER_SECONDS") ?? 120,
    requestsPerSecond: count("DUGOUT_RATE_LIMIT", 1, 1_000_000) ?? 10_000,
    soleNode: !variable("DUGOUT_DATABASE_URL"),
    sandboxLimits: sandboxLimits(),
    packageCacheMb: count("DUGOUT_PACKAGE_CACHE_MB", 0, 100_000_000) ?? 5120,
    role: role(variable("DUGOUT_ROLE") ?? "all"),
    drainSeconds: seconds("DUGOUT_DRAIN_SECONDS") ?? 8,
    backups: count("DUGOUT_BACKUPS", 0, 365) ?? 3,
    diskWarningMb: count("DUGOUT_DISK_WARNING_MB", 0, 1e9) ?? 2000,
    singleSignOn: singleSignOn(),
    mail: mail(),
    pushServices: variable("DUGOUT_PUSH_SERVICES")?.match(/https?:\/\/[^\s,/]+/g) ?? [],
  };
}

export function sandboxLimits(): SandboxLimits {
  const machineMb = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
  return {
    memoryMb: count("DUGOUT_RUN_MEMORY_MB", 64) ?? Math.min(4096, Math.floor(machineMb / 2)),
    processes: count("DUGOUT_RUN_PROCESSES", 32, 1_000_000) ?? 2048,
    diskMb: count("DUGOUT_RUN_DISK_MB", 1) ?? 10_240,
    nice: count("DUGOUT_RUN_NICE", 0, 19) ?? 10,
  };
}

function singleSignOn(): SingleSignOn | undefined {
  const issuer = address("DUGOUT_OIDC_ISSUER", ["https", "http"]);
  if (!issuer) return undefined;
  const needed = (name: string): string => neededBeside("DUGOUT_OIDC_ISSUER", name);
  needed("DUGOUT_PUBLIC_URL");
  return {
    issuer,
    clientId: needed("DUGOUT_OIDC_CLIENT_ID"),
    clientSecret: needed("DUGOUT_OIDC_CLIENT_SECRET"),
    domains:
      variable("DUGOUT_OIDC_DOMAINS")
        ?.toLowerCase()
        .match(/[^\s,;@]+/g) ?? [],
    adminGroup: variable("DUGOUT_OIDC_ADMIN_GROUP"),
  };
}

function mail(): Settings["mail"] {
  const url = address("DUGOUT_SMTP_URL", ["smtp", "smtps"]);
  if (!url) return undefined;
  neededBeside("DUGOUT_SMTP_URL", "DUGOUT_PUBLIC_URL");
  return { url, from: neededBeside("DUGOUT_SMTP_URL", "DUGOUT_MAIL_FROM") };
}

function neededBeside(first: string, name: string): string {
  const value = variable(name);
  if (!value) throw new SetupError(`${first} also needs ${name}: set that, or neither.`);
  return value;
}

function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

function role(text: string): NodeRole {
  const chosen = roles.find((each) => each === text.toLowerCase());
  if (!chosen) throw new SetupError(`DUGOUT_ROLE is "${text}": give ${roles.join(", ")} or nothing.`);
  if (chosen === "all" || variable("DUGOUT_DATABASE_URL")) return chosen;
  throw new SetupError(
    `A node with DUGOUT_ROLE=${chosen} needs others beside it: give them all the same DUGOUT_DATABASE_URL.`,
  );
}

export function dataDirectory(given: string | undefined): string {
  if (given === "") throw new SetupError("--data-dir is empty: give it a folder's path.");
  // A shell leaves the tilde in `--data-dir=~/dugout` alone.
  if (given) return resolve(given.replace(/^~(?=\/|$)/, homedir()));
  if (isRoot) return "/var/lib/dugout";
  return join(variable("XDG_DATA_HOME") ?? join(homedir(), ".local/share"), "dugout");
}

function count(name: string, least: number, most = 100_000_000): number | undefined {
  return whole(name, variable(name), least, most);
}

function whole(name: string, text: string | undefined, least: number, most: number): number | undefined {
  if (text === undefined) return undefined;
  if (/^\s*\d+\s*$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new SetupError(`${name} is "${text}": give a whole number from ${least} to ${most}.`);
}

/** The upper bound keeps a period within what Node's timers can wait. */
function seconds(name: string): number | undefined {
  const text = variable(name);
  if (text === undefined) return undefined;
  if (Number(text) > 0 && Number(text) <= 1_000_000) return Number(text);
  throw new SetupError(`${name} is "${text}": give a number of seconds above 0 and up to 1000000.`);
}

/** The sentence leaves the value out, since it may hold a password. */
function address(name: string, schemes: string[]): string | undefined {
  const text = variable(name);
  if (text === undefined) return undefined;
  // PostgreSQL allows a user with no host before a socket's `?host=`, and URL does not.
  const parsable = URL.canParse(text.replace("@/", "@localhost/"));
  if (parsable && schemes.some((scheme) => text.toLowerCase().startsWith(`${scheme}://`))) return text;
  throw new SetupError(`${name} is not a usable URL: write it as ${schemes[0]}://host:port.`);
}
