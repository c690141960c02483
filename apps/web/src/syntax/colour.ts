import { createLowlight } from "lowlight";
import { languages } from "./languages.ts";
import type { Colourer, Token } from "./use-colourer.ts";

/** Grammars are regular expressions, which can take seconds on generated text. Such text stays plain. */
const LONGEST_TEXT = 200_000;
const LONGEST_LINE = 2000;

const lowlight = createLowlight();
type Node = ReturnType<typeof lowlight.highlight>["children"][number];

export async function loadColourer(language: string): Promise<Colourer> {
  const grammar = await languages[language]?.load();
  if (grammar) lowlight.register(language, grammar.default);
  return (lines) => {
    const text = lines.join("\n");
    if (text.length > LONGEST_TEXT || lines.some((line) => line.length > LONGEST_LINE)) return undefined;
    const coloured: Token[][] = [[]];
    const add = (node: Node, kind: string | undefined): void => {
      if (node.type === "element") {
        const [own] = node.properties.className as string[];
        for (const child of node.children) add(child, own);
      } else if (node.type === "text") {
        for (const [index, part] of node.value.split("\n").entries()) {
          if (index > 0) coloured.push([]);
          if (part) coloured.at(-1)?.push({ text: part, kind });
        }
      }
    };
    for (const node of lowlight.highlight(language, text, { prefix: "syntax-" }).children)
      add(node, undefined);
    return coloured;
  };
}
