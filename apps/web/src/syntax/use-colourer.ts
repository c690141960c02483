import { useEffect, useState } from "react";

export interface Token {
  text: string;
  /** A class of syntax.css. */
  kind?: string | undefined;
}

/** The tokens of each of these consecutive lines, or undefined where they are to stay plain. */
export type Colourer = (lines: string[]) => Token[][] | undefined;

const loaded = new Map<string, Colourer>();

/** Undefined until the library and the language's grammar have arrived. Code is shown plain meanwhile, and if they never do. */
export function useColourer(name: string | undefined): Colourer | undefined {
  const [, setArrived] = useState<string>();
  const known = loaded.get(name ?? "");
  useEffect(() => {
    if (!name || known) return;
    import("./colour.ts")
      .then(({ loadColourer }) => loadColourer(name))
      .then((colourer) => {
        loaded.set(name, colourer);
        setArrived(name);
      })
      .catch(() => {});
  }, [name, known]);
  return known;
}
