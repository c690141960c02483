import type { ReactNode } from "react";

const HUES = 8;

export interface Someone {
  __typename?: string;
  handle: string;
  name: string;
}

/** People are round and agents square. Null is Dugout itself. It is decoration: put the name beside it. */
export function Avatar({ of, large }: { of: Someone | null; large?: boolean }): ReactNode {
  const size = large ? "large" : "";
  if (!of) return <span className={`avatar logo ${size}`} aria-hidden />;
  const initial = [...of.name][0]?.toUpperCase();
  if (of.__typename === "ImportedUser")
    return <span className={`avatar person imported ${size}`} data-initial={initial} aria-hidden />;
  const hue = [...of.handle].reduce((sum, letter) => (sum * 41 + letter.charCodeAt(0)) % 9973, 0) % HUES;
  const shape = of.__typename === "Person" || of.__typename === "ForgeUser" ? "person" : "";
  return <span className={`avatar hue-${hue} ${shape} ${size}`} data-initial={initial} aria-hidden />;
}
