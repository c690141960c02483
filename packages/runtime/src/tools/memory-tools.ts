import { readMemory, saveFile, shareMemory } from "@dugout/core/memory";
import { type BoardTool, operationTool } from "./operation-tool.ts";

const PAGE_CHARACTERS = 50_000;

export const readMemoryTool: BoardTool = operationTool({
  name: "read_memory",
  description: "Reads a file of the memory, such as docs/plan.md, or lists a folder.",
  readOnly: true,
  operation: readMemory,
  fields: { at: null },
  present(reading, { section }, { offset }) {
    const more = (end: number, total: number): string[] =>
      end < total ? [section(`for the rest, pass offset: ${end}`)] : [];
    if ("entries" in reading)
      return (
        [...reading.entries, ...more(offset + reading.entries.length, reading.total)].join("\n") || "(empty)"
      );
    const text = reading.text ?? "(a binary file)";
    const end = offset + PAGE_CHARACTERS;
    return [
      section(`${reading.path}, base ${reading.base}`, text.slice(offset, end).toWellFormed()),
      ...more(end, text.length),
      ...(reading.beside.length > 0 ? [section("further files", reading.beside.join("\n"))] : []),
    ].join("\n\n");
  },
});

export const writeMemoryTool: BoardTool = operationTool({
  name: "write_memory",
  description:
    "Commits a document (docs/**.md) or a skill (skills/NAME/SKILL.md). Give its whole `content`, a passage to `replace`, or `delete`. A Captain's or the CEO's edit of a prompt becomes a proposal.",
  operation: saveFile,
  fields: { base: "From read_memory" },
  present({ commit, proposal, merged, movedTo }) {
    if (proposal) return "Proposed. It applies once an admin approves it.";
    const committed =
      commit &&
      `Committed as ${commit.oid}${movedTo ? `, at ${movedTo}, where the file has been moved` : ""}.`;
    if (!merged) return committed ?? "The file already holds this.";
    const outcome = committed ?? "Nothing changed.";
    return `${outcome} The file differs from what you gave: edits made since your base were kept. To change those too, read it and pass its \`base\`.`;
  },
});

export const shareMemoryTool: BoardTool = operationTool({
  name: "share_memory",
  description:
    "Proposes that `project`, which you must name, get another project's rule, document or skill (with its whole folder). No copy is made.",
  operation: shareMemory,
  fields: { path: "Such as projects/web/skills/NAME", agent: "For a rule that only this agent should get" },
  present: ({ proposal }) =>
    proposal
      ? "Proposed. It applies once an admin of both projects approves it in their inbox."
      : "It is shared already.",
});
