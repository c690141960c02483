// What the person typed, as the server names it.
import { graphql } from "@dugout/client/graphql";
import { SetupError } from "../../setup-error.ts";
import type { Connection } from "../remote/connect.ts";

export interface BoardFlags {
  project?: string;
  allProjects?: boolean;
  json?: boolean;
}

const ownProjects = graphql("{ projects { key } }");
const viewer = graphql("{ viewer { handle } }");

export function givenProject(server: Connection, flags: BoardFlags): string | undefined {
  if (flags.allProjects && flags.project !== undefined)
    throw new SetupError("Give --project or --all-projects, not both.");
  if (flags.project?.trim() === "") throw new SetupError("--project is empty: give it a project's key.");
  return flags.allProjects ? undefined : (flags.project ?? server.project)?.trim().toUpperCase();
}

/** Somebody who has only one project beside HQ need not name it. */
export async function neededProject(server: Connection, flags: BoardFlags): Promise<string> {
  const given = givenProject(server, flags);
  if (given) return given;
  const keys = (await server.dugout.request(ownProjects)).projects.map(({ key }) => key);
  const [only, ...others] = keys.length > 1 ? keys.filter((key) => key !== "HQ") : keys;
  if (!only) throw new SetupError("You have no project yet. Ask an admin for a role in one.");
  if (others.length === 0) return only;
  throw new SetupError(
    `Say which project with --project: ${keys.join(", ")}. \`dugout login --project KEY\` makes one your default.`,
  );
}

export async function taskNamed(server: Connection, flags: BoardFlags, text: string): Promise<string> {
  const name = fromAddress(server, text, "tasks") ?? text.trim();
  const number = /^#?(\d+)$/.exec(name)?.[1];
  if (number) return `${await neededProject(server, flags)}-${number}`;
  const [, project] = /^([a-z][a-z0-9]*)-\d+$/i.exec(name) ?? [];
  if (project && flags.project && project.toUpperCase() !== givenProject(server, flags))
    throw new SetupError(`${name} is not in the project ${flags.project}. Leave out --project.`);
  return name;
}

/** The key or id in the address of a page. Another server may have a task with the same key. */
export function fromAddress(server: Connection, text: string, kind: "tasks" | "runs"): string | undefined {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const { origin, pathname } = new URL(text);
  const alike = (address: string): string => address.replace("//localhost", "//127.0.0.1");
  if (alike(origin) !== alike(new URL(server.url).origin))
    throw new SetupError(`That address is on ${origin}, and you are signed in to ${server.url}.`);
  return new RegExp(`/${kind}/([^/]+)`).exec(pathname)?.[1];
}

export async function handleNamed(server: Connection, text: string | undefined): Promise<string | undefined> {
  return text === "@me" ? (await server.dugout.request(viewer)).viewer.handle : text;
}

export const taskAddress = ({ url }: Connection, key: string): string => `${url}/tasks/${key}`;
