// What weak models, and servers that do not parse their output, leave in the text of a reply.

const CODE = /```[\s\S]*?```|`[^`\n]*`/.source;
const TAG = "(?:think|thinking|thought|reasoning)";
const REASONING = new RegExp(
  `(${CODE})|<(${TAG})>[\\s\\S]*?</\\2>\\s*|^\\s*<${TAG}>[\\s\\S]*|\\[THINK\\][\\s\\S]*?\\[/THINK\\]\\s*`,
  "g",
);
/** Some chat templates write the opening tag themselves, so that the reply has only the closing one. */
const OPENED_BY_TEMPLATE = /^(?:(?!<think>)[\s\S])*?(?<!`)<\/think>\s*/;
const CALL_MARKUP =
  /<(?:\w+:)?(?:tool_calls?|function_calls)>|<function=|<invoke name=|\[TOOL_CALLS\]|<[|｜](?:tool[_▁]call|python_tag)|\bto=functions\./;

/** The words that are meant for people. A tag that is quoted as code stays. */
export function withoutReasoning(text: string): string {
  return text.replace(OPENED_BY_TEMPLATE, "").replace(REASONING, "$1");
}

/** Whether the model wrote a call of one of these tools as text, so that it was not made. */
export function isWrittenCall(text: string, tools: { name: string }[]): boolean {
  if (CALL_MARKUP.test(text.replace(new RegExp(CODE, "g"), ""))) return true;
  // An answer may quote a call as an example. One that means to make it stops there, to wait for the result.
  const bare = text.replace(/```\w*/g, "").trim();
  const name =
    /[}\]>]$/.test(bare) && /"(?:arguments|parameters)"\s*:/.test(bare)
      ? /"name"\s*:\s*"([\w-]+)"/.exec(bare)?.[1]
      : /^\[?([\w-]+)\(.*\)\]?$/s.exec(bare)?.[1];
  return tools.some((tool) => tool.name === name);
}
