import { expect, it } from "vitest";
import { isWrittenCall, withoutReasoning } from "./reply-text.ts";

it.each([
  ["<think>Ask @ceo? `a`</think>\n\nDone.", "Done."],
  ["Ask @ceo?\n</think>\nDone.", "Done."],
  ["One. <thinking>Hm.</thinking> Two.", "One. Two."],
  ["[THINK]Hm.[/THINK]Done.", "Done."],
  ["<think>Cut off before", ""],
  ["It strips `<think>a</think>` and `</think>`.", "It strips `<think>a</think>` and `</think>`."],
  ["```\n<think>a</think>\n```", "```\n<think>a</think>\n```"],
])("takes the reasoning out of %j", (text, words) => {
  expect(withoutReasoning(text)).toBe(words);
});

it.each([
  ['<tool_call>\n{"name":"other"}\n</tool_call>', true],
  ["Let me look.\n<function=shell><parameter=command>ls</parameter></function>", true],
  ['[TOOL_CALLS]shell[ARGS]{"command":"ls"}', true],
  ['I will list it.\n```json\n{"name": "shell", "arguments": {"command": "ls"}}\n```', true],
  ['{"name": "shell", "parameters": {}}', true],
  ['[shell(command="ls")]', true],
  ["The parser now reads `<tool_call>` tags.", false],
  ['Send {"name": "shell", "arguments": {}} to run it.', false],
  ['{"name": "left-pad", "parameters": {}}', false],
])("tells whether %j is a tool call", (text, written) => {
  expect(isWrittenCall(text, [{ name: "shell" }])).toBe(written);
});
