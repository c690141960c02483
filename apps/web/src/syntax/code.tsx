import { Fragment, type ReactNode, useMemo } from "react";
import { languageOf } from "./languages.ts";
import { type Token, useColourer } from "./use-colourer.ts";

/** Text in the colours of its language, which is given by a name or by a file's path. It stays text: nothing here is HTML. */
export function Code({ text, language }: { text: string; language: string }): ReactNode {
  const colourer = useColourer(languageOf(language));
  const lines = useMemo(() => colourer?.(text.split("\n")), [colourer, text]);
  if (!lines) return text;
  return lines.map((tokens, index) => (
    <Fragment key={index}>
      {index > 0 && "\n"}
      {spansOf(tokens)}
    </Fragment>
  ));
}

export function spansOf(tokens: Token[]): ReactNode {
  return tokens.map(({ text, kind }, index) =>
    kind ? (
      <span key={index} className={kind}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}
