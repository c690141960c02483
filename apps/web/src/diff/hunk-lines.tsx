import { Fragment, type ReactNode, useMemo } from "react";
import { spansOf } from "../syntax/code.tsx";
import type { Colourer, Token } from "../syntax/use-colourer.ts";
import { type Hunk, type Line, sideOf } from "./hunks.ts";

/** These reorder or hide what stands around them, so code could read otherwise than it runs. */
const INVISIBLE = /[\u202a-\u202e\u2066-\u2069\u200b\u2028\u2029]|[\u{e0000}-\u{e007f}]/gu;

interface HunkLinesProps {
  hunk: Hunk;
  split: boolean;
  colourer?: Colourer | undefined;
  /** Lies over a line's number. */
  gutter?(line: Line): ReactNode;
  /** Stands under a line's row. */
  below?(line: Line): ReactNode;
}

/** A hunk's lines, as cells of a `.diff-lines`. */
export function HunkLines({ hunk, split, colourer, gutter, below }: HunkLinesProps): ReactNode {
  const rows = useMemo(() => {
    const tokens = new Map<Line, Token[] | undefined>();
    for (const side of [sideOf(hunk, "left"), sideOf(hunk, "right")]) {
      const coloured = colourer?.(side.map(({ parts }) => parts.join("")));
      for (const [index, line] of side.entries()) tokens.set(line, coloured?.[index]);
    }
    return hunk.blocks
      .flatMap(({ left, right }) =>
        split
          ? (left.length > right.length ? left : right).map((_, row) => [left[row], right[row]])
          : [...new Set([...left, ...right])].map((line) => [line]),
      )
      .map((row) => row.map((line) => ({ line, text: line && textOf(line, tokens.get(line)) })));
  }, [hunk, split, colourer]);

  return rows.map((row, index) => (
    <Fragment key={index}>
      {row.map(({ line, text }, column) => {
        const old = split && column === 0;
        return (
          <div
            key={column}
            className="diff-line"
            data-kind={line?.kind ?? "none"}
            data-number={old ? line?.before : (line?.after ?? line?.before)}
          >
            {line && !(old && line.kind === "same") && gutter?.(line)}
            {text}
          </div>
        );
      })}
      {below &&
        [...new Set(row.map(({ line }) => line))].map(
          (line, column) => line && <Fragment key={column}>{below(line)}</Fragment>,
        )}
    </Fragment>
  ));
}

/** The changed words are marked, and the colours run on through the marks. */
function textOf({ kind, parts, unended }: Line, coloured: Token[] | undefined): ReactNode {
  const Text = kind === "added" ? "ins" : kind === "removed" ? "del" : "span";
  const tokens = (coloured ?? [{ text: parts.join("") }]).map((token) => ({ ...token }));
  const take = (length: number, changed: boolean): Token[] => {
    const taken: Token[] = [];
    for (let left = length; left > 0 && tokens[0]; ) {
      const text = tokens[0].text.slice(0, left);
      taken.push({ kind: tokens[0].kind, text: visible(text, changed) });
      tokens[0].text = tokens[0].text.slice(left);
      if (!tokens[0].text) tokens.shift();
      left -= text.length;
    }
    return taken;
  };
  return (
    <Text title={unended ? "No line break at the end of the file" : undefined} data-unended={unended}>
      {parts.map((part, index) => {
        const Part = index % 2 ? "mark" : Fragment;
        return part && <Part key={index}>{spansOf(take(part.length, index % 2 === 1))}</Part>;
      })}
    </Text>
  );
}

function visible(text: string, changed: boolean): string {
  return text
    .replace(INVISIBLE, (character) => `<U+${character.codePointAt(0)?.toString(16).toUpperCase()}>`)
    .replaceAll("\r", changed ? "␍" : "");
}
