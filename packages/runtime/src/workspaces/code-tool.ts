import { type Caller, idsOf, visibleProjects } from "@dugout/core/kernel";
import { type CodeReading, readCode, repositoriesOf } from "@dugout/core/workspaces";
import { operationTool } from "../tools/operation-tool.ts";
import type { Tool } from "../tools/tool.ts";
import { REGEX } from "../tools/tool-schema.ts";

const PAGE_CHARACTERS = 30_000;
const MATCHES_SHOWN = 100;
const MATCH_CHARACTERS = 200;

/** For a run that has no checkout. */
export async function codeTools(caller: Caller): Promise<Tool[]> {
  const { core, viewer } = caller;
  const all = viewer.run ? await repositoriesOf(core, idsOf(visibleProjects(viewer))) : [];
  if (all.length === 0) return [];
  const several = new Set(all.map(({ projectId }) => projectId)).size < all.length;
  const tool = operationTool({
    name: "read_code",
    description: "Reads a file or folder of the code repository, or greps it for the regex `search`.",
    readOnly: true,
    operation: readCode,
    fields: { search: REGEX, repository: several ? all.map(({ name }) => name).join(", ") : null },
    present(reading, { section }, { line }) {
      const { branch, commit, stale } = reading.view;
      const place = `${JSON.stringify(reading.path || "/")} on ${branch} at ${commit.slice(0, 7)}`;
      const { body, more } = bodyOf(reading, line ?? 1);
      const heading = stale ? `${place}, which may be old: the remote did not answer` : place;
      return [section(heading, body), ...(more ? [section(more)] : [])].join("\n\n");
    },
  });
  return [tool(caller)];
}

function bodyOf(reading: CodeReading, first: number): { body: string; more: string | false } {
  if ("matches" in reading) {
    const { matches, cut } = reading;
    const lines = matches
      .slice(0, MATCHES_SHOWN)
      .map(({ path, line, text }) => `${path}:${line}: ${text.trim().slice(0, MATCH_CHARACTERS)}`);
    return {
      body: lines.join("\n").toWellFormed() || "(no match)",
      more: (cut || matches.length > lines.length) && "there are more: narrow the search or its path",
    };
  }
  const lines = ("text" in reading ? reading.text.split("\n") : reading.entries).slice(first - 1);
  let room = PAGE_CHARACTERS;
  const shown = lines.filter(({ length }, at) => {
    room -= length + 1;
    return at === 0 || room >= 0;
  });
  const body = shown.join("\n");
  return {
    body:
      body.length > PAGE_CHARACTERS
        ? `${body.slice(0, PAGE_CHARACTERS).toWellFormed()}… (cut)`
        : body || "(empty)",
    more: shown.length < lines.length && `for the rest, pass line: ${first + shown.length}`,
  };
}
