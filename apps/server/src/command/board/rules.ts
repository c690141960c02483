import { graphql } from "@dugout/client/graphql";
import { SetupError } from "../../setup-error.ts";
import { printable } from "../printable.ts";
import { connect } from "../remote/connect.ts";
import { type BoardFlags, neededProject } from "./names.ts";
import { printJson, remark } from "./output.ts";
import { readIfPresent, replaceFile, withSection } from "./rules-file.ts";

interface Flags extends BoardFlags {
  agent?: string[];
  write?: string;
  check?: string | true;
}

const asText = graphql(
  "query ($project: String!, $agents: [String!]) { rulesText(project: $project, agents: $agents) }",
);
const asData = graphql(`query ($project: String!) {
  project(key: $project) { learnedRules { id text } agents { handle learnedRules { id text } } }
}`);

const NOTE =
  "`dugout rules` copied these from Dugout, and replaces any edit here. If your system prompt has Learned Rules, follow those instead.";

export async function rules(flags: Flags): Promise<void> {
  const file = fileOf(flags);
  const server = connect();
  const project = await neededProject(server, flags);
  const { rulesText } = await server.dugout.request(asText, { project, agents: flags.agent });
  if (file === undefined && flags.json) {
    const { learnedRules, agents } = (await server.dugout.request(asData, { project })).project;
    const named = flags.agent?.map((handle) => handle.replace(/^@/, "").toLowerCase());
    const owners = [
      { handle: null, learnedRules },
      ...agents.filter(({ handle }) => named?.includes(handle) ?? true),
    ];
    return printJson(
      owners.flatMap(({ handle, learnedRules }) =>
        (learnedRules ?? []).map((rule) => ({ ...rule, agent: handle })),
      ),
    );
  }
  // A file is shown in terminals too, by `cat` and `git diff`.
  const text = printable(rulesText);
  if (file === undefined) return console.log(text);

  const before = await readIfPresent(file);
  const after = withSection(file, before, project, `${text}\n\n${NOTE}`);
  const current = after.equals(before);
  if (!current && flags.check) process.exitCode = 1;
  else if (!current) await replaceFile(file, after);
  if (flags.json) printJson({ file, project, wasCurrent: current });
  else if (current) remark(`${file} has the rules of ${project} as they are now.`);
  else if (flags.check)
    remark(
      `${file} lacks the rules of ${project} as they are now. Run this again with --write in place of --check.`,
    );
  else remark(`Wrote the rules of ${project} to ${file}.`);
}

function fileOf({ write, check }: Flags): string | undefined {
  const files = new Set([write, check].filter((each) => typeof each === "string"));
  if (files.size > 1 || files.has("") || (check && files.size === 0))
    throw new SetupError("Name one file, as in --write AGENTS.md or --check AGENTS.md.");
  return [...files][0];
}
